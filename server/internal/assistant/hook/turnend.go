package hook

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/turn"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
)

// EndsTurn reports whether the event is for AskAtEnd, and not for Write.
func (e Event) EndsTurn() bool { return e.kind == ending }

// mayContinue reports whether a turn that is ending may be kept going: not twice, and not if it was cancelled or failed.
func (e Event) mayContinue(p assistant.Payload) bool {
	loops := string(p["loopcount"])
	wasContinued := string(p["stophookactive"]) == "true" || (loops != "" && loops != "0")
	wasCutShort := p.Text("status") == "aborted" || p.Text("status") == "error"
	return e.sender.Hooks.Continuation != nil && e.session != "" && !e.isSubagents && !wasContinued && !wasCutShort
}

// AskAtEnd keeps a turn going if its edits made instructions stale, or doubtful, in a way that the conversation has not been told of.
func (r *Response) AskAtEnd(ctx context.Context, out io.Writer) error {
	e, s := r.Event, r.Session
	config, err := s.Checkout.Config()
	if err != nil || config.EndOfTurn == checkout.AskNothing {
		return err
	}
	record := turnRecordOf(s.Home.CacheDir(), e, s.Checkout)
	work, err := record.work(ctx, s.Checkout)
	if err != nil || len(work.Before) == 0 {
		return err
	}
	checked, err := r.checkWork(ctx, record, work)
	if err != nil {
		return err
	}
	if config.EndOfTurn == checkout.AskSure {
		checked.Review = nil
	}
	findings := work.Caused(s.Checkout, checked.Findings)
	told, err := recall(ctx, conversationsIn(s.Home.CacheDir()), e)
	if err != nil {
		return err
	}
	defer told.unlock()
	text := question(findings, checked.Review, told)
	if text == "" {
		return nil
	}
	told.save()
	_, err = out.Write(append(wire.Marshal(e.sender.Hooks.Continuation(text)), '\n'))
	return err
}

// checkWork leaves the work owed, and its paths for a scan, unless the check ends in time.
func (r *Response) checkWork(ctx context.Context, record turnRecord, work turn.Work) (check.Checked, error) {
	if err := keep(record.owed, work); err != nil {
		return check.Checked{}, err
	}
	edited := slices.Sorted(maps.Keys(work.Before))
	paths := append([]knowledge.Path{knowledge.Root}, edited...)
	r.unchecked.Store(&[][]knowledge.Path{paths[:min(len(paths), knowledge.MaxScopeItems)]})
	checked, err := r.Session.Pipeline.Check(ctx, check.CheckParams{Since: work.Base, Edited: work.Before})
	if ctx.Err() != nil {
		return check.Checked{}, ctx.Err()
	}
	r.unchecked.Store(nil)
	_ = os.Remove(record.owed)
	return checked, err
}
