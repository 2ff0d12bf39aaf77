// Package checkout is the repository on this machine: its root and worktrees, git, the pointers, and the committed settings.
package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// Checkout is one working tree, or a plain folder with a workspace.
type Checkout struct {
	// Root is absolute and free of symbolic links.
	Root string
	// GitDir is this worktree's, and CommonDir the one that all worktrees share. Both are empty without git.
	GitDir, CommonDir string
}

// HasGit reports whether the checkout is a git working tree.
func (c Checkout) HasGit() bool { return c.GitDir != "" }

// Name is the folder's name.
func (c Checkout) Name() string { return filepath.Base(c.Root) }

// File returns the location of a path on disk.
func (c Checkout) File(path knowledge.Path) string {
	return filepath.Join(c.Root, filepath.FromSlash(string(path)))
}

// RealDir returns dir as an absolute path free of symbolic links.
func RealDir(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err == nil && !isDir(absolute) {
		err = errors.New("it is a file")
	}
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"Cannot use the folder %s: %v. Give a folder inside your repository.", knowledge.Quote(dir), err)
	}
	return absolute, nil
}

// Find returns the checkout that holds dir, a real path: the nearest git root
// or folder with a pointer. A submodule belongs to the repository around it.
func Find(ctx context.Context, dir string) (Checkout, bool) {
	found, ok := nearest(dir)
	if !ok || !found.HasGit() {
		return found, ok
	}
	if outer, ok := nearest(filepath.Dir(found.Root)); ok && outer.hasSubmodule(ctx, found) {
		return Find(ctx, outer.Root)
	}
	return found, true
}

// InnerAt returns the repository inside the checkout, such as a submodule, that holds a real path, and where that is.
func (c Checkout) InnerAt(path knowledge.Path) (inner Checkout, root knowledge.Path, isInner bool) {
	if path == knowledge.Root {
		return inner, root, false
	}
	inner, _ = nearest(c.File(path))
	root, isInside := within(c.Root, inner.Root)
	return inner, root, isInside && root != knowledge.Root && inner.HasGit()
}

// nearest walks up by hand because it runs on every call, and starting git costs more than most calls do.
func nearest(dir string) (Checkout, bool) {
	for {
		if gitDir := gitDirOf(dir); gitDir != "" {
			common := gitDir
			if linked := readPath(gitDir, "commondir", ""); linked != "" {
				common = linked
			}
			return Checkout{Root: dir, GitDir: gitDir, CommonDir: common}, true
		}
		if exists(folderPointer(dir)) {
			return Checkout{Root: dir}, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Checkout{}, false
		}
		dir = parent
	}
}

func gitDirOf(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if !isDir(gitDir) {
		gitDir = readPath(dir, ".git", "gitdir:")
	}
	if gitDir == "" || !exists(filepath.Join(gitDir, "HEAD")) {
		return ""
	}
	return gitDir
}

// readPath reads one of git's files that hold a path, relative to their own folder.
func readPath(dir, name, prefix string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	target, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return ""
	}
	target = strings.TrimSpace(target)
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return textfile.RealPath(target)
}

func (c Checkout) hasSubmodule(ctx context.Context, inner Checkout) bool {
	if !c.HasGit() || c.CommonDir == inner.CommonDir || !exists(c.File("/.gitmodules")) {
		return false
	}
	if _, ok := within(filepath.Join(c.GitDir, "modules"), inner.GitDir); ok {
		return true
	}
	// A submodule that was added from an existing clone keeps its own .git folder.
	superproject, err := inner.Git(ctx, "rev-parse", "--show-superproject-working-tree")
	return err == nil && strings.TrimSpace(superproject) != ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
