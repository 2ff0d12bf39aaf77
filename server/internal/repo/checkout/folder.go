package checkout

import (
	"context"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

// Folder is where somebody is working, and the checkout that holds it.
type Folder struct {
	// Dir is absolute and free of symbolic links.
	Dir      string
	Checkout Checkout
	// IsMarked is false when no git repository or pointer marks a root. Then Dir itself stands in for the checkout.
	IsMarked bool
	// Buffers is set for somebody who works in an editor.
	Buffers textfile.Buffers
	// Candidates, if it is set, is the files that may be instructions, so that the checkout need not be walked for them.
	Candidates []knowledge.Path
}

// ForWriting is the checkout's ForWriting, through the file's tab if it has one.
func (f Folder) ForWriting(path knowledge.Path) (textfile.File, error) {
	file, err := f.Checkout.ForWriting(path)
	file.Buffers = f.Buffers
	return file, err
}

// OpenFolder finds the checkout around a folder.
func OpenFolder(ctx context.Context, dir string) (Folder, error) {
	dir, err := RealDir(dir)
	if err != nil {
		return Folder{}, err
	}
	found, ok := Find(ctx, dir)
	if !ok {
		found = Checkout{Root: dir}
	}
	return Folder{Dir: dir, Checkout: found, IsMarked: ok}, nil
}

// Resolve reads a path as somebody in the folder would give it. The empty path stays empty.
//
// An absolute path is resolved against the innermost worktree that holds it. A relative
// one is from the folder if it climbs or names something there, and otherwise from the root.
func (f Folder) Resolve(ctx context.Context, raw string) (knowledge.Path, error) {
	if err := knowledge.CheckPathText("path", raw); err != nil || raw == "" {
		return "", err
	}
	c := f.Checkout
	native := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(raw), `\`, "/"))
	isAbsolute := filepath.IsAbs(native)
	if isAbsolute {
		path, inside := c.Relative(ctx, native)
		// In a checkout at /app, /app/page.tsx could mean either. The one that exists wins.
		if inside && (exists(native) || !exists(filepath.Join(c.Root, native))) {
			return path.Clean()
		}
		if !inside && c.meansAnotherFolder(native) {
			return "", knowledge.OutsideWorkspace(raw)
		}
	}
	location := filepath.Join(f.Dir, native)
	isRooted := strings.HasPrefix(native, string(filepath.Separator))
	if isAbsolute || isRooted || (!exists(location) && filepath.IsLocal(native)) {
		fromRoot, err := knowledge.CleanPath(raw)
		if err != nil {
			return "", err
		}
		location = c.File(fromRoot)
	}
	if path, inside := c.Relative(ctx, location); inside {
		return path.Clean()
	}
	return "", knowledge.OutsideWorkspace(raw)
}

// ResolveFile is Resolve for an instruction file, which entries know by its real name and not by a link to it.
func (f Folder) ResolveFile(ctx context.Context, raw string) (knowledge.Path, error) {
	path, err := f.Resolve(ctx, raw)
	if err != nil || path == "" {
		return "", err
	}
	if target, inside := f.Checkout.Follow(path); inside {
		return target, nil
	}
	return path, nil
}

// As in a.ts:12, a.ts:12:5 and a.ts#L1-2.
var lineSuffix = lazy.Regexp(`(:\d[\d:-]*|#L\d[\dL-]*)$`)

// ResolveAll is Resolve for a list, in which a file may come with a line.
func (f Folder) ResolveAll(ctx context.Context, raw []string) ([]knowledge.Path, error) {
	paths := knowledge.AsPaths(raw)
	// The service refuses a longer list, so there is no call to resolve the rest.
	for i := range min(len(raw), knowledge.MaxScopeItems) {
		path, err := f.Resolve(ctx, raw[i])
		if err != nil {
			return nil, err
		}
		file := knowledge.Path(lineSuffix().ReplaceAllString(string(path), ""))
		if file != path && !f.Checkout.Has(path) && f.Checkout.Has(file) {
			path = file
		}
		paths[i] = f.Checkout.AsOnDisk(path)
	}
	return paths, nil
}

// meansAnotherFolder tells /home/me/other/a.ts, which leaves the workspace, from /apps/web/a.ts, which is root-relative.
func (c Checkout) meansAnotherFolder(absolute string) bool {
	segments := strings.Split(strings.Trim(filepath.ToSlash(filepath.Clean(absolute)), "/"), "/")
	if filepath.VolumeName(absolute) != "" {
		return true
	}
	return len(segments) >= 2 && !c.Has(knowledge.FromRoot(segments[0])) && exists("/"+segments[0]+"/"+segments[1])
}

// Relative returns a location on disk as a path in the innermost worktree of this repository that holds it.
func (c Checkout) Relative(ctx context.Context, absolute string) (knowledge.Path, bool) {
	for _, candidate := range []string{filepath.Clean(absolute), textfile.RealPath(absolute)} {
		if holder, ok := Find(ctx, candidate); ok && c.HasGit() && holder.CommonDir == c.CommonDir {
			return within(holder.Root, candidate)
		}
		if path, ok := within(c.Root, candidate); ok {
			return path, true
		}
	}
	return "", false
}

// within returns a location as a path from root, if it is at or below root.
func within(root, location string) (knowledge.Path, bool) {
	relative, err := filepath.Rel(root, location)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return knowledge.Root.Join(filepath.ToSlash(relative)), true
}
