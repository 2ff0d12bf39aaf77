package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/check"
	"freshet/server/internal/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

// These run in the server, so they work in any editor.
const (
	flagFindingCommand    = "freshet.flagFinding"
	dismissFindingCommand = "freshet.dismissFinding"
)

// findingRef is the argument of those commands.
type findingRef struct {
	URI     string `json:"uri"`
	Finding string `json:"finding"`
}

// CodeAction implements protocol.Server: use the new path, flag, or still true.
func (s *Server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	// Editors ask at every move of the cursor, and most of those are nowhere near a finding.
	if len(params.Context.Diagnostics) == 0 && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
		return nil, nil
	}
	r, err := s.review(ctx, params.TextDocument.URI)
	if r == nil || err != nil {
		return nil, err
	}
	for _, f := range r.Findings {
		if touches(params.Range, rangeOf(r.text, f.Start, f.End())) {
			actions = append(actions, r.quickFixes(ctx, f)...)
		}
	}
	return actions, nil
}

func (r *review) quickFixes(ctx context.Context, f drift.Finding) (actions []protocol.CommandOrCodeAction) {
	diagnostic := r.diagnostic(f)
	add := func(title string) *protocol.CodeAction {
		action := &protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{diagnostic},
		}
		actions = append(actions, action)
		return action
	}
	run := func(title, command string, argument any) {
		add(title).Command = protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{wire.Marshal(argument)}}
	}
	var caution string
	if f.Unmerged {
		caution = " (the change is not on " + cmp.Or(r.DefaultBranch, "the default branch") + " yet)"
	}
	if f.Replacement != "" {
		action := add("Use the new path " + f.Replacement)
		action.Edit = &protocol.WorkspaceEdit{
			Changes: map[uri.URI][]protocol.TextEdit{r.uri: {{Range: diagnostic.Range, NewText: f.Replacement}}},
		}
		action.IsPreferred = new(f.EntryID == "" || !f.Unmerged)
		if f.EntryID != "" {
			action.Title += caution
		}
	}
	if f.Kind == drift.OriginDiffers {
		run("Update from File", "freshet.updateFromFile", r.ref)
		run("Apply to File", "freshet.applyToFile", r.ref)
	}
	ref := findingRef{URI: r.uri.String(), Finding: f.ID}
	if r.entryBehind(ctx, f) != "" {
		run("Flag for repair"+caution, flagFindingCommand, ref)
	}
	run("Still true: dismiss this finding", dismissFindingCommand, ref)
	return actions
}

// entryBehind returns the entry that a finding is in, or that was imported from the section that it is in.
func (r *review) entryBehind(ctx context.Context, f drift.Finding) string {
	if f.EntryID != "" {
		return f.EntryID
	}
	// With no workspace, or nothing imported, there is simply no entry to flag.
	entries, sections, _ := r.importedSections(ctx)
	for _, entry := range entries {
		// The front matter of a file that is one entry belongs to that entry.
		section := sections[entry.ID]
		if f.Start < section.End && (f.Start >= section.Start || len(section.Origin.Heading) == 0) {
			return entry.ID
		}
	}
	return ""
}

// ExecuteCommand implements protocol.Server.
func (s *Server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var ref findingRef
	if (params.Command != flagFindingCommand && params.Command != dismissFindingCommand) || len(params.Arguments) != 1 {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "Use a command from one of Freshet's code actions, with its argument.")
	}
	if err := wire.Unmarshal(params.Arguments[0], &ref); err != nil {
		return nil, err
	}
	r, err := s.review(ctx, uri.URI(ref.URI))
	if err != nil {
		return nil, err
	}
	isWanted := func(f drift.Finding) bool { return f.ID == ref.Finding }
	if r == nil || !slices.ContainsFunc(r.Findings, isWanted) {
		return nil, knowledge.Errorf(knowledge.NotFound, "That finding is no longer there.")
	}
	f := r.Findings[slices.IndexFunc(r.Findings, isWanted)]
	if params.Command == dismissFindingCommand {
		err = r.caller.Pipeline.Dismiss(ctx, f)
	} else {
		f.EntryID = r.entryBehind(ctx, f)
		_, err = r.caller.Flag(ctx, check.FlagFor([]drift.Finding{f}))
	}
	s.reviewAll()
	return protocol.LSPAny("null"), err
}
