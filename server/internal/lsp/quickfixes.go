package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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
			actions = append(actions, r.quickFixes(f)...)
		}
	}
	return actions, nil
}

func (r *review) quickFixes(f drift.Finding) (actions []protocol.CommandOrCodeAction) {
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
		// A file is on the branch, while an entry and a task are shared by them all.
		isEarly := f.Unmerged && !f.Subject.IsFile()
		action.IsPreferred = new(!isEarly)
		if isEarly {
			action.Title += caution
		}
	}
	if f.Kind == drift.OriginDiffers {
		run("Update from File", "freshet.updateFromFile", r.ref)
		run("Apply to File", "freshet.applyToFile", r.ref)
	}
	ref := findingRef{URI: r.uri.String(), Finding: f.ID}
	if f.EntryID != "" || f.SectionID != "" {
		run("Flag for repair"+caution, flagFindingCommand, ref)
	}
	run("Still true: dismiss this finding", dismissFindingCommand, ref)
	return actions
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
	var findings []drift.Finding
	if r != nil {
		findings = r.Findings
	}
	f, err := findingWithID(findings, ref.Finding)
	if err != nil {
		return nil, err
	}
	if params.Command == dismissFindingCommand {
		err = r.caller.Pipeline.Dismiss(ctx, f)
	} else {
		_, err = openTask(ctx, r.caller, r.Library, f)
	}
	s.reviewAll()
	return protocol.LSPAny("null"), err
}
