package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Files lists the checkout's files in order: those that git tracks, even if they have just been deleted,
// and those that it would track. Without a git that runs, it is all but well-known clutter.
func (c Checkout) Files(ctx context.Context) ([]knowledge.Path, error) {
	if !c.HasGit() {
		return c.walk(ctx)
	}
	listed, err := c.Git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return c.walk(ctx)
	}
	var files []knowledge.Path
	for file := range strings.SplitSeq(listed, "\x00") {
		// A nested repository is listed as a folder.
		if file != "" && !strings.HasSuffix(file, "/") {
			files = append(files, knowledge.FromRoot(file))
		}
	}
	// A file in conflict is listed more than once.
	return slices.Compact(files), nil
}

var clutter = []string{".git", "node_modules", "vendor", ".venv", "venv", "__pycache__", "target", ".cache"}

func (c Checkout) walk(ctx context.Context) ([]knowledge.Path, error) {
	var files []knowledge.Path
	err := fs.WalkDir(os.DirFS(c.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // an unreadable folder has no instructions to offer
		case entry.IsDir() && slices.Contains(clutter, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, knowledge.FromRoot(path))
		}
		return ctx.Err()
	})
	slices.Sort(files)
	return files, err
}

// Has reports whether something is at a path, even a link that leads nowhere.
func (c Checkout) Has(path knowledge.Path) bool { return exists(c.File(path)) }

// AsOnDisk gives a path the letter case that it has on disk. Windows opens SRC\a.ts for src\a.ts, and a scope matches only the second.
func (c Checkout) AsOnDisk(path knowledge.Path) knowledge.Path {
	if found, inside := c.Follow(path); inside && strings.EqualFold(string(found), string(path)) {
		return found
	}
	return path
}

// NoFile is the stamp of a file that is not there.
const NoFile = "-"

// FileStamp changes when a file is written, made or removed.
func FileStamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return NoFile
	}
	return fmt.Sprint(info.ModTime().UnixNano(), ":", info.Size(), ";")
}
