package service

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestEveryChangeAppendsAVersion(t *testing.T) {
	c := newWorkspace(t)
	id := c.add(memory(`apps\web/`, "Auth", "One."))
	do(c, api.UpdateEntry, edit(id, "Two.", api.Precondition{}))
	Equal(t, do(c, api.UpdateEntry, edit(id, "Two.", api.Precondition{})).Changed, false)
	do(c, api.UpdateEntry, api.UpdateParams{ID: id, Patch: knowledge.Patch{NodePath: new(knowledge.Path("./apps/site"))}})
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id, id)})
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id)})
	do(c, api.RestoreEntries, ids(id))
	reverted := do(c, api.UpdateEntry, api.UpdateParams{ID: id, RevertTo: new(1)})

	Equal(t, []any{reverted.Version, reverted.Content, string(reverted.NodePath)}, []any{6, "One.", "/apps/web"})
	actions := each(do(c, api.GetHistory, api.HistoryParams{ID: id}).Versions, func(v knowledge.Version) string { return string(v.Action) })
	Equal(t, actions, []string{"revert", "restore", "delete", "move", "edit", "create"})
	Equal(t, do(c, api.GetHistory, api.HistoryParams{ID: id, Version: new(2)}).Versions[0].Content, "Two.")

	feed := do(c, api.ListChanges, api.ChangesParams{After: new(int64(4))})
	Equal(t, each(feed.Changes, func(c api.EntryChange) string { return c.Action }), []string{"restore", "revert"})
	Equal(t, feed.Cursor, 6)
}

func TestAnEditFromAnOutdatedBaseConflicts(t *testing.T) {
	c := newWorkspace(t)
	id := c.add(memory("/", "Auth", "One."))
	stale := c.get(id).VersionID
	current := do(c, api.UpdateEntry, edit(id, "Two.", api.Precondition{ExpectedVersionID: stale})).VersionID
	for _, precondition := range []api.Precondition{{ExpectedVersionID: stale}, {ExpectedVersion: 1}} {
		refused(c, api.UpdateEntry, edit(id, "Three.", precondition), knowledge.Conflict, "version is 2", current)
		refused(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id), Precondition: precondition}, knowledge.Conflict)
	}
}

func TestATitleIsUsedOnceAtANodeButGoingBackAlwaysWorks(t *testing.T) {
	c := newWorkspace(t)
	first := c.add(memory("/web", "Auth", "One."))
	refused(c, api.CreateEntry, api.CreateParams{Fields: memory("web/", "auth", "Two.")}, knowledge.Duplicate, first)
	c.add(rule("/web", "Auth", ""))
	elsewhere := c.add(memory("/api", "Auth", "Three."))
	moveToWeb := api.UpdateParams{ID: elsewhere, Patch: knowledge.Patch{NodePath: new(knowledge.Path("/web"))}}
	refused(c, api.UpdateEntry, moveToWeb, knowledge.Duplicate, first)

	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(first)})
	second := c.add(memory("/web", "Auth", "Four."))
	do(c, api.RestoreEntries, ids(first))
	do(c, api.UpdateEntry, edit(second, "Five.", api.Precondition{}))
	do(c, api.CreateEntry, api.CreateParams{Fields: memory("/web", "Auth", "Six."), AllowDuplicate: true})
	Equal(t, len(do(c, api.ListEntries, api.ListEntriesParams{Path: "/web", Kind: knowledge.Memory}).Entries), 3)
}

func TestBadFieldsAreRefusedByName(t *testing.T) {
	c := newWorkspace(t)
	for _, bad := range []struct {
		change func(*knowledge.Fields)
		code   knowledge.Code
		says   string
	}{
		{func(f *knowledge.Fields) { f.Kind = "note" }, knowledge.InvalidArgs, "memory, rule, skill"},
		{func(f *knowledge.Fields) { f.Title = " " }, knowledge.InvalidArgs, "title is empty"},
		{func(f *knowledge.Fields) { f.Title = "a\nb" }, knowledge.InvalidArgs, "one line"},
		{func(f *knowledge.Fields) { f.Title = strings.Repeat("界", 201) }, knowledge.TooLarge, "200"},
		{func(f *knowledge.Fields) { f.Content = strings.Repeat("x", 256<<10+1) }, knowledge.TooLarge, "256 KiB"},
		{func(f *knowledge.Fields) { f.Content = "a\x00b" }, knowledge.InvalidArgs, "NUL"},
		{func(f *knowledge.Fields) { f.NodePath = "/a/../../b" }, knowledge.InvalidArgs, "outside the workspace"},
		{func(f *knowledge.Fields) { f.NodePath = knowledge.Path(strings.Repeat("a", 1025)) }, knowledge.TooLarge, "1024"},
		{func(f *knowledge.Fields) { f.Globs = []string{"src/[a"} }, knowledge.InvalidArgs, "not a valid glob"},
		{func(f *knowledge.Fields) { f.Globs = make([]string, 101) }, knowledge.TooLarge, "100"},
		{func(f *knowledge.Fields) { f.RelatedPaths = ([]knowledge.Path{`C:\work`}) }, knowledge.InvalidArgs, "outside the workspace"},
		{func(f *knowledge.Fields) { f.Priority = knowledge.High }, knowledge.InvalidArgs, "Only a rule"},
		{func(f *knowledge.Fields) { f.Activation = "never" }, knowledge.InvalidArgs, "auto, on_request"},
	} {
		fields := memory("/", "Title", "Text")
		bad.change(&fields)
		refused(c, api.CreateEntry, api.CreateParams{Fields: fields}, bad.code, bad.says)
	}
	c.add(memory("/", strings.Repeat("界", 200), strings.Repeat("x", 256<<10)))
}

func TestOnlyAPersonMayShortenAnID(t *testing.T) {
	c := newWorkspace(t)
	record := func(id string) knowledge.Record {
		return knowledge.Record{Entry: knowledge.Entry{ID: id, Fields: memory("/", id, "Text")}}
	}
	do(c, api.ImportRecords, api.RecordsParams{Records: []knowledge.Record{record("abc1"), record("abd2")}})
	Equal(t, c.get("ABC").ID, "abc1")
	Refused(t, try(c, api.GetEntry, api.GetEntryParams{ID: "ab"}), knowledge.InvalidArgs, "abc1, abd2")
	Refused(t, try(c.assistant("chat"), api.GetEntry, api.GetEntryParams{ID: "abc"}), knowledge.NotFound)
	Refused(t, try(c, api.GetEntry, api.GetEntryParams{ID: "abc1", Kind: knowledge.Rule}), knowledge.NotFound, "is a memory")
	for _, id := range []string{"%", "' OR 1=1 --", "a_c1"} {
		Refused(t, try(c, api.GetEntry, api.GetEntryParams{ID: id}), knowledge.NotFound)
	}
}

func TestAnArchivedEntryCannotBeFlaggedOrEdited(t *testing.T) {
	c := newWorkspace(t)
	id := c.add(memory("/", "Auth", "One."))
	refused(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id, "missing")}, knowledge.NotFound)
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id)})
	refused(c, api.RequestRefresh, api.FlagParams{SubjectID: id, Reason: "Stale"}, knowledge.Conflict, "Restore it first")
	refused(c, api.UpdateEntry, edit(id, "Two.", api.Precondition{}), knowledge.Conflict, "Restore it first")
	refused(c, api.UpdateEntry, api.UpdateParams{ID: id, RevertTo: new(1)}, knowledge.Conflict)
	Equal(t, len(do(c, api.ListEntries, api.ListEntriesParams{}).Entries), 0)
	Equal(t, do(c, api.ListEntries, api.ListEntriesParams{Archived: true}).Entries[0].Content, "One.")
}

func TestPurgeLeavesOnlyATombstone(t *testing.T) {
	c := newWorkspace(t)
	params := api.CreateParams{Fields: memory("/quokkapath", "quokkatitle", "quokkabody")}
	id := Must(api.CreateEntry.Call(api.WithRequestID(t.Context(), "1"), c, params)).ID
	taskID := c.flag(id, "quokkareason").ID
	purge := api.PurgeParams{EntryIDs: ids(id), Confirmed: true}
	refused(c, api.PurgeEntries, purge, knowledge.InvalidArgs, "not in the archive")
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id)})
	refused(c.assistant("chat"), api.PurgeEntries, purge, knowledge.PermissionDenied)
	refused(c, api.PurgeEntries, api.PurgeParams{EntryIDs: ids(id)}, knowledge.PermissionDenied)

	backup := do(c, api.ExportRecords, api.Page{})
	onDisk := func() []byte { return append(Must(os.ReadFile(c.file)), Must(os.ReadFile(c.file+"-wal"))...) }
	Equal(t, OnPostgres() || bytes.Contains(onDisk(), []byte("quokka")), true)
	do(c, api.PurgeEntries, purge)
	Equal(t, !OnPostgres() && bytes.Contains(onDisk(), []byte("quokka")), false)
	Refused(t, try(c, api.GetHistory, api.HistoryParams{ID: id}), knowledge.NotFound)
	Refused(t, try(c, api.GetRefresh, api.GetRefreshParams{RefreshID: taskID}), knowledge.NotFound)
	Equal(t, do(c, api.ImportRecords, api.RecordsParams{Records: backup.Records}).Skipped, 1)
}

func TestARetriedWriteIsAppliedOnce(t *testing.T) {
	c := newWorkspace(t)
	id := c.add(memory("/", "Log", "One."))
	appendLine := api.UpdateParams{ID: id, Patch: knowledge.Patch{ContentEdit: &knowledge.ContentEdit{Op: knowledge.Append, Text: "Two."}}}
	ctx := api.WithRequestID(t.Context(), "request")
	Equal(t, Must(api.UpdateEntry.Call(ctx, c, appendLine)), Must(api.UpdateEntry.Call(ctx, c, appendLine)))
	Equal(t, c.get(id).Content, "One.\nTwo.")
}

func TestTheTreeFollowsEveryChange(t *testing.T) {
	c := newWorkspace(t)
	deep := c.add(memory("/apps/web/src", "Deep", "Text"))
	c.add(rule("/apps/web-admin", "Admin", ""))
	c.add(memory("/docs/guides/intro.md", "Docs", "Text"))
	c.flag(deep, "Stale")
	children := func(p api.ListNodesParams) [][3]any {
		p.Depth, p.Children, p.Compact = 1, true, true
		return each(do(c, api.ListNodes, p).Nodes, func(n api.Node) [3]any { return [3]any{string(n.Path), n.Total, n.Flagged} })
	}
	Equal(t, children(api.ListNodesParams{}), [][3]any{{"/apps", 2, 1}, {"/docs/guides/intro.md", 1, 0}})
	Equal(t, children(api.ListNodesParams{Path: "/apps"}), [][3]any{{"/apps/web/src", 1, 1}, {"/apps/web-admin", 1, 0}})
	Equal(t, children(api.ListNodesParams{Kind: knowledge.Rule}), [][3]any{{"/apps/web-admin", 1, 0}})
	Equal(t, children(api.ListNodesParams{Flagged: true}), [][3]any{{"/apps/web/src", 1, 1}})

	do(c, api.UpdateEntry, api.UpdateParams{ID: deep, Patch: knowledge.Patch{NodePath: new(knowledge.Path("/docs"))}})
	Equal(t, children(api.ListNodesParams{}), [][3]any{{"/apps/web-admin", 1, 0}, {"/docs", 2, 1}})
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(deep)})
	Equal(t, children(api.ListNodesParams{}), [][3]any{{"/apps/web-admin", 1, 0}, {"/docs/guides/intro.md", 1, 0}})
}
