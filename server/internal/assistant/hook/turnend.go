package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/assistant"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
)

// EndsTurn reports whether the event is for AskAtEnd, and not for Write.
func (e Event) EndsTurn() bool { return e.kind == ending }

// mayContinue reports whether a turn that is ending may be kept going: not if it was cancelled or failed, or only waits.
func (e Event) mayContinue(p assistant.Payload) bool {
	wasCutShort := p.Text("status") == "aborted" || p.Text("status") == "error"
	return e.sender.Hooks.Continuation != nil && e.session != "" && !e.isSubagents && !wasCutShort && !awaitsSubagent(p)
}

// awaitsSubagent reports whether the assistant has stopped until a subagent is done, whose edits may be half made.
// Other work in the background, such as a server, may never end.
func awaitsSubagent(p assistant.Payload) bool {
	type task struct{ Type, Status string }
	var tasks []task
	_ = json.Unmarshal(p["backgroundtasks"], &tasks) // anything but a list names no task
	return slices.ContainsFunc(tasks, func(t task) bool {
		return (t.Type == "subagent" || t.Type == "workflow") && (t.Status == "running" || t.Status == "pending")
	})
}

// AskAtEnd keeps a turn going if its edits made instructions stale, or doubtful, in a way that the conversation has not been told of.
// Edits that cannot be checked now stay in the record, and are checked at the end of the next turn.
func (r *Response) AskAtEnd(ctx context.Context, out io.Writer) error {
	record := turnRecordOf(r.Session.Home, r.Event)
	if !r.Event.wasContinued {
		record.forgetAsking()
	}
	// A turn is asked once. Another hook may have kept it going before that.
	if record.hasAsked() {
		return nil
	}
	roots := record.editedRoots()
	if !slices.Contains(roots, r.Session.Checkout.Root) {
		record.dropTexts(r.Session.Checkout)
	}
	var failure error
	for _, root := range roots {
		hasAsked, err := r.askAbout(ctx, record, root, out)
		if hasAsked {
			return err // a hook has one answer
		}
		failure = errors.Join(failure, err)
	}
	return failure
}

func (r *Response) askAbout(ctx context.Context, record turnRecord, root string, out io.Writer) (hasAsked bool, err error) {
	if found := worktreesOf(ctx, []string{root}); len(found) == 0 || found[0].Root != root {
		record.close(root) // the worktree is gone
		return false, nil
	}
	s, err := app.Open(ctx, r.Session.Home, root, workspace.Options{PrefersCopy: true})
	if err != nil {
		return false, err
	}
	checked, err := r.checkTurn(ctx, s, record)
	if err != nil {
		return false, err
	}
	conversation, err := lockLog(ctx, s.Home.ConversationsDir(), r.Event)
	if err != nil {
		return false, err
	}
	defer conversation.unlock()
	place := "this repository's instructions"
	if root != r.Session.Checkout.Root {
		place = "the instructions in " + root
	}
	text := question(place, checked.Findings, checked.Review, conversation)
	if text != "" {
		_, err = out.Write(append(wire.Marshal(r.Event.sender.Hooks.Continuation(text)), '\n'))
		conversation.save()
		err = errors.Join(err, record.noteAsking())
	}
	if slices.ContainsFunc(checked.Unchecked, evidence.IsGitFailure) {
		return text != "", errors.Join(err, errors.New("git failed, so the turn is checked again with the next"))
	}
	record.close(root)
	// The turn may go on, for this hook or another. What it edits from here is checked by itself.
	err = errors.Join(err, record.beginIn(ctx, s.Checkout))
	if text == "" {
		record.dropTexts(s.Checkout)
	}
	return text != "", err
}

// checkTurn returns what the turn's edits in one worktree have caused, as far as its settings ask.
func (r *Response) checkTurn(ctx context.Context, s *app.Session, record turnRecord) (check.Checked, error) {
	config, err := s.Checkout.Config()
	if err != nil || config.EndOfTurn == checkout.AskNothing {
		return check.Checked{}, err
	}
	work, err := record.load(s.Checkout).Work(ctx, s.Checkout)
	if err != nil || len(work.Before) == 0 {
		return check.Checked{}, err
	}
	// If time runs out, a scan gathers the evidence for the next turn.
	paths := append([]knowledge.Path{knowledge.Root}, slices.Sorted(maps.Keys(work.Before))...)
	r.unchecked.Store(&[][]knowledge.Path{paths[:min(len(paths), knowledge.MaxScopeItems)]})
	params := check.CheckParams{Since: work.Base, Edited: work.Before, NoGuesses: config.EndOfTurn != checkout.AskAll}
	checked, err := s.Pipeline.Check(ctx, params)
	if ctx.Err() != nil {
		return check.Checked{}, ctx.Err()
	}
	r.unchecked.Store(nil)
	if config.EndOfTurn == checkout.AskSure {
		checked.Review = nil
	}
	checked.Findings = work.Caused(s.Checkout, checked.Findings)
	return checked, err
}
