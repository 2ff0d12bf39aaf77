package console

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// maxBlamed is how many of the newest versions are read, to say who made a change.
const maxBlamed = 50

// merge is the form's fields on top of the entry as it is now.
type merge struct {
	knowledge.Entry
	clashes []clash
	// base is the version that the form started from. It is zero if that is not known.
	base knowledge.Entry
	mine knowledge.Fields
}

func (v *visit) mergeTyped() (m merge, err error) {
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err != nil {
		return m, err
	}
	m = merge{Entry: current.Entry, base: current.Entry, mine: v.typedFields()}
	m.mine.Kind = m.Kind
	if m.mine, err = m.mine.Clean(); err != nil {
		return m, err
	}
	if m.VersionID != v.field("version_id") {
		version, err := v.version(v.number("version"))
		if err != nil || version.VersionID != v.field("version_id") {
			m.base, m.Fields, m.clashes = knowledge.Entry{}, m.mine, differences(current.Fields, m.mine)
			return m, nil
		}
		m.base = version.Entry()
	}
	m.Fields, m.clashes = mergeFields(m.base.Fields, current.Fields, m.mine)
	return m, nil
}

// explainConflict says what has happened since the editor was opened. For a rival edit, it shows the clashes above the merged form.
//
// That form is the only one whose base is newer than its address says. No GET brings it back, so a save from
// anywhere else, whatever text has been put into the page, is merged from the older base and meets the clashes again.
func (v *visit) explainConflict() error {
	m, err := v.mergeTyped()
	if err != nil {
		return err
	}
	last, err := v.version(m.Version)
	switch {
	case err != nil:
		return err
	case last.Archived:
		return knowledge.Errorf(knowledge.Conflict,
			"%s deleted this entry, and nothing was saved. Restore it from the archive in Settings, then save again.", last.Name())
	case v.field("refresh_id") != "" && v.field("refresh_id") != m.OpenTaskID():
		return knowledge.Errorf(knowledge.Conflict, "The task was closed meanwhile, and nothing was saved. Save again to keep your edit.")
	case len(m.clashes) == 0:
		return knowledge.Errorf(knowledge.Conflict, "The entry changed just as you saved, and nothing was saved. Save again to merge.")
	}
	authors, err := v.nameAuthors(m, last)
	if err != nil {
		return err
	}
	verb := "has"
	if len(authors) > 1 {
		verb = "have"
	}
	v.Problem = knowledge.Errorf(knowledge.Conflict,
		"%s %s changed the same part of this entry, and this edit was not saved.", strings.Join(authors, " and "), verb)
	return v.showEdit(draft{Entry: m.Entry, Clashes: m.clashes})
}

// nameAuthors gives each clash its authors, and returns them all.
func (v *visit) nameAuthors(m merge, last knowledge.Version) (authors []string, _ error) {
	var versions []knowledge.Version
	for number := max(m.base.Version, m.Version-maxBlamed) + 1; m.base.Version > 0 && number <= m.Version; number++ {
		version, err := v.version(number)
		if err != nil {
			return nil, err
		}
		versions = append(versions, version)
	}
	blame(m.clashes, m.base.Fields, m.mine, versions)
	for i := range m.clashes {
		if len(m.clashes[i].Authors) == 0 {
			m.clashes[i].Authors = []string{last.Name()}
		}
		authors = append(authors, m.clashes[i].Authors...)
	}
	slices.Sort(authors)
	return slices.Compact(authors), nil
}
