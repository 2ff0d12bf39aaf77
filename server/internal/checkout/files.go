package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Files lists the checkout's files, root-relative with no leading slash: those that git tracks, even if
// they have just been deleted, and those that it would track. Without git it is all but well-known clutter.
func (c Checkout) Files(ctx context.Context) ([]string, error) {
	if c.HasGit() {
		listed, err := c.Git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		if err == nil || ctx.Err() != nil {
			// A nested repository is listed as a folder, and a file in conflict more than once.
			files := slices.DeleteFunc(strings.Split(listed, "\x00"), func(file string) bool { return file == "" || strings.HasSuffix(file, "/") })
			return slices.Compact(files), err
		}
	}
	return c.walk(ctx)
}

var clutter = []string{".git", "node_modules", "vendor", ".venv", "venv", "__pycache__", "target", ".cache"}

func (c Checkout) walk(ctx context.Context) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(c.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // an unreadable folder has no instructions to offer
		case entry.IsDir() && slices.Contains(clutter, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, path)
		}
		return ctx.Err()
	})
	slices.Sort(files)
	return files, err
}

// Follow resolves the links in a root-relative path. It reports false if the path leads out of the checkout.
func (c Checkout) Follow(path string) (string, bool) { return within(c.Root, realPath(c.File(path))) }

// Replace swaps the content of one of the checkout's files, and refuses to follow a link out of it.
func (c Checkout) Replace(path string, data []byte) error {
	if _, inside := c.Follow(path); !inside {
		return knowledge.OutsideWorkspace(path)
	}
	if err := ReplaceFile(c.File(path), data, 0o644); err != nil {
		return knowledge.Errorf(knowledge.PermissionDenied, "Cannot write %s (%v). Check that it and its folder are writable.", strings.TrimPrefix(path, "/"), err)
	}
	return nil
}

// ReplaceFile swaps a file's content in one step, keeping its mode and any link that leads to it.
func ReplaceFile(file string, data []byte, newFileMode fs.FileMode) error {
	file = realPath(file)
	if info, err := os.Stat(file); err == nil {
		newFileMode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return writeDurably(file, data, newFileMode, os.Rename)
}

// writeDurably writes a draft beside file, flushes it, and has publish put it in place.
func writeDurably(file string, data []byte, mode fs.FileMode, publish func(draft, file string) error) error {
	draft, err := os.OpenFile(file+"."+knowledge.NewID()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // already gone if it was renamed
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := publish(draft.Name(), file); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(file)); err == nil {
		_, _ = dir.Sync(), dir.Close() // not every system can flush a folder
	}
	return nil
}
