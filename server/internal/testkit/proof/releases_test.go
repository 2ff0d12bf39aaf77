package proof

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
	. "freshet/server/internal/testkit"
)

func openStore(t *testing.T, location string) *store.DB {
	db := Must(store.Open(t.Context(), location))
	t.Cleanup(func() { OK(t, db.Close()) })
	return db
}

// Each folder in testdata was written by that release, with `npm run fixtures`. None is ever changed or removed.
func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	for _, release := range Must(os.ReadDir("testdata")) {
		t.Run(release.Name(), func(t *testing.T) {
			ctx, copied := t.Context(), NewFolder(t)
			OK(t, os.CopyFS(copied.Dir, os.DirFS(filepath.Join("testdata", release.Name()))))
			var export exchange.Batch
			OK(t, export.AddJSONLines("export", strings.NewReader(copied.Read("export.jsonl"))))
			var records []knowledge.Record
			for record, err := range export.Records {
				records = append(records, Must(record, err))
			}
			want := string(wire.Marshal(records))
			// A clock before the release keeps its claim alive.
			clock, person := func() time.Time { return time.Unix(1, 0) }, knowledge.Actor{Author: knowledge.Author{Person: "reader"}}

			local := openStore(t, copied.Path("workspace.db"))
			OK(t, local.CheckIntegrity(ctx))
			teams := service.Teams{DB: openStore(t, copied.Path("team.db")), Clock: clock}
			fresh := openStore(t, NewDatabase(t))
			OK(t, fresh.CreateWorkspace(ctx, store.Workspace{ID: "w"}))
			imported := service.New(fresh, "w", clock).As(person)
			whole := api.RecordsParams{Stream: export.Records, Tombstones: export.Tombstones, SectionTasks: export.SectionTasks}
			Must(api.ImportRecords.Call(ctx, imported, whole))

			for _, workspace := range []api.Caller{
				service.New(local, Must(local.Workspaces(ctx))[0].ID, clock).As(person),
				teams.As(Must(teams.Authenticate(ctx, copied.Read("team-token.txt"), knowledge.PersonalToken))),
				imported,
			} {
				stored := Must(api.ExportRecords.Call(ctx, workspace, api.Page{}))
				Equal(t, string(wire.Marshal(stored.Records)), want)
				Equal(t, stored.Tombstones, export.Tombstones)
				Equal(t, stored.SectionTasks, export.SectionTasks)
				queue := Must(api.ListRefreshes.Call(ctx, workspace, api.ListRefreshesParams{}))
				Equal(t, queue.Total, len(queue.Refreshes))
				Equal(t, queue.Total > 0, true)
				for _, task := range queue.Refreshes {
					read := Must(api.GetRefresh.Call(ctx, workspace, api.GetRefreshParams{RefreshID: task.ID}))
					Equal(t, read.SubjectTitle, task.SubjectTitle)
					// A section's text is in a checkout, and these stores have none.
					if !knowledge.IsSectionID(task.SubjectID) {
						Equal(t, Must(api.GetEntry.Call(ctx, workspace, api.GetEntryParams{ID: task.SubjectID})).OpenTaskID(), task.ID)
					}
				}
				found := Must(api.Search.Call(ctx, workspace, api.SearchParams{Query: "isik retry"})).Entries
				Equal(t, len(found), 1)
				gathered := Must(api.GatherContext.Call(ctx, workspace, api.GatherParams{Paths: []knowledge.Path{"/src/a.ts"}}))
				Contains(t, gathered.Entries[0].Why, "matches **/*.ts")
				retitle := api.UpdateParams{ID: found[0].ID, Patch: knowledge.Patch{Title: new("Later")}}
				Equal(t, Must(api.UpdateEntry.Call(ctx, workspace, retitle)).Changed, true)
			}
		})
	}
}
