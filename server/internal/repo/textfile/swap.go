package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
)

// WriteOwn replaces one of Freshet's own files in one step. It takes no lock, so the last writer wins.
func WriteOwn(file string, data []byte, mode fs.FileMode) error {
	file = RealPath(file)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	draft := beside(file, "."+knowledge.NewID()+draftSuffix)
	defer func() { _ = os.Remove(draft) }() // already gone if it was renamed
	if err := writeDraft(draft, mode, writing(data)); err != nil {
		return err
	}
	return rename(draft, file, nil)
}

// swap writes a draft beside target and renames it, so that a reader or a crash meets the old file or the new.
func swap(target, draft string, mode fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(target)
	isNew := err != nil
	if !isNew {
		mode = Private // until it has the old file's owner
	}
	_ = os.Remove(draft)                    // a killed write may have left one
	defer func() { _ = os.Remove(draft) }() // already gone if it was renamed
	if err := writeDraft(draft, mode, write); err != nil {
		return err
	}
	if isNew {
		return rename(draft, target, nil)
	}
	if !canStandIn(draft, old) {
		return copyInto(target, draft)
	}
	if err := os.Chmod(draft, old.Mode()); err != nil {
		return err
	}
	return rename(draft, target, old)
}

func writing(data []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

func writeDraft(draft string, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := write(file); err != nil {
		_ = file.Close() // the draft is thrown away
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

var errChanged = errors.New("it has changed")

// rename puts a draft in a file's place. Given old, it leaves a file that is no longer so: whoever had it open may have been saving it.
func rename(draft, target string, old fs.FileInfo) error {
	err := whileInUse(func() error {
		if now, err := os.Stat(target); old != nil && err == nil && (now.Size() != old.Size() || !now.ModTime().Equal(old.ModTime())) {
			return errChanged
		}
		return os.Rename(draft, target)
	})
	if err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(target)); err == nil {
		_ = folder.Sync() // not every system can flush a folder
		_ = folder.Close()
	}
	return nil
}

// RealPath resolves the symbolic links in as much of a path as exists, even one whose target is missing.
func RealPath(location string) string {
	linksLeft := 40 // ends a loop of links
	return resolve(location, &linksLeft)
}

func resolve(location string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(location); err == nil {
		return resolved
	}
	location = filepath.Clean(location)
	if filepath.Dir(location) == location {
		return location
	}
	folder := resolve(filepath.Dir(location), linksLeft)
	location = filepath.Join(folder, filepath.Base(location))
	target, err := os.Readlink(location)
	if err != nil || *linksLeft == 0 {
		return location
	}
	*linksLeft--
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return resolve(target, linksLeft)
}
