package service

import (
	"fmt"

	"freshet/server/internal/knowledge"
)

// SourceFile is all the sections that an instruction file has now.
type SourceFile struct {
	File     string              `json:"file"`
	Sections []knowledge.Section `json:"sections"`
	// MovedFrom lists the names that the file had when entries were imported from it.
	MovedFrom []string `json:"moved_from,omitzero"`
}

// SectionsParams brings instruction files into the workspace.
type SectionsParams struct {
	Files []SourceFile `json:"files"`
	// Skip lists the sections that the person chose to leave out.
	Skip []knowledge.Origin `json:"skip,omitzero"`
}

func (p *SectionsParams) clean() error {
	for i := range p.Files {
		file := &p.Files[i]
		err := cleanScope(&file.File)
		for j := 0; j < len(file.Sections) && err == nil; j++ {
			section := &file.Sections[j]
			section.Origin.File = file.File
			if section.Fields, err = section.Clean(); err == nil {
				err = section.Origin.Clean()
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.File, err)
		}
	}
	return nil
}

// OriginFiles lists the files that entries were imported from.
type OriginFiles struct {
	Files []string `json:"files"`
}

func (u *unit) listOriginFiles(NoParams) (OriginFiles, error) {
	files, err := u.tx.OriginFiles()
	return OriginFiles{files}, err
}

func (u *unit) planSections(p SectionsParams) (ImportReport, error) {
	return u.reconcileFiles(p, false)
}

func (u *unit) importSections(p SectionsParams) (ImportReport, error) {
	report, err := u.reconcileFiles(p, true)
	if err != nil {
		return report, err
	}
	return report, u.tx.RecordImport(u.actor.Person)
}

func (u *unit) reconcileFiles(p SectionsParams, apply bool) (ImportReport, error) {
	report := ImportReport{Entries: []ImportItem{}}
	skipped := map[string]bool{}
	for _, origin := range p.Skip {
		skipped[origin.Key()] = true
	}
	for _, file := range p.Files {
		var entries []knowledge.Entry
		for _, name := range append([]string{file.File}, file.MovedFrom...) {
			imported, err := u.tx.EntriesFromFile(name)
			if err != nil {
				return report, err
			}
			entries = append(entries, imported...)
		}
		for _, pair := range knowledge.PairSections(file.Sections, entries) {
			if (pair.Section == nil && pair.Entry.Archived) || (pair.Section != nil && skipped[pair.Section.Origin.Key()]) {
				continue
			}
			item, err := u.reconcile(pair, apply)
			if err != nil {
				return report, err
			}
			report.count(item.Outcome)
			report.Entries = append(report.Entries, item)
		}
	}
	return report, nil
}

// reconcile decides what a section means for its entry. What was done in Freshet always stands.
func (u *unit) reconcile(pair knowledge.SectionPair, apply bool) (ImportItem, error) {
	switch {
	case pair.Section == nil:
		return itemFor(Differs, *pair.Entry, "its section, or its whole file, is gone"), nil
	case pair.Entry == nil:
		return u.createFromSection(*pair.Section, apply)
	}
	entry, section := *pair.Entry, *pair.Section
	takenBack := entry.Archived && entry.Origin.Hash == ""
	merged, agrees := section.MergeInto(entry)
	var err error
	switch {
	case takenBack:
		if entry.Origin, entry.Fields = &section.Origin, section.As(entry.Kind); apply {
			entry, err = u.unarchive(entry)
		}
		return itemFor(Created, entry, ""), err
	case entry.Archived:
		return itemFor(Differs, entry, "it was deleted in Freshet"), nil
	case !agrees && entry.Origin.SaysTheSame(section.Origin):
		return itemFor(Differs, entry, "it was edited in Freshet"), nil
	case !agrees:
		return itemFor(Differs, entry, "both it and the file were edited"), nil
	case merged.Equal(entry.Fields):
		if apply && (entry.Origin.Key() != section.Origin.Key() || !entry.Origin.SaysTheSame(section.Origin)) {
			err = u.tx.SetOrigin(entry.ID, section.Origin)
		}
		return itemFor(Unchanged, entry, ""), err
	}
	if entry.Origin = &section.Origin; apply {
		entry, err = u.appendVersion(&entry, knowledge.Version{Action: knowledge.Edit, Fields: merged, Origin: &section.Origin})
	}
	return itemFor(Updated, entry, ""), err
}

func (u *unit) createFromSection(section knowledge.Section, apply bool) (ImportItem, error) {
	entry := knowledge.Entry{Fields: section.Fields, Origin: &section.Origin}
	purged, err := u.tx.IsPurged("", entry.Origin)
	if err != nil || purged {
		return itemFor(Skipped, entry, "it was purged"), err
	}
	if apply {
		entry, err = u.appendVersion(nil, knowledge.Version{Action: knowledge.Create, Fields: entry.Fields, Origin: entry.Origin})
	}
	return itemFor(Created, entry, ""), err
}
