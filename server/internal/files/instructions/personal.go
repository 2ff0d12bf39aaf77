package instructions

import (
	"context"

	"freshet/server/internal/knowledge"
)

const personalName = "CLAUDE.local.md"

// Personal returns those of the files that are their user's alone: the ones that git ignores,
// CLAUDE.local.md, and what only such files import. Without git, only the name counts.
func (f *Finder) Personal(ctx context.Context) (map[knowledge.Path]bool, error) {
	private, err := f.private(ctx)
	if err != nil {
		return nil, err
	}
	shared := f.reachedWithout(private)
	personal := map[knowledge.Path]bool{}
	for _, file := range f.Files {
		// An instruction file is the team's in its own right, even if this search only met it as an import.
		_, standsAlone := Recognize(file.Path)
		if private[file.Path] || (!standsAlone && !shared[file.Path]) {
			personal[file.Path] = true
		}
	}
	return personal, nil
}

// PersonalAmong is Personal, with those of some more files that are personal by name or ignored. They need not exist any longer.
func (f *Finder) PersonalAmong(ctx context.Context, more []knowledge.Path) (map[knowledge.Path]bool, error) {
	personal, err := f.Personal(ctx)
	if err != nil {
		return nil, err
	}
	ignored, err := f.ignored(ctx, more)
	for _, file := range more {
		if ignored[file] || file.Base() == personalName {
			personal[file] = true
		}
	}
	return personal, err
}

// private returns the files and links that are personal by their name, or because git ignores them.
func (f *Finder) private(ctx context.Context) (map[knowledge.Path]bool, error) {
	files := make([]knowledge.Path, len(f.Files))
	for i, file := range f.Files {
		files[i] = file.Path
	}
	private, err := f.ignored(ctx, files)
	if err != nil {
		return nil, err
	}
	for _, s := range f.starts {
		files = append(files, s.Path)
	}
	for _, file := range files {
		if file.Base() == personalName {
			private[file] = true
		}
	}
	return private, nil
}

// reachedWithout returns the files that are found or imported without passing through a private one.
func (f *Finder) reachedWithout(private map[knowledge.Path]bool) map[knowledge.Path]bool {
	reached := map[knowledge.Path]bool{}
	var reach func(knowledge.Path)
	reach = func(file knowledge.Path) {
		if private[file] || reached[file] {
			return
		}
		reached[file] = true
		for _, target := range f.imports[file] {
			reach(target)
		}
	}
	for _, s := range f.starts {
		if !private[s.Path] {
			reach(s.target)
		}
	}
	return reached
}
