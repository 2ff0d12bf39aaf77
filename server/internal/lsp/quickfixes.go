package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// These run in the server, so they work in any editor.
const (
	flagFindingCommand    = "freshet.flagFinding"
	dismissFindingCommand = "freshet.dismissFinding"
	// fixFindingCommand is for an editor whose code actions cannot carry an edit.
	fixFindingCommand = "freshet.fixFinding"
)

var findingCommands = []string{flagFindingCommand, dismissFindingCommand, fixFindingCommand}

// findingRef is the argument of those commands.
type findingRef struct {
	URI     string `json:"uri"`
	Finding string `json:"finding"`
}

// Dismissed is the result of dismissFindingCommand, with which an editor can offer its Undo.
type Dismissed struct {
	Folder    string          `json:"folder"`
	Dismissal check.Dismissal `json:"dismissal"`
}

// CodeAction implements protocol.Server: use the new path, flag, or still true.
func (s *Server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	// Editors ask at every move of the cursor, and most of those are nowhere near a finding.
	if len(params.Context.Diagnostics) == 0 && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
		return nil, nil
	}
	if !wantsQuickFixes(params.Context.Only) {
		return nil, nil
	}
	r, err := s.review(ctx, params.TextDocument.URI)
	if r == nil || err != nil {
		return nil, err
	}
	client := s.client()
	for _, f := range r.Findings {
		if !touches(params.Range, r.reachOf(f)) {
			continue
		}
		for _, action := range r.quickFixes(f) {
			if fitted, ok := client.fit(action, findingRef{URI: r.uri.String(), Finding: f.ID}); ok {
				actions = append(actions, fitted)
			}
		}
	}
	return actions, nil
}

// wantsQuickFixes reads the kinds that a request is limited to. The empty kind is above them all.
func wantsQuickFixes(only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.Contains(only, protocol.CodeActionKindQuickFix) || slices.Contains(only, "")
}

// reachOf is where a finding's quick fixes are offered. For a link, that starts at its label.
func (r *review) reachOf(f drift.Finding) protocol.Range {
	return rangeOf(r.text, inText(f)[0].Start, f.End())
}

// inText lists a finding's replacements, once the review has found its place in the tab.
func inText(f drift.Finding) []drift.Replacement {
	f.Field = ""
	return drift.Replacements([]drift.Finding{f})
}

// fit gives an action the form that the editor can take. It reports false if there is none.
func (c client) fit(action *protocol.CodeAction, ref findingRef) (protocol.CommandOrCodeAction, bool) {
	if !c.marksPreferredActions() {
		action.IsPreferred = nil
	}
	switch {
	case c.takesActionLiterals():
		return action, true
	case action.Edit == nil:
		return &action.Command, true
	}
	fix := protocol.Command{Title: action.Title, Command: fixFindingCommand, Arguments: []protocol.LSPAny{wire.Marshal(ref)}}
	return &fix, c.appliesEdits()
}

func (r *review) quickFixes(f drift.Finding) (actions []*protocol.CodeAction) {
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
		action.Edit = &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{r.uri: editsFor(r.text, inText(f))}}
		// A file is on the branch, while an entry and a task are shared by them all.
		isEarly := f.Unmerged && !f.Subject.IsFile()
		action.IsPreferred = new(!isEarly)
		if isEarly {
			action.Title += caution
		}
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
	if !slices.Contains(findingCommands, params.Command) || len(params.Arguments) != 1 {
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
	defer s.reviewAll()
	switch params.Command {
	case dismissFindingCommand:
		dismissal, err := r.caller.Pipeline.Dismiss(ctx, f)
		return wire.Marshal(Dismissed{Folder: r.ref.Folder, Dismissal: dismissal}), err
	case fixFindingCommand:
		err = s.fixInTab(ctx, r, f)
	default:
		_, err = openTask(ctx, r.caller, r.Library, f)
	}
	return protocol.LSPAny("null"), err
}

func (s *Server) fixInTab(ctx context.Context, r *review, f drift.Finding) error {
	if f.Replacement == "" {
		return knowledge.Errorf(knowledge.InvalidArgs, "That finding has no fix.")
	}
	f.Field = ""
	return tabs{s}.replace(ctx, r.uri, r.text, drift.Fix(r.text, []drift.Finding{f}))
}
