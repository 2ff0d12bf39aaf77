package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/turn"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
)

// turnRecord is what is kept of a conversation's turn in one worktree, in files beside its memory. Losing it only keeps the hook silent.
type turnRecord struct {
	// start holds a turn.Start, and owed a turn.Work that there was no time to check. acted is there once a tool may have written.
	start, owed, acted string
}

func conversationsIn(cacheDir string) string { return filepath.Join(cacheDir, "conversations") }

func turnRecordOf(cacheDir string, e Event, in checkout.Checkout) turnRecord {
	stem := filepath.Join(conversationsIn(cacheDir), knowledge.Digest(e.session, in.Root))
	return turnRecord{start: stem + ".start", owed: stem + ".owed", acted: stem + ".acted"}
}

// FollowTurn notes what the end of the turn will need to know of an event. It may run beside a Response.
func FollowTurn(ctx context.Context, e Event, cacheDir string, in checkout.Checkout) error {
	if e.session == "" || e.sender.Hooks.Continuation == nil || !in.HasGit() {
		return nil
	}
	record := turnRecordOf(cacheDir, e, in)
	mayWrite := e.tool.action == assistant.Edit || e.tool.action == assistant.Shell
	switch {
	case mayWrite && (e.kind == afterTool || e.kind == afterFailure):
		if exists(record.start) {
			return os.WriteFile(record.acted, nil, 0o600)
		}
	case (e.begins || e.kind == prompted) && !e.isSubagents:
		return record.begin(ctx, in)
	}
	return nil
}

func (r turnRecord) begin(ctx context.Context, in checkout.Checkout) error {
	// If time runs out, an older start must not stand: the person may have edited since.
	_ = os.Remove(r.start)
	_ = os.Remove(r.acted)
	if config, err := in.Config(); err != nil || config.EndOfTurn == checkout.AskNothing {
		return err
	}
	start, err := turn.Begin(ctx, in)
	if err != nil || start.Commit == "" {
		return err
	}
	return keep(r.start, start)
}

// work returns what the turn has edited, with what is owed. It is empty if this turn edited nothing.
func (r turnRecord) work(ctx context.Context, in checkout.Checkout) (turn.Work, error) {
	var start turn.Start
	if !exists(r.acted) || !load(r.start, &start) {
		return turn.Work{}, nil
	}
	work, err := start.Work(ctx, in)
	if err != nil || len(work.Before) == 0 {
		return turn.Work{}, err
	}
	var owed turn.Work
	if load(r.owed, &owed) {
		work = work.After(owed)
	}
	return work, nil
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func keep(file string, value any) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, wire.Marshal(value), 0o600)
}

// load reports false for a file that is missing, or was cut short.
func load(file string, value any) bool {
	data, err := os.ReadFile(file)
	return err == nil && json.Unmarshal(data, value) == nil
}
