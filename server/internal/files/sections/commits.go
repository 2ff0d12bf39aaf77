package sections

import (
	"encoding/json"
	"fmt"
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

// commitsOf lists, oldest first, the commits that changed each of some sections of one file. siblings are its others.
func commitsOf(view *evidence.View, sections, siblings []knowledge.Section) [][]committed {
	commits := make([][]committed, len(sections))
	revisions := view.Revisions(sections[0].Origin.File)
	for revision, text := range view.Texts(revisions[:min(1, len(revisions))]) {
		atHead := sectionsAt(revision, text)
		places := counterparts(slices.Concat(siblings, sections), atHead)[len(siblings):]
		trace := func() string { return string(wire.Marshal(traceBack(view, revisions, atHead, places))) }
		cached := view.Derive(trace, "history of sections", string(revision.Path), fmt.Sprint(places))
		_ = json.Unmarshal([]byte(cached), &commits) // a failure has left it empty, and the view knows
	}
	return commits
}

// traceBack follows some sections of the first revision, given by index, through the older ones until none is there.
func traceBack(view *evidence.View, revisions []evidence.Revision, newer []knowledge.Section, places []int) [][]committed {
	commits := make([][]committed, len(places))
	places = slices.Clone(places)
	note := func(revision evidence.Revision, sections []knowledge.Section) (isAnyThere bool) {
		for i, at := range places {
			if at < 0 {
				continue
			}
			// The commit that counts is the oldest to have a text.
			if len(commits[i]) > 0 && sections[at].Origin.ReadsAs(&commits[i][0].Section.Origin) {
				commits[i] = commits[i][1:]
			}
			commits[i] = slices.Insert(commits[i], 0, committed{revision, *sections[at].Ref()})
			isAnyThere = true
		}
		return isAnyThere
	}
	if !note(revisions[0], newer) {
		return commits
	}
	for revision, text := range view.Texts(revisions[1:]) {
		older := sectionsAt(revision, text)
		inOlder := counterparts(newer, older)
		for i, at := range places {
			if at >= 0 {
				places[i] = inOlder[at]
			}
		}
		if !note(revision, older) {
			break
		}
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

// counterparts pairs two versions of a file, and returns the index in the other of each section of the one, or -1.
func counterparts(one, other []knowledge.Section) []int {
	entries, places := make([]knowledge.Entry, len(one)), make([]int, len(one))
	indexOf := map[*knowledge.Entry]int{}
	for i := range one {
		entries[i] = knowledge.Entry{Fields: one[i].Fields, Origin: &one[i].Origin}
		indexOf[&entries[i]], places[i] = i, -1
	}
	for at, pair := range knowledge.PairSections(other, entries)[:len(other)] {
		if pair.Entry != nil {
			places[indexOf[pair.Entry]] = at
		}
	}
	return places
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
