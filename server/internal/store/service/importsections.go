package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) listOriginFiles(api.NoParams) (api.OriginFiles, error) {
	files, err := u.tx.OriginFiles()
	return api.OriginFiles{Files: files}, err
}

func (u *unit) planSections(p api.SectionsParams) (api.ImportReport, error) {
	return u.reconcileFiles(p, false)
}

func (u *unit) importSections(p api.SectionsParams) (api.ImportReport, error) {
	var report api.ImportReport
	err := u.tx.Batch(func() (err error) {
		report, err = u.reconcileFiles(p, true)
		return err
	})
	if err != nil {
		return report, err
	}
	report.ImportID, err = u.recordImport()
	return report, err
}

func (u *unit) reconcileFiles(p api.SectionsParams, apply bool) (api.ImportReport, error) {
	report := api.ImportReport{Entries: []api.ImportItem{}}
	skipped := map[string]bool{}
	for _, origin := range p.Skip {
		skipped[origin.Key()] = true
	}
	for _, file := range p.Files {
		entries, err := u.entriesFromSource(file)
		if err != nil {
			return report, err
		}
		for _, pair := range knowledge.PairSections(file.Sections, entries) {
			isSettled := pair.Section == nil && (pair.Entry.Archived || pair.Entry.Origin.Detached)
			isSkipped := pair.Section != nil && skipped[pair.Section.Origin.Key()]
			if isSettled || isSkipped {
				continue
			}
			item, err := u.reconcile(pair, apply)
			if err != nil {
				return report, err
			}
			report.Count(item.Outcome)
			report.Entries = append(report.Entries, item)
		}
	}
	return report, nil
}

// entriesFromSource returns the entries imported from a file, under its present name or an earlier one.
func (u *unit) entriesFromSource(file api.SourceFile) ([]knowledge.Entry, error) {
	var entries []knowledge.Entry
	for _, name := range append([]knowledge.Path{file.File}, file.MovedFrom...) {
		imported, err := u.tx.EntriesFromFile(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, imported...)
	}
	return entries, nil
}

// reconcile decides what a section means for its entry. A change that was made in Freshet is never overwritten.
func (u *unit) reconcile(pair knowledge.SectionPair, apply bool) (api.ImportItem, error) {
	switch {
	case pair.Section == nil:
		return api.ItemFor(api.Differs, *pair.Entry, "its section, or its whole file, is gone"), nil
	case pair.Entry == nil:
		return u.createFromSection(*pair.Section, apply)
	}
	entry, section := *pair.Entry, *pair.Section
	merged, agrees := section.MergeInto(entry)
	var err error
	switch {
	case entry.HasLetGo():
		entry.Origin = &section.Origin
		entry.Fields = section.As(entry.Kind)
		if apply {
			entry, err = u.unarchive(entry)
		}
		return api.ItemFor(api.Created, entry, ""), err
	case entry.Archived:
		return api.ItemFor(api.Differs, entry, "it was deleted in Freshet"), nil
	case entry.Origin.Detached:
		return api.ItemFor(api.Skipped, entry, "it was detached from its file"), nil
	case !agrees && entry.Origin.SaysTheSame(section.Origin):
		return api.ItemFor(api.Differs, entry, "it was edited in Freshet"), nil
	case !agrees:
		return api.ItemFor(api.Differs, entry, "both it and the file were edited"), nil
	case merged.Equal(entry.Fields):
		if apply {
			err = u.setOrigin(entry, section.Origin)
		}
		return api.ItemFor(api.Unchanged, entry, ""), err
	}
	entry.Origin = &section.Origin
	if apply {
		entry, err = u.appendVersion(&entry, knowledge.Version{Action: knowledge.Edit, Fields: merged, Origin: &section.Origin})
	}
	return api.ItemFor(api.Updated, entry, ""), err
}

func (u *unit) createFromSection(section knowledge.Section, apply bool) (api.ImportItem, error) {
	entry := knowledge.Entry{Fields: section.Fields, Origin: &section.Origin}
	purged, err := u.tx.IsPurged("", entry.Origin)
	if err != nil || purged {
		return api.ItemFor(api.Skipped, entry, "it was purged"), err
	}
	if apply {
		entry, err = u.appendVersion(nil, knowledge.Version{Action: knowledge.Create, Fields: entry.Fields, Origin: entry.Origin})
	}
	return api.ItemFor(api.Created, entry, ""), err
}
