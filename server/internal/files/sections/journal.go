package sections

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Edit is one change that Freshet made to a section, saved so that it can be undone before it is committed.
type Edit struct {
	// Number is its place in the journal, and Version in its section's history.
	Number  int              `json:"-"`
	Version int              `json:"version"`
	Action  knowledge.Action `json:"action"`
	knowledge.Author
	CreatedAt time.Time `json:"created_at"`
	// Follows is the last commit that had changed the section.
	Follows string `json:"follows,omitzero"`

	// Before is nil for a restore, and After for a delete.
	Before *knowledge.Section `json:"before,omitzero"`
	After  *knowledge.Section `json:"after,omitzero"`
	Splice
	// Namesakes counts the sections with its heading path that a delete left. Removed is set if it took the whole file.
	Namesakes int          `json:"namesakes,omitzero"`
	Removed   *removedFile `json:"removed,omitzero"`
	// FileHash is that of the whole file afterwards, which tells whether an interrupted edit was made.
	FileHash string `json:"file_hash"`

	// RefreshID is the task that it repairs. Undoes is the number of the edit that it takes back, and Reopens the tasks whose repairs go.
	RefreshID  string   `json:"refresh_id,omitzero"`
	Undoes     int      `json:"undoes,omitzero"`
	Reopens    []string `json:"-"`
	RevertedTo int      `json:"reverted_to,omitzero"`
	// Import is set if the same change was made to the entry that follows the section.
	Import *ImportEdit `json:"import,omitzero"`
}

// ImportEdit is the version that an edit gave an import, and the origin that the import had before.
type ImportEdit struct {
	ID      string           `json:"id"`
	Version int              `json:"version"`
	Origin  knowledge.Origin `json:"origin"`
}

// Section is the section as the edit left it, or for a delete as it was.
func (e Edit) Section() knowledge.Section { return *cmp.Or(e.After, e.Before) }

// SectionID is the id of that section.
func (e Edit) SectionID() string { return e.Section().Origin.SectionID() }

// Change returns the edit as a row of the change feed, which it is not in: only this worktree knows of it.
func (e Edit) Change() api.EntryChange {
	section := e.Section()
	change := knowledge.Change{
		Action: string(e.Action), EntryID: e.SectionID(), Version: e.Version, RefreshID: e.RefreshID,
		Person: e.Person, Assistant: e.Assistant, CreatedAt: e.CreatedAt,
	}
	return api.EntryChange{
		Change: change, Kind: section.Kind, Title: section.Title, NodePath: section.NodePath, File: section.Origin.File.Rel(),
	}
}

// An edit is saved as pending, and renamed once its file is written.
const savedSuffix, pendingSuffix = ".json", ".pending"

// Journal is the saved edits of one worktree on this machine, one to a file. It is outside the cache, since nothing else has them.
type Journal struct {
	Dir      string
	checkout checkout.Checkout
}

// Journal returns the worktree's saved edits.
func (l *Library) Journal() Journal {
	return Journal{Dir: filepath.Join(l.home.Dir(), "edits", knowledge.Digest(l.folder.Checkout.Root)), checkout: l.folder.Checkout}
}

func (j Journal) file(number int, suffix string) string {
	return filepath.Join(j.Dir, fmt.Sprintf("%08d%s", number, suffix))
}

// Lock makes changes to the worktree's sections take turns, each with what it tells the store.
func (j Journal) Lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, j.unusable(err)
	}
	unlock, err = textfile.Lock(ctx, j.Dir)
	if err != nil {
		return nil, j.unusable(err)
	}
	if err := j.settle(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// settle keeps the edits that a killed process had made and not yet confirmed, and drops those that it had not made.
func (j Journal) settle() error {
	numbers, err := j.numbers(pendingSuffix)
	for _, number := range numbers {
		if _, wasMade := j.readPending(number); wasMade {
			err = cmp.Or(err, j.unusable(os.Rename(j.file(number, pendingSuffix), j.file(number, savedSuffix))))
		} else {
			err = cmp.Or(err, j.unusable(os.Remove(j.file(number, pendingSuffix))))
		}
	}
	return err
}

func (j Journal) readPending(number int) (edit Edit, wasMade bool) {
	edit, isWhole := j.read(number, pendingSuffix)
	if !isWhole {
		return edit, false
	}
	text, err := textfile.ReadOptional(j.checkout.File(edit.Section().Origin.File))
	return edit, err == nil && knowledge.TextHash(text.Content) == edit.FileHash
}

// read reports false for an edit that is purged, or damaged past use.
func (j Journal) read(number int, suffix string) (edit Edit, isWhole bool) {
	data, _ := os.ReadFile(j.file(number, suffix))
	err := json.Unmarshal(data, &edit)
	edit.Number = number
	return edit, err == nil && (edit.Before != nil || edit.After != nil)
}

func (j Journal) numbers(suffix string) (numbers []int, err error) {
	files, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if number, err := strconv.Atoi(strings.TrimSuffix(file.Name(), suffix)); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers, j.unusable(err)
}

// Last is the number of the latest edit, or 0.
func (j Journal) Last() (int, error) {
	numbers, err := j.numbers(savedSuffix)
	return slices.Max(append(numbers, 0)), err
}

// After returns the confirmed edits that come after one, oldest first.
func (j Journal) After(last int) (edits []Edit, err error) {
	numbers, err := j.numbers(savedSuffix)
	for _, number := range numbers {
		if number <= last {
			continue
		}
		if edit, isWhole := j.read(number, savedSuffix); isWhole {
			edits = append(edits, edit)
		}
	}
	return edits, err
}

// Edits returns every edit that was made, oldest first.
func (j Journal) Edits() ([]Edit, error) {
	edits, err := j.After(0)
	pending, pendingErr := j.numbers(pendingSuffix)
	for _, number := range pending {
		if edit, wasMade := j.readPending(number); wasMade {
			edits = append(edits, edit)
		}
	}
	return edits, cmp.Or(err, pendingErr)
}

// record saves some edits of one file around the write that makes them.
func (j Journal) record(edits []*Edit, write func() error) error {
	last, err := j.Last()
	for i, edit := range edits {
		edit.Number = last + 1 + i
		err = cmp.Or(err, j.unusable(textfile.WriteOwn(j.file(edit.Number, pendingSuffix), wire.Marshal(edit), textfile.Private)))
	}
	if err == nil {
		err = write()
	}
	if err != nil {
		return errors.Join(err, j.settle())
	}
	for _, edit := range edits {
		// If this fails the edit is still found, as a pending one that was made.
		_ = os.Rename(j.file(edit.Number, pendingSuffix), j.file(edit.Number, savedSuffix))
	}
	return nil
}

// Purge destroys saved edits. Each leaves an empty file, so that its number is not used again.
func (j Journal) Purge(edits []Edit) (err error) {
	for _, edit := range edits {
		err = cmp.Or(err, j.unusable(textfile.WriteOwn(j.file(edit.Number, savedSuffix), nil, textfile.Private)))
	}
	return err
}

// NotUndone returns the edits that no later one has taken back, newest first, which is the order to undo them in.
func NotUndone(edits []Edit) (standing []Edit) {
	undone := map[int]bool{}
	for _, edit := range slices.Backward(edits) {
		undone[edit.Undoes] = true
		if !undone[edit.Number] {
			standing = append(standing, edit)
		}
	}
	return standing
}

func (j Journal) unusable(err error) error {
	if err == nil {
		return nil
	}
	return knowledge.Errorf(knowledge.PermissionDenied,
		"The edits that Undo needs cannot be kept in %s (%v). Check its permissions, or set FRESHET_HOME to another folder.", j.Dir, err)
}
