package overlay

import (
	"context"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (o *Overlay) findSubject(ctx context.Context, p api.FlagParams) (api.EntryResult, error) {
	subject, _, err := o.subject(ctx, p)
	return api.EntryResult{Entry: subject}, err
}

// SubjectAt returns what a flag of a file's line would be about.
func (o *Overlay) SubjectAt(ctx context.Context, file knowledge.Path, line int) (knowledge.Entry, error) {
	section, err := o.sectionNamed(ctx, api.FlagParams{File: file, Line: line})
	switch {
	case err != nil:
		return knowledge.Entry{}, err
	case section == nil:
		return knowledge.Entry{}, noSuchFile(file)
	case section.HasEditedImport():
		return section.Import.Entry, nil
	}
	return section.Delivered(), nil
}

func noSuchFile(file knowledge.Path) error {
	return knowledge.Errorf(knowledge.NotFound, "This checkout has no file %s. Give its path from the repository's root.", file.Rel())
}

func (o *Overlay) requestRefresh(ctx context.Context, p api.FlagParams) (api.Flagged, error) {
	subject, section, err := o.subject(ctx, p)
	if err != nil {
		return api.Flagged{}, err
	}
	p.Findings = append(p.Findings, o.pipeline.MentionedIn(ctx, o.library, subject, p.Reason)...)
	if section == nil {
		p.SubjectID, p.Line, p.Section = subject.ID, 0, nil
		return api.RequestRefresh.Call(ctx, o.store, p)
	}
	// The check was made without the lock, since it can be slow.
	unlock, err := o.lock(ctx)
	if err != nil {
		return api.Flagged{}, err
	}
	defer unlock()
	if _, err := o.library.File(ctx, section.File.Path, section.NodePath); err != nil {
		return api.Flagged{}, err
	}
	if section = o.library.Paired(section.ID()); section == nil {
		return api.Flagged{}, knowledge.Errorf(knowledge.NotFound, "That section has just been removed from %s.", subject.Origin.File.Rel())
	}
	return o.library.Flag(ctx, section, p)
}

// subject finds what a flag names, and the section if the checkout owns that text.
func (o *Overlay) subject(ctx context.Context, p api.FlagParams) (knowledge.Entry, *sections.Section, error) {
	section, err := o.sectionNamed(ctx, p)
	switch {
	case err != nil:
		return knowledge.Entry{}, nil, err
	case section != nil && (p.SubjectID != "" || !section.HasEditedImport()):
		return section.Delivered(), section, nil
	case section != nil:
		p.SubjectID = section.Import.ID
	}
	p.Line, p.Section = 0, nil
	stored, err := api.FindSubject.Call(ctx, o.store, p)
	if knowledge.CodeOf(err) == knowledge.NotFound && p.SubjectID == "" && !o.pipeline.Folder.Checkout.Has(p.File) {
		err = noSuchFile(p.File)
	}
	if err == nil {
		err = o.follow(ctx, &stored.Entry)
	}
	return stored.Entry, o.library.Followed(stored.ID), err
}

// sectionNamed returns nil if it is for the store to say what the flag names.
func (o *Overlay) sectionNamed(ctx context.Context, p api.FlagParams) (*sections.Section, error) {
	if p.SubjectID != "" {
		if !o.namesSection(ctx, p.SubjectID) {
			return nil, nil
		}
		found, err := o.find(ctx, p.SubjectID)
		if err != nil {
			return nil, err
		}
		return found.live, found.checkLive()
	}
	if _, err := o.library.All(ctx); err != nil {
		return nil, err
	}
	file, err := o.library.File(ctx, p.File, p.File)
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return nil, o.whyUnread(p.File)
	}
	var section *sections.Section
	if p.Line > 0 {
		section, err = file.SectionOn(p.Line)
	} else {
		section, err = file.SectionUnder(p.Heading)
	}
	// An import keeps the heading that it came with, which its file may have lost.
	if knowledge.CodeOf(err) == knowledge.NotFound && p.Line == 0 {
		if stored, storeErr := api.FindSubject.Call(ctx, o.store, p); storeErr == nil && !stored.IsSection() {
			return nil, nil
		}
	}
	if file.OnlyImports && (section == nil || section.Import == nil) {
		return nil, knowledge.Errorf(knowledge.NotFound,
			"%s is not an instruction file, and none imports it, so it has no sections. It can only be edited directly.", p.File.Rel())
	}
	return section, err
}

// whyUnread is nil for a file that is simply not there, which entries may still have been imported from.
func (o *Overlay) whyUnread(file knowledge.Path) error {
	for _, problem := range o.library.Unread {
		if strings.HasPrefix(problem, file.Rel()+": ") {
			return knowledge.Errorf(knowledge.InvalidArgs, "%s", problem)
		}
	}
	return nil
}
