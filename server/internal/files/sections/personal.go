package sections

import (
	"context"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
)

// isPersonal reports whether a file is its user's alone. It need not exist.
func (l *Library) isPersonal(ctx context.Context, file knowledge.Path) (bool, error) {
	if _, standsAlone := instructions.Recognize(file); standsAlone {
		// Who imports it does not matter, so the checkout need not be searched.
		personal, err := (&instructions.Finder{Checkout: l.folder.Checkout}).PersonalAmong(ctx, []knowledge.Path{file})
		return personal[file], err
	}
	if l.personal == nil {
		finder, err := instructions.All(ctx, l.folder)
		if err != nil {
			return false, err
		}
		// That search leaves out the folders that git ignores, and a request may have read in one.
		for path, read := range l.files {
			if !read.Imported {
				finder.AddFile(path)
			}
		}
		finder.FollowImports()
		if l.personal, err = finder.Personal(ctx); err != nil {
			return false, err
		}
	}
	return l.personal[file], nil
}

// IsPrivate reports whether a file is personal and the workspace a team's, which must learn nothing of it.
func (l *Library) IsPrivate(ctx context.Context, file knowledge.Path) (bool, error) {
	if joined, err := l.folder.Checkout.Team(); joined.URL == "" {
		return false, err
	}
	return l.isPersonal(ctx, file)
}

// Audience says who gets the texts of a file. In doubt, that is this machine alone.
func (l *Library) Audience(ctx context.Context, file knowledge.Path) knowledge.Audience {
	if isPersonal, err := l.isPersonal(ctx, file); isPersonal || err != nil || !l.folder.Checkout.HasGit() {
		return knowledge.Machine
	}
	return knowledge.Repository
}
