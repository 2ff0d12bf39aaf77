package sections

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Flag opens or joins the one task of a section.
// Where the text has been repaired on another branch, it returns that task and adds nothing.
func (l *Library) Flag(ctx context.Context, s *Section, flag api.FlagParams) (api.Flagged, error) {
	if s.IsRepairedElsewhere() {
		task, err := api.GetRefresh.Call(ctx, l.store, api.GetRefreshParams{RefreshID: s.Repaired.ID})
		return api.Flagged{Refresh: s.Describe(task)}, err
	}
	flag, err := l.FlagFor(ctx, s, flag)
	if err != nil {
		return api.Flagged{}, err
	}
	flagged, err := api.RequestRefresh.Call(ctx, l.store, flag)
	flagged.Refresh = s.Describe(flagged.Refresh)
	return flagged, err
}

// IsRepairedElsewhere reports whether a flag would add nothing, since the section's task was applied on another branch.
func (s *Section) IsRepairedElsewhere() bool { return s.OpenTaskID() == "" && s.Repaired != nil }

// FlagFor returns a flag as the store must be sent it, to be about a section.
func (l *Library) FlagFor(ctx context.Context, s *Section, flag api.FlagParams) (api.FlagParams, error) {
	if err := l.refusePrivate(ctx, s); err != nil {
		return flag, err
	}
	flag.Location = l.locate(ctx, s.File, cmp.Or(flag.Line, s.Line))
	flag.SubjectID, flag.SubjectType, flag.File, flag.Heading, flag.Line = "", "", "", "", 0
	flag.Section = s.Ref()
	if s.Task != nil {
		flag.Section = &s.Task.Section.SectionRef
		// Otherwise a repeated flag is the same request, which a queue keeps once.
		if !s.Task.Section.IsKnownAs(s.Ref()) {
			flag.Seen = s.Seen()
		}
	} else {
		// A namesake that came or went may have left this section's id on the task of another.
		for slices.ContainsFunc(s.File.Sections, func(other *Section) bool {
			return other.Task != nil && other.Task.SubjectID == flag.Section.SectionID()
		}) {
			flag.Section.Occurrence++
		}
	}
	return flag, nil
}

// ErrPrivate refuses to tell a team of a personal file.
var ErrPrivate = knowledge.Errorf(knowledge.PermissionDenied,
	"It is a personal file, and nothing about those reaches the team. Edit it directly instead.")

func (l *Library) refusePrivate(ctx context.Context, s *Section) error {
	isPrivate, err := l.IsPrivate(ctx, s.File.Path)
	if isPrivate {
		return fmt.Errorf("%s was not flagged. %w", s.File.Path.Rel(), ErrPrivate)
	}
	return err
}

// Describe adds to a task what this checkout has of its section. A nil section is one that the checkout lacks.
func (s *Section) Describe(task knowledge.Refresh) knowledge.Refresh {
	if s == nil {
		task.Missing = task.IsOnSection()
		return task
	}
	if task.Status.IsOpen() {
		task.EditedSinceFlagged = !s.Origin.SaysTheSame(task.Section.Origin)
	}
	task.SubjectID, task.SubjectType, task.SubjectTitle = s.ID(), s.Kind, s.Title
	task.File, task.Line = s.File.Path.Rel(), s.Line
	return task
}

// Seen is what a claim or a verdict tells the store of a section. A nil section is one that the checkout lacks.
func (s *Section) Seen() *api.Seen {
	if s == nil {
		return &api.Seen{}
	}
	return &api.Seen{Section: s.Ref()}
}
