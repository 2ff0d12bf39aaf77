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

// Files lists the checkout's files, root-relative with no leading slash: those that
// git tracks or would track and that are on disk, or without git all but well-known clutter.
func (c Checkout) Files(ctx context.Context) ([]string, error) {
	if c.HasGit() {
		listed, err := c.Git(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard")
		if err == nil {
			return onDisk(listed), nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return c.walk(ctx)
}

// onDisk reads tagged `git ls-files` output, in which a deleted file is listed a second time, as R.
func onDisk(listed string) []string {
	var files []string
	deleted := map[string]bool{}
	for line := range strings.SplitSeq(listed, "\x00") {
		switch tag, file, _ := strings.Cut(line, " "); {
		case tag == "R":
			deleted[file] = true
		case file != "" && !strings.HasSuffix(file, "/"): // a nested repository ends in a slash
			files = append(files, file)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return deleted[file] })
	slices.Sort(files)
	return slices.Compact(files)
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
