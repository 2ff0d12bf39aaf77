package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// FlagFor makes the findings of one entry or section into a flag. Their messages name paths and hold no code.
func FlagFor(findings []drift.Finding) api.FlagParams {
	reason := strings.NewReplacer("`", "'", "~~~", "~").Replace(strings.Join(messagesOf(findings), " "))
	flag := api.FlagParams{
		SubjectID: findings[0].EntryID, Kind: knowledge.DuplicateEntry, Reason: knowledge.WithoutCodeBlocks(reason),
		Findings: idsOf(findings[:min(len(findings), knowledge.MaxFindings)]), FromCheck: true,
	}
	if slices.ContainsFunc(findings, func(f drift.Finding) bool { return f.Kind != drift.Duplicate }) {
		flag.Kind = knowledge.Drift
	}
	return flag
}

func idsOf(findings []drift.Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, f.ID)
	}
	return ids
}

// FlagFindings opens a task for each entry and section that has findings. library must have the texts that were checked.
// A section is passed over if it is personal.
func (p Pipeline) FlagFindings(ctx context.Context, library *sections.Library, findings []drift.Finding) ([]api.Flagged, error) {
	var flags []api.FlagParams
	// flaggedSections has the section of each flag, or nil for an entry.
	var flaggedSections []*sections.Section
	var repaired []api.Flagged
	for _, group := range groupBy(findings, func(f drift.Finding) string { return cmp.Or(f.SectionID, f.Subject.Key()) }) {
		flag := FlagFor(group)
		section := library.Paired(group[0].SectionID)
		var err error
		switch {
		case !group[0].Subject.IsFile():
			section = nil
		case section == nil:
			continue
		case section.IsRepairedElsewhere():
			task, err := library.Flag(ctx, section, flag)
			if err != nil {
				return nil, err
			}
			repaired = append(repaired, task)
			continue
		default:
			flag, err = library.FlagFor(ctx, section, flag)
		}
		if errors.Is(err, sections.ErrPrivate) {
			continue
		}
		if err != nil {
			return nil, err
		}
		flags = append(flags, flag)
		flaggedSections = append(flaggedSections, section)
	}
	tasks, err := api.FlagAll(ctx, p.Store, flags)
	for i, task := range tasks {
		if section := flaggedSections[i]; section != nil {
			tasks[i].Refresh = section.Describe(task.Refresh)
		}
	}
	return append(tasks, repaired...), err
}

// MentionedIn returns the ids of the sure findings of an entry or section that a reason names. They go with a flag,
// so that rejecting its task settles them too. It waits for the check, however long that takes.
func (p Pipeline) MentionedIn(ctx context.Context, library *sections.Library, subject knowledge.Entry, reason string) []string {
	return idsOf(slices.DeleteFunc(p.FindingsIn(ctx, library, subject, nil), func(f drift.Finding) bool {
		return !mentions.Names(reason, f.Ref) && !mentions.Names(reason, f.OldPath.Rel())
	}))
}

// FindingsIn returns the sure findings of one entry or section, but for some that have been dismissed.
func (p Pipeline) FindingsIn(ctx context.Context, library *sections.Library, subject knowledge.Entry, dismissed []string) []drift.Finding {
	checked, _ := p.run(ctx, p.jobFor(ctx, library, []knowledge.Entry{subject}, dismissed)) // it fails only when the request is over
	return slices.DeleteFunc(checked.Findings, func(f drift.Finding) bool { return f.EntryID != subject.ID && f.SectionID != subject.ID })
}
