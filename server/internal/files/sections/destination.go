package sections

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// destination returns the draft of the file that a new text goes to.
func (c *Change) destination(ctx context.Context, fields knowledge.Fields, file string, policy namesakePolicy) (*draft, error) {
	if file != api.AutoFile {
		path, err := c.library.readByAssistants(ctx, file)
		if err != nil {
			return nil, err
		}
		return c.draftOf(path)
	}
	for attempt := 1; ; attempt++ {
		path, err := c.library.AutoFile(ctx, fields, attempt)
		if err != nil {
			return nil, err
		}
		d, err := c.draftOf(path)
		if err != nil || !d.source.IsOneSection() || !d.exists || policy == refuseNamesake {
			return d, err
		}
		if policy == reuseSameText && d.holding(fields, d.render(fields)) != nil {
			return d, nil
		}
	}
}

// readByAssistants returns the real path of a file that somebody has named, which need not exist, if an assistant would read it.
func (l *Library) readByAssistants(ctx context.Context, file string) (knowledge.Path, error) {
	path, err := l.folder.ResolveFile(ctx, file)
	if err != nil {
		return "", err
	}
	finder, err := l.finder(ctx)
	if err != nil {
		return "", err
	}
	if !finder.WouldRead(path) && !slices.ContainsFunc(finder.Files, func(found instructions.File) bool { return found.Path == path }) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"No assistant reads %s, so nothing was written. Name an instruction file such as AGENTS.md, or give auto.",
			knowledge.Quote(file))
	}
	return path, nil
}

// finder is All for a write, which must not go on without the files.
func (l *Library) finder(ctx context.Context) (*instructions.Finder, error) {
	if _, err := l.All(ctx); err != nil {
		return nil, err
	}
	if l.everything == nil {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s", strings.Join(l.Unread, " "))
	}
	return l.everything, nil
}

// AutoFile chooses the file for a new text. If that is a file of its own, each attempt from 1 gives it another name.
func (l *Library) AutoFile(ctx context.Context, fields knowledge.Fields, attempt int) (knowledge.Path, error) {
	finder, err := l.finder(ctx)
	if err != nil {
		return "", err
	}
	if instructions.NeedsOwnFile(fields) {
		return l.readByAssistants(ctx, l.folder.Checkout.File(instructions.OwnFile(finder.Files, fields, attempt)))
	}
	const fallback knowledge.Path = "/AGENTS.md"
	isFallbackUnfit := false
	for _, file := range instructions.Governing(finder.Files, fields.NodePath) {
		isPersonal, err := l.isPersonal(ctx, file.Path)
		switch {
		case err != nil:
			return "", err
		case isPersonal || file.IsGenerated():
			isFallbackUnfit = isFallbackUnfit || file.Path == fallback
		case len(l.files[file.Path].Sections) > 0:
			return file.Path, nil
		}
	}
	if isFallbackUnfit {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"AGENTS.md is generated or personal, and no other instruction file applies at %s. Name the file to write to.", fields.NodePath)
	}
	return l.readByAssistants(ctx, l.folder.Checkout.File(fallback))
}

// FilesFor lists the files that could take a new section for a path, the nearest first.
func (l *Library) FilesFor(ctx context.Context, path knowledge.Path) (paths []knowledge.Path, err error) {
	finder, err := l.finder(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range instructions.Governing(finder.Files, path) {
		if !file.IsGenerated() {
			paths = append(paths, file.Path)
		}
	}
	return paths, nil
}
