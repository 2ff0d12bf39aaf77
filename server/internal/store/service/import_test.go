package service

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

func section(heading, text string, occurrence int) knowledge.Section {
	return knowledge.NewSection(Must(memory("/", heading, text).Clean()), "/AGENTS.md", []string{heading}, occurrence)
}

// importing brings in an export of entries that came from AGENTS.md. It takes headings and their texts in turn.
func (c caller) importing(headingsAndTexts ...string) {
	var export api.RecordsParams
	occurrences := map[string]int{}
	for pair := range slices.Chunk(headingsAndTexts, 2) {
		occurrences[pair[0]]++
		s := section(pair[0], pair[1], occurrences[pair[0]])
		export.Records = append(export.Records, knowledge.Record{Entry: knowledge.Entry{Fields: s.Fields, Origin: &s.Origin}})
	}
	do(c, api.ImportRecords, export)
}

func (c caller) titled(title string) knowledge.Entry {
	for _, entry := range do(c, api.ListEntries, api.ListEntriesParams{}).Entries {
		if entry.Title == title {
			return entry
		}
	}
	c.t.Fatalf("no entry is titled %q", title)
	return knowledge.Entry{}
}

func TestAnEntryIsFlaggedByItsFileAndHeading(t *testing.T) {
	c := newWorkspace(t)
	c.importing("Build", "1", "Notes", "2", "Notes", "3")
	flag := func(file, heading string) api.FlagParams {
		return api.FlagParams{File: knowledge.Path(file), Heading: heading, Reason: "Stale"}
	}
	flagged := do(c, api.RequestRefresh, flag("AGENTS.md", "## build"))
	Equal(t, flagged.SubjectID, c.titled("Build").ID)
	brief := c.claim(flagged.ID)
	Equal(t, brief.Subject.Origin.String(), "AGENTS.md > Build")

	refused(c, api.RequestRefresh, flag("AGENTS.md", "Notes"), knowledge.InvalidArgs, "More than one", c.titled("Notes").ID)
	refused(c, api.RequestRefresh, flag("AGENTS.md", "Deploy"), knowledge.NotFound, `"Build"`)
	refused(c, api.RequestRefresh, flag("OTHER.md", "Build"), knowledge.NotFound, "only a checkout can flag a section first")
}

func TestAnExportSurvivesARoundTrip(t *testing.T) {
	c := newWorkspace(t)
	c.importing("Imported", "Text")
	repaired, taskID := c.flagged()
	do(c, api.UpdateEntry, edit(repaired, "New.", api.Precondition{RefreshID: taskID}))
	c.claim(c.flag(repaired, "Again").ID)
	deleted, superseded := c.flagged()
	purged, _ := c.flagged()
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(deleted, purged)})
	do(c, api.PurgeEntries, api.PurgeParams{EntryIDs: ids(purged), Confirmed: true})
	backup := do(c, api.ExportRecords, api.Page{})

	other := freshStore(t)
	restore := api.RecordsParams{Records: backup.Records, Tombstones: backup.Tombstones}
	Equal(t, do(other, api.ImportRecords, restore).Created, 3)
	Equal(t, string(wire.Marshal(do(other, api.ExportRecords, api.Page{}))), string(wire.Marshal(backup)))
	Equal(t, do(other, api.ImportRecords, restore).Unchanged, 3)
	Equal(t, do(other, api.RestoreEntries, ids(deleted)).Entries[0].OpenTaskID(), superseded)
}

func TestRecordsComeInAllOrNone(t *testing.T) {
	c := newWorkspace(t)
	record := func(title string) knowledge.Record {
		return knowledge.Record{Entry: knowledge.Entry{Fields: memory("/", title, "Text")}}
	}
	oneBad := api.RecordsParams{Records: []knowledge.Record{record("Good"), record("")}}
	refused(c, api.ImportRecords, oneBad, knowledge.InvalidArgs, "record 2", "title")

	repeats := api.RecordsParams{Records: []knowledge.Record{record("Same"), record("Same")}}
	Equal(t, do(c, api.ImportRecords, repeats).Created, 2)
	Equal(t, do(c, api.ImportRecords, repeats).Unchanged, 2)
}

func TestImportsAreUndoneOneAfterAnother(t *testing.T) {
	c := newWorkspace(t)
	refused(c, api.UndoImport, api.NoParams{}, knowledge.NotFound)
	c.importing("A", "one", "Mine", "two")
	changed := c.titled("A")
	changed.Content = "changed"
	added := knowledge.Entry{Fields: memory("/", "B", "three")}
	do(c, api.ImportRecords, api.RecordsParams{Records: []knowledge.Record{{Entry: changed}, {Entry: added}}})
	c.importing("Mine", "two")
	do(c, api.UpdateEntry, edit(c.titled("Mine").ID, "edited since", api.Precondition{}))
	refused(c.person("teammate"), api.UndoImport, api.NoParams{}, knowledge.NotFound)

	Equal(t, do(c, api.UndoImport, api.NoParams{}).Undone, 2)
	Equal(t, c.titled("A").Content, "one")
	first := do(c, api.UndoImport, api.NoParams{})
	Equal(t, []any{first.Undone, first.Kept[0].Title, len(do(c, api.ListEntries, api.ListEntriesParams{}).Entries)}, []any{1, "Mine", 1})
}

func TestImportingABackupAgainRestoresWhatWasUndoneButNotWhatWasDeleted(t *testing.T) {
	c := newWorkspace(t)
	undone, deleted := c.add(memory("/", "A", "Text")), c.add(memory("/", "B", "Text"))
	other, restore := freshStore(t), api.RecordsParams{Records: do(c, api.ExportRecords, api.Page{}).Records}
	do(other, api.ImportRecords, restore)
	do(other, api.UndoImport, api.NoParams{})
	do(other, api.ImportRecords, restore)
	do(other, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(deleted)})
	Contains(t, do(other, api.ImportRecords, restore).Entries[0].Detail, "archive")
	Equal(t, []bool{other.get(undone).Archived, other.get(deleted).Archived}, []bool{false, true})
}

func TestAnExportedCopyCanBeEditedAgainUntilTheEntryIs(t *testing.T) {
	c := newWorkspace(t)
	entry := c.get(c.add(memory("/", "A", "one")))
	importAs := func(content string) api.Outcome {
		entry.Content = content
		return do(c, api.ImportRecords, api.RecordsParams{Records: []knowledge.Record{{Entry: entry}}}).Entries[0].Outcome
	}
	Equal(t, []api.Outcome{importAs("two"), importAs("three"), importAs("one")}, []api.Outcome{api.Updated, api.Updated, api.Differs})
	do(c, api.UpdateEntry, edit(entry.ID, "ours", api.Precondition{}))
	Equal(t, importAs("four"), api.Differs)
}

func TestALargeImportIsIndexedWholeAndCanBeUndone(t *testing.T) {
	c := newWorkspace(t)
	records := make([]knowledge.Record, 600)
	for i := range records {
		records[i].Fields = memory(fmt.Sprintf("/%d/a/b/c/d/e/f/g/h/i", i), "Note", fmt.Sprint("common word", i))
	}
	records[300].Archived = true
	counts := func() []int {
		found := do(c, api.Search, api.SearchParams{Query: "common"})
		tree := do(c, api.ListNodes, api.ListNodesParams{Depth: 1, Children: true})
		return []int{len(found.Entries), len(tree.Nodes)}
	}
	do(c, api.ImportRecords, api.RecordsParams{Records: records})
	Equal(t, counts(), []int{599, 599})
	Equal(t, do(c, api.Search, api.SearchParams{Query: "word400"}).Entries[0].NodePath, records[400].NodePath)
	do(c, api.UndoImport, api.NoParams{})
	Equal(t, counts(), []int{0, 0})
}

func TestAStreamOfRecordsComesInAllOrNone(t *testing.T) {
	c := newWorkspace(t)
	// The stream breaks off in its nth reading, after its records. 0 is never.
	stream := func(failingRead int, titles ...string) api.RecordsParams {
		reads := 0
		return api.RecordsParams{Stream: func(yield func(knowledge.Record, error) bool) {
			reads++
			for _, title := range titles {
				if !yield(knowledge.Record{Entry: knowledge.Entry{Fields: memory("src/", title, "Text")}}, nil) {
					return
				}
			}
			if reads == failingRead {
				yield(knowledge.Record{}, errors.New("the disk failed"))
			}
		}}
	}
	refused(c, api.ImportRecords, stream(0, "Good", ""), knowledge.InvalidArgs, "record 2", "title")
	// It is read to validate it, to compare it with the workspace, and to write it.
	for _, failingRead := range []int{1, 2, 3} {
		refused(c, api.ImportRecords, stream(failingRead, "Good"), knowledge.Internal, "the disk failed")
	}
	Equal(t, do(c, api.ImportRecords, stream(0, "Same", "Same")).Created, 2)
	Equal(t, c.titled("Same").NodePath, "/src")
	Equal(t, do(c, api.PlanRecords, stream(0, "Same", "Same")).Unchanged, 2)
}
