package sections

import (
	"encoding/json"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/evidence"
)

// committed is a section as a commit changed it. It holds no text, so that it is cheap to cache.
type committed struct {
	evidence.Revision
	Section knowledge.SectionRef
}

// commitsOf lists the commits that changed a section, oldest first. siblings are the sections that its file has beside it.
func commitsOf(view *evidence.View, section knowledge.Section, siblings []knowledge.Section) (commits []committed) {
	revisions := view.Revisions(section.Origin.File)
	var atHead []knowledge.Section
	for revision, text := range view.Texts(revisions[:min(1, len(revisions))]) {
		atHead = sectionsAt(revision, text)
	}
	at := counterpart(append(slices.Clone(siblings), section), len(siblings), atHead)
	if at < 0 {
		return nil
	}
	cached := view.Derive(func() string { return string(wire.Marshal(traceBack(view, revisions, atHead, at))) },
		"section history", atHead[at].Origin.Key())
	_ = json.Unmarshal([]byte(cached), &commits) // a failure has left it empty, and the view knows
	return commits
}

// traceBack follows a section of the first revision through the older ones, until it is no longer there.
func traceBack(view *evidence.View, revisions []evidence.Revision, newer []knowledge.Section, at int) []committed {
	commits := []committed{{revisions[0], *newer[at].Ref()}}
	for revision, text := range view.Texts(revisions[1:]) {
		older := sectionsAt(revision, text)
		if at = counterpart(newer, at, older); at < 0 {
			break
		}
		// The commit that counts is the oldest to have a text.
		if older[at].Origin.ReadsAs(&commits[0].Section.Origin) {
			commits = commits[1:]
		}
		commits = slices.Insert(commits, 0, committed{revision, *older[at].Ref()})
		newer = older
	}
	return commits
}

func sectionsAt(revision evidence.Revision, text string) (sections []knowledge.Section) {
	parsed, _ := instructions.SourceOf(revision.Path).Parse(text) // text that cannot be read has no sections
	for _, s := range parsed.Sections {
		sections = append(sections, s.Section)
	}
	return sections
}

// counterpart pairs two versions of a file, and returns the index in the other of a section of the one, or -1.
func counterpart(one []knowledge.Section, at int, other []knowledge.Section) int {
	entries := make([]knowledge.Entry, len(one))
	for i, section := range one {
		entries[i] = asEntry(section)
	}
	pairs := knowledge.PairSections(other, entries)[:len(other)]
	return slices.IndexFunc(pairs, func(pair knowledge.SectionPair) bool { return pair.Entry == &entries[at] })
}

// load reads the section's text from git.
func (c committed) load(view *evidence.View) (fields knowledge.Fields) {
	for revision, text := range view.Texts([]evidence.Revision{c.Revision}) {
		for _, section := range sectionsAt(revision, text) {
			if section.Origin.Key() == c.Section.Key() {
				fields = section.Fields
			}
		}
	}
	return fields
}
