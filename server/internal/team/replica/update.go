package replica

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	"freshet/server/internal/team"
)

// asOfPrecision spares most calls a write to disk when nothing has changed.
const asOfPrecision = 10 * time.Second

var errOvertaken = errors.New("another process has moved the copy on")

// Update sends the queue and takes one page of the feed, which is nearly always all. The rest is left to work in the background.
// It fails only as the server does: a copy that cannot be kept must not cost anybody their call.
func (r Replica) Update(ctx context.Context) error {
	if _, saved := r.open(ctx); saved.Position.IsBehind() && r.IsCatchingUp() {
		return nil
	}
	isBehind, err := r.step(ctx)
	if isBehind {
		r.catchUpInBackground()
	}
	return err
}

func (r Replica) catchUpInBackground() {
	r.home.InBackground(func(ctx context.Context) {
		_ = r.CatchUp(ctx) // the next call goes on from where this stopped
	})
}

// CatchUp sends the queue and follows the feed to its end, unless another process is doing so.
func (r Replica) CatchUp(ctx context.Context) error {
	turn, hasTurn := r.takeTurn()
	if !hasTurn {
		return nil
	}
	defer turn.Close() //nolint:errcheck // the lock ends with the process at the latest
	for {
		if isBehind, err := r.step(ctx); !isBehind {
			return err
		}
	}
}

// IsCatchingUp reports whether a CatchUp would do nothing just now.
func (r Replica) IsCatchingUp() bool {
	turn, hasTurn := r.takeTurn()
	if hasTurn {
		_ = turn.Close() // the lock ends with the process at the latest
	}
	return !hasTurn
}

// takeTurn only saves work. What keeps a copy right is that a page is applied at the position for which it was asked.
func (r Replica) takeTurn() (turn *flock.Flock, hasTurn bool) {
	folder := filepath.Dir(r.home.CopyFile(r.joined.Credential))
	_ = os.MkdirAll(filepath.Dir(folder), 0o700) // then the lock fails
	turn = flock.New(folder + ".turn")
	hasTurn, _ = turn.TryLock() // where no lock can be made, no copy can
	return turn, hasTurn
}

func (r Replica) step(ctx context.Context) (isBehind bool, err error) {
	started := r.home.Now()
	settled, err := r.queue.send(ctx, r.server)
	// A flag that the server cannot take just now must not hold the copy back.
	if code := knowledge.CodeOf(err); code != knowledge.Offline && code != knowledge.AuthRequired {
		isBehind, err = r.follow(ctx)
	}
	// A flag stays in the queue until the copy has had the chance to learn of it, so that its warning never lapses.
	if knowledge.CodeOf(err) != knowledge.Offline {
		for _, flag := range settled {
			// One whose entry the server has lost waits for that to be imported.
			if !flag.wasRefused || !r.hasSetAside(flag.Params.SubjectID) {
				_ = os.Remove(flag.file) // another process may have sent it too
			}
		}
	}
	r.NoteFailure(ctx, err, r.home.Now().Sub(started))
	return isBehind, err
}

// NoteFailure learns from what the server said, or did not say in the time that was waited. A refused token erases the copy.
func (r Replica) NoteFailure(ctx context.Context, err error, waited time.Duration) {
	switch code := knowledge.CodeOf(err); {
	case code == knowledge.AuthRequired:
		r.note(ctx, func(now *state) { now.AsOf = time.Time{} })
		// A server that is taken back to an older release is also restored from a backup, so then the copy only stops answering.
		if !team.IsOtherRelease(err) && r.setAsideIfRestored(ctx) == nil {
			r.Erase()
		}
	case code == knowledge.Offline && waited >= slowFailure:
		r.note(ctx, func(now *state) { now.Offline, now.SilentAt = true, r.home.Now() })
	case code == knowledge.Offline:
		r.note(ctx, func(now *state) { now.Offline = true })
	}
}

// note changes the state of the copy, if there is one. Should that fail, the next failure of the server is noted instead.
func (r Replica) note(ctx context.Context, edit func(*state)) {
	db, saved := r.open(ctx)
	noted := saved
	if edit(&noted); db == nil || noted == saved {
		return
	}
	_ = r.change(ctx, db, saved.Position, func(_ *store.Tx, now *state) error {
		edit(now)
		return nil
	})
}

// follow takes one page. No lock is held while the server is asked, so it asks again if another process was quicker.
func (r Replica) follow(ctx context.Context) (isBehind bool, _ error) {
	for {
		_, saved := r.open(ctx)
		askedAt := r.home.Now().UTC().Truncate(time.Second)
		page, err := api.CopyChanges.Call(ctx, r.server, api.CopyParams{After: saved.Position})
		if err != nil {
			return false, err
		}
		if page.Next == saved.Position && !saved.Offline && askedAt.Sub(saved.AsOf).Abs() < asOfPrecision {
			return false, nil
		}
		err = r.save(ctx, saved.Position, page, askedAt)
		if !errors.Is(err, errOvertaken) {
			r.eraseIfDamaged(ctx, err)
			return err == nil && page.Next.IsBehind(), nil
		}
	}
}

func (r Replica) save(ctx context.Context, from api.CopyPosition, page api.CopyPage, askedAt time.Time) error {
	db, err := r.home.CreateCopy(ctx, r.joined)
	if err != nil {
		return err
	}
	return r.change(ctx, db, from, func(tx *store.Tx, now *state) error {
		if page.StartsOver {
			*now = state{}
		}
		now.Position, now.Offline, now.SilentAt = page.Next, false, time.Time{}
		if !page.Next.IsBehind() {
			now.AsOf = askedAt
		}
		var err error
		if page.StartsOver && from.Cursor > 0 {
			err = r.startOver(tx, from, page)
		} else {
			err = apply(tx, page)
		}
		if err == nil {
			r.settle(tx, page)
		}
		return err
	})
}

// change writes to the copy and its state together, if it is still at a position.
func (r Replica) change(ctx context.Context, db *store.DB, at api.CopyPosition, work func(*store.Tx, *state) error) error {
	return db.Write(ctx, r.joined.WorkspaceID, func(tx *store.Tx) error {
		var now state
		if err := tx.ReadCopyState(&now); err != nil {
			return err
		}
		if now.Position != at {
			return errOvertaken
		}
		if err := work(tx, &now); err != nil {
			return err
		}
		return tx.SaveCopyState(now)
	})
}
