package checkout

import (
	"context"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
)

// Resolve turns a path to look up, as somebody in dir would give it, into a root-relative one.
//
// An absolute path is resolved against the innermost worktree that holds it. A relative
// one is from dir if it climbs or names something there, and otherwise from the root.
func (c Checkout) Resolve(ctx context.Context, dir, raw string) (knowledge.Path, error) {
	if err := knowledge.CheckPathText("path", raw); err != nil {
		return "", err
	}
	native := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(raw), `\`, "/"))
	isAbsolute := filepath.IsAbs(native)
	if isAbsolute {
		path, inside := c.Relative(ctx, native)
		// In a checkout at /app, /app/page.tsx could mean either. The one that exists wins.
		if inside && (exists(native) || !exists(c.File(native))) {
			return knowledge.CleanPath(path)
		}
		if !inside && c.meansAnotherFolder(native) {
			return "", knowledge.OutsideWorkspace(raw)
		}
	}
	fromDir := filepath.Join(dir, native)
	isRooted := strings.HasPrefix(native, string(filepath.Separator))
	if isAbsolute || isRooted || (!exists(fromDir) && filepath.IsLocal(native)) {
		cleaned, err := cleanText(raw)
		if err != nil {
			return "", err
		}
		fromDir = c.File(cleaned)
	}
	if path, inside := c.Relative(ctx, fromDir); inside {
		return knowledge.CleanPath(path)
	}
	return "", knowledge.OutsideWorkspace(raw)
}

// meansAnotherFolder tells /home/me/other/a.ts, which leaves the workspace, from /apps/web/a.ts, which is root-relative.
func (c Checkout) meansAnotherFolder(absolute string) bool {
	segments := strings.Split(strings.Trim(filepath.ToSlash(filepath.Clean(absolute)), "/"), "/")
	if filepath.VolumeName(absolute) != "" {
		return true
	}
	return len(segments) >= 2 && !exists(c.File(segments[0])) && exists("/"+segments[0]+"/"+segments[1])
}

// Relative returns an absolute path from the root of the innermost worktree of this repository that holds it.
func (c Checkout) Relative(ctx context.Context, absolute string) (string, bool) {
	for _, candidate := range []string{filepath.Clean(absolute), realPath(absolute)} {
		if holder, ok := Find(ctx, candidate); ok && c.HasGit() && holder.CommonDir == c.CommonDir {
			return within(holder.Root, candidate)
		}
		if path, ok := within(c.Root, candidate); ok {
			return path, true
		}
	}
	return "", false
}

// within returns path relative to root, with a leading slash, if it is at or below root.
func within(root, path string) (string, bool) {
	relative, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	if relative == "." {
		return string(knowledge.Root), true
	}
	return "/" + filepath.ToSlash(relative), true
}

// realPath resolves the symbolic links in as much of an absolute path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func cleanText(raw string) (string, error) {
	cleaned, err := knowledge.CleanPath(raw)
	return string(cleaned), err
}
