package check

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

// Older moves have been committed, and git knows of them.
const mostMovesKept = 1000

// moveLog is the renames that editors have told of in one worktree.
type moveLog struct {
	Moves []drift.Move `json:"moves"`
	// Awaited is the old paths whose entries are to be offered their update once the move is merged.
	Awaited []knowledge.Path `json:"awaited"`
}

// readMoveLog takes a log that is missing or damaged for an empty one.
func (p Pipeline) readMoveLog() moveLog {
	var log moveLog
	data, err := os.ReadFile(p.Home.MovesFile(p.Folder.Checkout))
	if err != nil || json.Unmarshal(data, &log) != nil {
		return moveLog{}
	}
	return log
}

func (p Pipeline) changeMoveLog(ctx context.Context, change func(*moveLog)) error {
	file := p.Home.MovesFile(p.Folder.Checkout)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	unlock, err := textfile.Lock(ctx, file)
	if err != nil {
		return err
	}
	defer unlock()
	log := p.readMoveLog()
	change(&log)
	return textfile.WriteOwn(file, wire.Marshal(log), textfile.Private)
}

// NoteMoves keeps some renames that have been made, since git will never hear of a name that lasts until no commit.
func (p Pipeline) NoteMoves(ctx context.Context, moves []drift.Move) error {
	return p.changeMoveLog(ctx, func(log *moveLog) {
		kept := min(len(log.Moves), mostMovesKept)
		log.Moves = append(log.Moves[len(log.Moves)-kept:], moves...)
	})
}
