package textfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"freshet/server/internal/knowledge"
)

const longestTabWait = 3 * time.Second

// Buffers is an editor's open tabs, by their files' locations. A write behind an open tab would be lost at its next save.
type Buffers interface {
	Text(location string) (text string, isOpen bool)
	// Edit replaces the text of a tab, and with save has the editor save it.
	Edit(ctx context.Context, location, before, after string, save bool) error
}

// Current returns the file's text as its owner sees it: in its tab if that has unsaved changes, or else on disk.
// A tab that has outlived its file does not count.
func (f File) Current() (string, error) {
	if _, err := os.Stat(f.Location); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	_, saved, err := f.load()
	if text, isOpen := f.tab(); isOpen && !sameLines(text, saved.Content) {
		return text, nil
	}
	return saved.Content, err
}

func (f File) tab() (text string, isOpen bool) {
	if f.Buffers == nil {
		return "", false
	}
	return f.Buffers.Text(f.Location)
}

// An editor gives all the lines of a tab one ending.
func sameLines(a, b string) bool { return UnixLines(a) == UnixLines(b) }

// rewriteTab saves the tab only if it had no changes of the person's own.
func (f File) rewriteTab(ctx context.Context, tab, read, content string) error {
	if !sameLines(tab, read) {
		return f.unsaved()
	}
	_, saved, err := f.load()
	if err != nil {
		return err
	}
	isClean := sameLines(tab, saved.Content)
	if isClean && tab != saved.Content && hasMixedLineEnds(saved.Content) {
		return f.rewriteBehindTab(ctx, read, content)
	}
	return f.Buffers.Edit(ctx, f.Location, tab, KeepLineEnds(tab, WithoutCRLF(content)), isClean)
}

// rewriteBehindTab is for a file that a save of its tab would give one line ending throughout.
// It waits for the tab to follow the disk, since until then that would pass for unsaved text.
func (f File) rewriteBehindTab(ctx context.Context, read, content string) error {
	if err := f.rewriteOnDisk(ctx, read, content); err != nil {
		return err
	}
	for deadline := time.Now().Add(longestTabWait); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if tab, isOpen := f.tab(); !isOpen || !sameLines(tab, read) {
			break
		}
	}
	return nil
}

func (f File) unsaved() error {
	return knowledge.Errorf(knowledge.Conflict, "%s has unsaved changes in the editor, and was left alone. Save it, and try again.", f.Name)
}
