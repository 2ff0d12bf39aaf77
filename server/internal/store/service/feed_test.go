package service

import (
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

// snapshot is all that an export says about each entry id, and where the feed stood before it was taken.
type snapshot struct {
	cursor int64
	byID   map[string]string
}

func (c caller) snapshot() snapshot {
	taken := snapshot{cursor: c.cursor(), byID: map[string]string{}}
	export := do(c, api.ExportRecords, api.Page{})
	for _, record := range export.Records {
		taken.byID[record.ID] += string(wire.Marshal(record))
	}
	for _, tombstone := range export.Tombstones {
		taken.byID[tombstone.EntryID] += string(wire.Marshal(tombstone))
	}
	return taken
}

func (c caller) changesAfter(cursor int64) []api.EntryChange {
	return do(c, api.ListChanges, api.ChangesParams{After: &cursor}).Changes
}

// checkFeedSince fails the test if anything has changed that the feed does not name.
func (c caller) checkFeedSince(before snapshot, op *api.Operation) {
	after := c.snapshot()
	inFeed := map[string]bool{}
	for _, change := range c.changesAfter(before.cursor) {
		inFeed[change.EntryID] = true
	}
	for _, side := range []snapshot{before, after} {
		for id := range side.byID {
			if before.byID[id] != after.byID[id] && !inFeed[id] {
				c.t.Errorf("%s left a change out of the feed:\nbefore: %s\n after: %s", op.Name, before.byID[id], after.byID[id])
				return
			}
		}
	}
}

// feedFixture has an imported entry with an open task, and a deleted entry.
type feedFixture struct {
	caller
	entry, taskID, rejectedID, deleted string
}

func newFeedFixture(t *testing.T) feedFixture {
	f := feedFixture{caller: newWorkspace(t)}
	f.importing("A", "one")
	f.entry = f.titled("A").ID
	f.rejectedID = do(f.caller, api.DismissFindings, api.FlagParams{SubjectID: f.entry, Reason: "It may be stale"}).ID
	f.taskID = f.flag(f.entry, "It is stale").ID
	f.deleted = f.add(memory("/", "Deleted", "Text"))
	do(f.caller, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(f.deleted)})
	return f
}

func oneTombstone() api.RecordsParams {
	return api.RecordsParams{Tombstones: []knowledge.Tombstone{{EntryID: "elsewhere", PurgedAt: NewClock().Now()}}}
}

func TestEveryWriteReachesTheFeed(t *testing.T) {
	writes := []struct {
		op     *api.Operation
		params func(f feedFixture) any
		want   []string
	}{
		{api.CreateEntry.Operation, func(feedFixture) any {
			return &api.CreateParams{Fields: memory("/", "New", "Text")}
		}, []string{"create"}},
		{api.UpdateEntry.Operation, func(f feedFixture) any { return new(edit(f.entry, "two", api.Precondition{})) }, []string{"edit"}},
		{api.PermitRepair.Operation, func(f feedFixture) any {
			return &api.PermitParams{Precondition: api.Precondition{RefreshID: f.taskID}}
		}, []string{}},
		{api.AgreeRefresh.Operation, func(f feedFixture) any { return &api.AgreeParams{RefreshID: f.taskID} }, []string{"task"}},
		{api.ReopenRefresh.Operation, func(f feedFixture) any {
			return &api.ReopenParams{RefreshID: f.rejectedID}
		}, []string{"task", "task"}},
		{api.TakeFromSections.Operation, func(feedFixture) any {
			return &api.Takeovers{Sections: []api.Takeover{{Section: section("B", "two", 1)}}}
		}, []string{"create"}},
		{api.HandToSections.Operation, func(f feedFixture) any {
			entry := f.get(f.entry)
			section := knowledge.Section{Fields: entry.Fields, Origin: *entry.Origin}
			return &api.Handovers{Entries: []api.Handover{{ID: entry.ID, VersionID: entry.VersionID, Section: *section.Ref()}}}
		}, []string{"task", "task", "delete"}},
		{api.MoveEntries.Operation, func(f feedFixture) any {
			return &api.MoveParams{IDs: []string{f.entry}, To: "/src"}
		}, []string{"move"}},
		{api.UndoChanges.Operation, func(f feedFixture) any {
			return &api.Spans{Spans: []api.Span{{ID: f.deleted, Before: 1, After: 2}}}
		}, []string{"restore"}},
		{api.DeleteEntries.Operation, func(f feedFixture) any {
			return &api.DeleteParams{EntryIDs: ids(f.entry)}
		}, []string{"delete", "task"}},
		{api.RestoreEntries.Operation, func(f feedFixture) any { return new(ids(f.deleted)) }, []string{"restore"}},
		{api.PurgeEntries.Operation, func(f feedFixture) any {
			return &api.PurgeParams{EntryIDs: ids(f.deleted), Confirmed: true}
		}, []string{"purge"}},
		{api.RequestRefresh.Operation, func(f feedFixture) any {
			return &api.FlagParams{SubjectID: f.entry, Reason: "More"}
		}, []string{"task"}},
		{api.WriteBatch.Operation, func(f feedFixture) any {
			return &api.BatchParams{
				Updates: []api.UpdateParams{edit(f.entry, "two", api.Precondition{})},
				Flags:   []api.FlagParams{{SubjectID: f.entry, Reason: "More"}},
			}
		}, []string{"edit", "task"}},
		{api.ClaimRefresh.Operation, func(f feedFixture) any { return &api.ClaimParams{RefreshID: f.taskID} }, []string{"task"}},
		{api.ResolveRefresh.Operation, func(f feedFixture) any {
			return &api.ResolveParams{RefreshID: f.taskID, Status: knowledge.Rejected}
		}, []string{"task"}},
		{api.DismissFindings.Operation, func(f feedFixture) any {
			return &api.FlagParams{SubjectID: f.entry, Reason: "No"}
		}, []string{"task"}},
		{api.ImportRecords.Operation, func(feedFixture) any { return new(oneTombstone()) }, []string{"tombstone"}},
		{api.UndoImport.Operation, func(feedFixture) any { return &api.NoParams{} }, []string{"delete", "task"}},
	}
	covered := map[*api.Operation]bool{}
	for _, write := range writes {
		covered[write.op] = true
		t.Run(write.op.Name, func(t *testing.T) {
			f := newFeedFixture(t)
			cursor := f.cursor()
			_, err := f.Do(t.Context(), write.op, write.params(f))
			OK(t, err)
			Equal(t, each(f.changesAfter(cursor), func(change api.EntryChange) string { return change.Action }), write.want)
		})
	}
	for _, op := range api.Operations {
		// The operations that only a team has change members and tokens, which the feed does not carry.
		worksWithoutTeam := op.Permit(knowledge.Actor{}) == nil
		if op.Writes && worksWithoutTeam && !covered[op] {
			t.Errorf("%s writes, and has no row in this test", op.Name)
		}
	}
}

func TestAKnownTombstoneIsNoChange(t *testing.T) {
	c := newWorkspace(t)
	do(c, api.ImportRecords, oneTombstone())
	do(c, api.ImportRecords, oneTombstone())
	Equal(t, c.cursor(), 1)
}

func TestUndoPassesOverImportsOfOnlyTombstones(t *testing.T) {
	c := newWorkspace(t)
	c.importing("A", "one")
	do(c, api.ImportRecords, oneTombstone())
	Equal(t, do(c, api.UndoImport, api.NoParams{}).Undone, 1)
}
