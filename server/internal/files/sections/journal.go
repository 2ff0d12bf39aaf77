package sections

import (
	"bytes"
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

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// The edits of one write are saved as pending, a line each, and renamed once it is made. Their file has the number of the last.
const savedSuffix, pendingSuffix = ".json", ".pending"

// Journal is the saved edits of one worktree on this machine. It is outside the cache, since nothing else has them.
type Journal struct {
	Dir      string
	checkout checkout.Checkout
}

// Journal returns the worktree's saved edits.
func (l *Library) Journal() Journal {
	in := l.folder.Checkout
	return Journal{Dir: filepath.Join(l.home.Dir(), "edits", in.LastingName()), checkout: in}
}

func (j Journal) file(number int, suffix string) string {
	return filepath.Join(j.Dir, fmt.Sprintf("%08d%s", number, suffix))
}

// lock makes changes to the worktree's sections take turns, each with what it tells the store.
func (j Journal) lock(ctx context.Context) (unlock func(), err error) {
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
	j.checkout.KeepName()
	return unlock, nil
}

// settle keeps the edits that a killed process had made and not yet confirmed, and drops those that it had not made.
func (j Journal) settle() error {
	numbers, err := j.numbers(pendingSuffix)
	for _, number := range numbers {
		if j.readPending(number) != nil {
			err = cmp.Or(err, j.unusable(os.Rename(j.file(number, pendingSuffix), j.file(number, savedSuffix))))
		} else {
			err = cmp.Or(err, j.unusable(os.Remove(j.file(number, pendingSuffix))))
		}
	}
	return err
}

// readPending returns nil for edits whose file does not show them made.
func (j Journal) readPending(number int) []Edit {
	edits := j.read(number, pendingSuffix)
	if len(edits) == 0 {
		return nil
	}
	text, err := textfile.ReadOptional(j.checkout.File(edits[0].Section().Origin.File))
	if err != nil || knowledge.TextHash(text.Content) != edits[0].FileHash {
		return nil
	}
	return edits
}

func (j Journal) lines(number int, suffix string) [][]byte {
	data, _ := os.ReadFile(j.file(number, suffix)) // one that has just been renamed has no edits
	return bytes.Split(data, []byte("\n"))
}

// read leaves out the edits that are purged, or damaged past use.
func (j Journal) read(number int, suffix string) (edits []Edit) {
	lines := j.lines(number, suffix)
	for i, line := range lines {
		edit := Edit{Number: number - len(lines) + 1 + i}
		if json.Unmarshal(line, &edit) == nil && (edit.Before != nil || edit.After != nil) {
			edit.sectionID = edit.SectionID()
			edits = append(edits, edit)
		}
	}
	return edits
}

func (j Journal) numbers(suffixes ...string) (numbers []int, err error) {
	files, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		suffix := filepath.Ext(file.Name())
		if number, err := strconv.Atoi(strings.TrimSuffix(file.Name(), suffix)); err == nil && slices.Contains(suffixes, suffix) {
			numbers = append(numbers, number)
		}
	}
	return numbers, j.unusable(err)
}

// Last is the number of the latest confirmed edit, or 0.
func (j Journal) Last() (int, error) {
	numbers, err := j.numbers(savedSuffix)
	return slices.Max(append(numbers, 0)), err
}

// lastBegun is Last, counting an edit that is still being made.
func (j Journal) lastBegun() int {
	numbers, _ := j.numbers(savedSuffix, pendingSuffix) // reading the edits reports that
	return slices.Max(append(numbers, 0))
}

// After returns the confirmed edits that come after one, oldest first.
func (j Journal) After(last int) (edits []Edit, err error) {
	numbers, err := j.numbers(savedSuffix)
	for _, number := range numbers {
		if number > last {
			edits = append(edits, j.read(number, savedSuffix)...)
		}
	}
	return edits, err
}

// edits returns every edit that was made, oldest first.
func (j Journal) edits() ([]Edit, error) {
	edits, err := j.After(0)
	pending, pendingErr := j.numbers(pendingSuffix)
	for _, number := range pending {
		edits = append(edits, j.readPending(number)...)
	}
	return edits, cmp.Or(err, pendingErr)
}

// record saves some edits of one file around the write that makes them.
func (j Journal) record(edits []*Edit, write func() error) error {
	if len(edits) == 0 {
		return write()
	}
	last, err := j.Last()
	if err != nil {
		return err
	}
	var lines [][]byte
	for _, edit := range edits {
		last++
		edit.Number = last
		lines = append(lines, wire.Marshal(edit))
	}
	if err = j.save(last, pendingSuffix, lines); err == nil {
		err = write()
	}
	if err != nil {
		return errors.Join(err, j.settle())
	}
	// If this fails the edits are still found, as pending ones that were made.
	_ = os.Rename(j.file(last, pendingSuffix), j.file(last, savedSuffix))
	return nil
}

func (j Journal) save(number int, suffix string, lines [][]byte) error {
	return j.unusable(textfile.WriteOwn(j.file(number, suffix), bytes.Join(lines, []byte("\n")), textfile.Private))
}

// purge destroys some edits, and the lines of their texts that others have noted as neighbours.
// Each leaves an empty line, so that its number is not used again.
func (j Journal) purge(doomed []Edit) error {
	isDoomed := map[int]bool{}
	var texts []string
	for _, edit := range doomed {
		isDoomed[edit.Number] = true
		texts = append(texts, edit.Old, edit.New)
	}
	text := strings.Join(texts, "\n")
	scrub := func(neighbour string) string {
		if line := strings.TrimSpace(neighbour); line != "" && strings.Contains(text, line) {
			return ""
		}
		return neighbour
	}
	numbers, err := j.numbers(savedSuffix)
	for _, number := range numbers {
		lines, isChanged := j.lines(number, savedSuffix), false
		for _, edit := range j.read(number, savedSuffix) {
			at, before := len(lines)-1-(number-edit.Number), edit.Splice
			edit.Lead, edit.Trail = scrub(edit.Lead), scrub(edit.Trail)
			if isDoomed[edit.Number] {
				lines[at], isChanged = nil, true
			} else if edit.Splice != before {
				lines[at], isChanged = wire.Marshal(edit), true
			}
		}
		if isChanged {
			err = cmp.Or(err, j.save(number, savedSuffix, lines))
		}
	}
	return err
}

func (j Journal) unusable(err error) error {
	if err == nil {
		return nil
	}
	return knowledge.Errorf(knowledge.PermissionDenied,
		"The edits that Undo needs cannot be kept in %s (%v). Check its permissions, or set FRESHET_HOME to another folder.", j.Dir, err)
}
