package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/turn"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
)

const (
	// The time of this file is when the turn began, by the clock that stamps the files which the turn edits.
	beganFile = "began"
	// This file is there once the turn has been asked a question.
	askedFile = "asked"
	// One file has a worktree's start. The other has its root, from when a tool may have written there until that is checked.
	startSuffix, editedSuffix = ".start", ".edited"

	textsPrefix = "turn-"
	// mostTurnsWithTexts is how many conversations in one worktree can have their uncommitted texts in the cache.
	mostTurnsWithTexts = 16
)

// turnRecord is what is kept of a conversation's turn. It holds no text: the uncommitted ones are in the cache, which a purge erases.
type turnRecord struct {
	home *home.Home
	dir  string
}

func turnRecordOf(h *home.Home, e Event) turnRecord {
	return turnRecord{home: h, dir: filepath.Join(h.ConversationsDir(), textsPrefix+knowledge.Digest(e.session))}
}

// FollowTurn notes what the end of the turn will need to know of an event in a folder. It may run beside a Response.
func FollowTurn(ctx context.Context, e Event, h *home.Home, dir string) error {
	if e.session == "" || e.sender.Hooks.Continuation == nil {
		return nil
	}
	record := turnRecordOf(h, e)
	mayWrite := e.tool.action == assistant.Edit || e.tool.action == assistant.Shell
	switch {
	case mayWrite && (e.kind == afterTool || e.kind == afterFailure):
		return record.noteEdited(worktreesOf(ctx, append(e.tool.writtenFolders(dir), dir)))
	case (e.begins || e.kind == prompted) && !e.isSubagents:
		return record.begin(ctx, worktreesOf(ctx, []string{dir}))
	}
	return nil
}

// worktreesOf returns the git worktrees that hold some folders.
func worktreesOf(ctx context.Context, folders []string) (worktrees []checkout.Checkout) {
	for _, folder := range folders {
		resolved, err := checkout.RealDir(folder)
		if err != nil {
			continue
		}
		if in, _ := checkout.Find(ctx, resolved); in.HasGit() && !slices.Contains(worktrees, in) {
			worktrees = append(worktrees, in)
		}
	}
	return worktrees
}

func (r turnRecord) file(root, suffix string) string {
	return filepath.Join(r.dir, knowledge.Digest(root)+suffix)
}

// begin starts a turn. A worktree whose edits were never checked, for lack of time or since the turn was cut short, keeps its start.
func (r turnRecord) begin(ctx context.Context, worktrees []checkout.Checkout) error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(r.dir, beganFile), []byte("\n"), 0o600); err != nil {
		return err
	}
	for _, in := range worktrees {
		if err := r.beginIn(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

func (r turnRecord) beginIn(ctx context.Context, in checkout.Checkout) (err error) {
	if config, err := in.Config(); err == nil && config.EndOfTurn == checkout.AskNothing {
		return nil
	}
	var start turn.Start
	if lastEdit := writtenAt(r.file(in.Root, editedSuffix)); lastEdit.IsZero() {
		start, err = turn.Begin(ctx, in, r.began())
	} else {
		start, err = r.load(in).Resume(ctx, in, lastEdit)
	}
	if err != nil {
		return err
	}
	return r.save(in, start)
}

func (r turnRecord) began() time.Time { return writtenAt(filepath.Join(r.dir, beganFile)) }

func (r turnRecord) hasAsked() bool { return !writtenAt(filepath.Join(r.dir, askedFile)).IsZero() }

func (r turnRecord) noteAsking() error {
	return os.WriteFile(filepath.Join(r.dir, askedFile), []byte("\n"), 0o600)
}

func (r turnRecord) forgetAsking() { _ = os.Remove(filepath.Join(r.dir, askedFile)) }

// noteEdited marks some worktrees for the end of the turn. One that has no start from this turn gets only the time of it.
func (r turnRecord) noteEdited(worktrees []checkout.Checkout) (err error) {
	began := r.began()
	if began.IsZero() {
		return nil
	}
	for _, in := range worktrees {
		edited := r.file(in.Root, editedSuffix)
		if writtenAt(edited).IsZero() && !r.readStart(in).At.Equal(began) {
			err = errors.Join(err, r.save(in, turn.Start{At: began}))
		}
		err = errors.Join(err, os.WriteFile(edited, []byte(in.Root), 0o600))
	}
	return err
}

// editedRoots lists the worktrees with edits that have yet to be checked.
func (r turnRecord) editedRoots() (roots []string) {
	files, _ := os.ReadDir(r.dir) // no folder, no turn
	for _, file := range files {
		if filepath.Ext(file.Name()) != editedSuffix {
			continue
		}
		if root, _ := os.ReadFile(filepath.Join(r.dir, file.Name())); len(root) > 0 {
			roots = append(roots, string(root))
		}
	}
	return roots
}

// close ends the record of a worktree that is not to be checked again.
func (r turnRecord) close(root string) {
	_ = os.Remove(r.file(root, editedSuffix))
	_ = os.Remove(r.file(root, startSuffix))
}

// textsKey ties the texts to the stamps that were noted with them.
func (r turnRecord) textsKey(start turn.Start) cache.Key {
	return cache.KeyOf(filepath.Base(r.dir), string(wire.Marshal(start.Stamps)))
}

func (r turnRecord) save(in checkout.Checkout, start turn.Start) error {
	if len(start.Texts) > 0 {
		cache.Save(r.home.CacheOf(in), r.textsKey(start), start.Texts)
		r.home.CacheOf(in).Trim(textsPrefix, mostTurnsWithTexts)
	}
	return os.WriteFile(r.file(in.Root, startSuffix), wire.Marshal(start), 0o600)
}

// readStart gives the zero start for a file that is missing, or was cut short.
func (r turnRecord) readStart(in checkout.Checkout) (start turn.Start) {
	data, _ := os.ReadFile(r.file(in.Root, startSuffix))
	_ = json.Unmarshal(data, &start)
	return start
}

func (r turnRecord) load(in checkout.Checkout) turn.Start {
	start := r.readStart(in)
	start.At = cmp.Or(start.At, r.began())
	start.Texts, _ = cache.Load[map[knowledge.Path]string](r.home.CacheOf(in), r.textsKey(start))
	return start
}

// dropTexts takes a turn's texts out of the cache, so that they are kept no longer than they are needed.
func (r turnRecord) dropTexts(in checkout.Checkout) { r.home.CacheOf(in).Trim(filepath.Base(r.dir), 0) }

// writtenAt is zero for a file that is not there.
func writtenAt(file string) time.Time {
	if info, err := os.Stat(file); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
