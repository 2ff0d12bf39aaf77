package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) handToSections(p api.Handovers) (api.EntryList, error) {
	ids := make([]string, len(p.Entries))
	handovers := map[string]api.Handover{}
	for i, handover := range p.Entries {
		ids[i] = handover.ID
		handovers[handover.ID] = handover
	}
	return u.forEach(ids, "", func(entry knowledge.Entry) (knowledge.Entry, error) {
		handover := handovers[entry.ID]
		base := api.Precondition{ExpectedVersionID: handover.VersionID}
		if err := cmp.Or(checkLive(entry), base.CheckBase(entry, true)); err != nil {
			return entry, err
		}
		task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
		if isOpen {
			err = u.handTask(task, handover.Section.Entry(), &handover.Section)
		}
		if err != nil {
			return entry, err
		}
		return u.archive(entry, nil)
	})
}

func (u *unit) takeFromSections(p api.Takeovers) (api.EntryList, error) {
	entries := make([]knowledge.Entry, len(p.Sections))
	for i, takeover := range p.Sections {
		var err error
		if entries[i], err = u.entryFor(takeover); err != nil {
			return api.EntryList{}, err
		}
		if err := u.takeTask(takeover.RefreshID, entries[i]); err != nil {
			return api.EntryList{}, err
		}
	}
	list, err := u.entryList(entries)
	list.VisibleTo = u.audience()
	return list, err
}

// entryFor returns the live entry that has a section's text, and makes it unless a move that was cut short has.
func (u *unit) entryFor(takeover api.Takeover) (knowledge.Entry, error) {
	if takeover.EntryID != "" {
		entry, err := u.entry(takeover.EntryID, "")
		return entry, cmp.Or(err, checkLive(entry))
	}
	ids, err := u.tx.EntriesTitled(takeover.Fields)
	if err != nil {
		return knowledge.Entry{}, err
	}
	for _, id := range ids {
		entry, err := u.entry(id, "")
		if err != nil {
			return entry, err
		}
		origin := entry.Origin
		if entry.Equal(takeover.Fields) && origin != nil && origin.Detached && origin.Key() == takeover.Origin.Key() {
			return entry, nil
		}
	}
	// Other checkouts have the section until they pull its removal, and must not archive the entry as its duplicate meanwhile.
	takeover.Origin.Detached = true
	return u.appendVersion(nil, knowledge.Version{Action: knowledge.Create, Fields: takeover.Fields, Origin: &takeover.Origin})
}

// takeTask gives an entry a section's task, unless that has been closed meanwhile.
func (u *unit) takeTask(refreshID string, entry knowledge.Entry) error {
	if refreshID == "" {
		return nil
	}
	task, err := u.task(refreshID)
	if err != nil || !task.Status.IsOpen() || !task.IsOnSection() {
		return err
	}
	return u.handTask(task, entry, nil)
}

// handTask gives an open task another subject. The feed names both, so that a copy takes the task from the first.
func (u *unit) handTask(task knowledge.Task, subject knowledge.Entry, section *knowledge.SectionRef) error {
	if err := u.appendChange(knowledge.Change{Action: knowledge.TaskChange, EntryID: task.SubjectID, RefreshID: task.ID}); err != nil {
		return err
	}
	task.HandTo(subject, section)
	return u.openOrMerge(task, "Its text was moved")
}
