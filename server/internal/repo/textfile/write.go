package textfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"freshet/server/internal/knowledge"
)

// The modes for a file that is new. One that exists keeps its own.
const (
	Shared  fs.FileMode = 0o644
	Private fs.FileMode = 0o600
)

const longestLockWait = 30 * time.Second

// File is a file to be written. Every write holds its lock, follows links, and keeps its mode and owner.
type File struct {
	// Location is where it is on disk, and Name what messages call it.
	Location, Name string
	NewMode        fs.FileMode
	// HasLimit is set for a file that Read must be able to read afterwards.
	HasLimit bool
	// Buffers is set when an editor asked for the write.
	Buffers Buffers
}

// At returns the file at a location, which messages call by that location.
func At(location string, newMode fs.FileMode) File {
	return File{Location: location, Name: location, NewMode: newMode}
}

// Rewrite replaces the text that was read with another. It is a conflict if the file no longer has the first.
func (f File) Rewrite(ctx context.Context, read, content string) error {
	if tab, isOpen := f.tab(); isOpen {
		if err := f.CheckFits(KeepLineEnds(tab, WithoutCRLF(content))); err != nil {
			return err
		}
		return f.rewriteTab(ctx, tab, read, content)
	}
	return f.rewriteOnDisk(ctx, read, content)
}

func (f File) rewriteOnDisk(ctx context.Context, read, content string) error {
	return f.Update(ctx, func(current string) (string, error) {
		// Another name of the same file may have been given that text already.
		if current != read && current != content {
			return "", f.changed()
		}
		return content, nil
	})
}

// Update edits the file's text as it is once the lock is held, and keeps its encoding. A missing file is empty.
func (f File) Update(ctx context.Context, edit func(current string) (string, error)) error {
	return f.Replace(ctx, func(draft io.Writer) error {
		data, text, err := f.load()
		if err != nil {
			return err
		}
		content, err := edit(text.Content)
		if err != nil {
			return err
		}
		encoded, err := f.encode(text, content)
		if err != nil {
			return err
		}
		// An editor or an assistant takes no lock of ours, so the file is looked at once more, as late as can be.
		if latest, _ := os.ReadFile(f.Location); !bytes.Equal(latest, data) {
			return f.changed()
		}
		_, err = draft.Write(encoded)
		return err
	})
}

// Create makes a file that is not there, with some text in the encoding of the bytes that it once had.
func (f File) Create(ctx context.Context, former []byte, content string) error {
	return f.Replace(ctx, func(draft io.Writer) error {
		if _, err := os.Lstat(f.Location); err == nil {
			return f.changed()
		}
		text, err := Decode(former)
		if err != nil {
			return err
		}
		encoded, err := f.encode(text, content)
		if err == nil {
			_, err = draft.Write(encoded)
		}
		return err
	})
}

// CheckFits refuses content that would take the file past its limit. A change to several files asks before it writes the first.
func (f File) CheckFits(content string) error {
	_, text, err := f.load()
	if err == nil {
		_, err = f.encode(text, content)
	}
	return err
}

// encode returns the bytes to write for content, in the encoding of the file's former text.
func (f File) encode(former Text, content string) ([]byte, error) {
	encoded, err := former.encode(content)
	if err != nil {
		return nil, f.cannotWrite(err)
	}
	if f.HasLimit && len(encoded) > MaxFileBytes {
		return nil, knowledge.Errorf(knowledge.TooLarge,
			"%s would have %d bytes, and the limit is 4 MiB, so it was left alone. Split it.", f.Name, len(encoded))
	}
	return encoded, nil
}

// Remove deletes the file, unless it no longer has the text that was read.
func (f File) Remove(ctx context.Context, read string) error {
	if tab, isOpen := f.tab(); isOpen && !sameLines(tab, read) {
		return f.unsaved()
	}
	unlock, err := f.lock(ctx, RealPath(f.Location))
	if err != nil {
		return err
	}
	defer unlock()
	if _, text, err := f.load(); err != nil || text.Content != read {
		return f.changed()
	}
	if err := os.Remove(f.Location); err != nil {
		return f.cannotWrite(err)
	}
	return nil
}

// load refuses a file that would not be written back as it was read, such as UTF-16 with half a character.
func (f File) load() ([]byte, Text, error) {
	data, err := os.ReadFile(f.Location)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Text{}, f.cannotWrite(err)
	}
	text, err := Decode(data)
	if err == nil {
		again, _ := text.encode(text.Content) // a failure gives other bytes
		if bytes.Equal(again, data) {
			return data, text, nil
		}
	}
	return nil, Text{}, knowledge.Errorf(knowledge.InvalidArgs, "%s was left alone. %v", f.Name, ErrNotText)
}

// Replace gives the file the bytes that write produces, all of them or none. write runs with the lock held.
func (f File) Replace(ctx context.Context, write func(draft io.Writer) error) error {
	if err := f.CheckWritable(); err != nil {
		return err
	}
	target := RealPath(f.Location)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return f.cannotWrite(err)
	}
	unlock, err := f.lock(ctx, target)
	if err != nil {
		return err
	}
	defer unlock()
	err = swap(target, beside(target, draftSuffix), f.NewMode, write)
	if errors.Is(err, errChanged) {
		return f.changed()
	}
	if _, ok := errors.AsType[*knowledge.Error](err); err == nil || ok || ctx.Err() != nil {
		return err
	}
	return f.cannotWrite(err)
}

// CheckWritable refuses a file that its owner has made read-only, which a rename would replace all the same.
// A change to several files calls it on each before it writes the first.
func (f File) CheckWritable() error {
	info, err := os.Stat(f.Location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return f.cannotWrite(err)
	case !info.Mode().IsRegular():
		return f.cannotWrite(errors.New("it is not a regular file"))
	case info.Mode().Perm()&0o222 == 0:
		return f.cannotWrite(errors.New("it is read-only"))
	}
	file, err := os.OpenFile(f.Location, os.O_WRONLY, 0)
	if err != nil {
		return f.cannotWrite(err)
	}
	return file.Close()
}

func (f File) lock(ctx context.Context, target string) (unlock func(), err error) {
	waiting, stop := context.WithTimeout(ctx, longestLockWait)
	defer stop()
	unlock, err = Lock(waiting, target)
	switch {
	case err == nil:
		return unlock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case waiting.Err() != nil:
		return nil, knowledge.Errorf(knowledge.Busy, "Another Freshet process is writing %s. Try again when it is done.", f.Name)
	}
	return nil, f.cannotWrite(err)
}

func (f File) changed() error {
	return knowledge.Errorf(knowledge.Conflict, "%s has changed since it was read, and was left alone. Try again.", f.Name)
}

func (f File) cannotWrite(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return knowledge.Errorf(knowledge.PermissionDenied, "Cannot write %s, since its disk is full. Make room, and try again.", f.Name)
	}
	if isInUse(runtime.GOOS, err) {
		return knowledge.Errorf(knowledge.PermissionDenied,
			"Cannot write %s (%v). Close any program that has it open, and check that its folder is writable.", f.Name, causeOf(err))
	}
	return knowledge.Errorf(knowledge.PermissionDenied,
		"Cannot write %s (%v). Check that it and its folder are writable.", f.Name, causeOf(err))
}
