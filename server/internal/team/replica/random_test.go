package replica_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	. "freshet/server/internal/testkit"
)

var seeds = flag.Int("seeds", 3, "how many random histories to follow")

// history is one seeded run. Which writes the server refuses does not matter, only that the copies end as it does.
type history struct {
	*link
	random   *rand.Rand
	database string
	backups  []string
	members  []member
	step     int
}

func pick[T any](h *history, items ...T) (item T) {
	if len(items) == 0 {
		return item
	}
	return items[h.random.IntN(len(items))]
}

func TestEveryCopyEndsEqualToTheServer(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := &history{random: rand.New(rand.NewPCG(uint64(seed), 0)), database: NewDatabase(t)}
			h.link = newLink(t, h.database)
			for _, who := range []string{"viewer", "member", "admin"} {
				m := h.join(who)
				// With no work in the background, the seed decides everything, and a copy can be left between two pages.
				<-m.Home.Stop()
				h.members = append(h.members, m)
			}
			for h.step = range 400 {
				pick(h, h.write, h.write, h.write, h.workTask, h.workTask, h.useCopy, h.useCopy, h.disrupt)()
				h.Clock.Advance(pick(h, 0, time.Millisecond, 4*time.Minute))
			}
			h.set(conditions{})
			for _, m := range h.members {
				OK(t, m.replica().CatchUp(t.Context()))
			}
			for _, m := range h.members {
				OK(t, m.replica().CatchUp(t.Context()))
				m.equalsServer(t)
			}
			// Whatever was set aside on the way can be brought back, all of it.
			for _, m := range h.members {
				m.importSetAside(t, h.owner())
				// The first update settles what was imported, and the second the flags that waited for it.
				m.catchUp()
				m.catchUp()
				m.equalsServer(t)
				Equal(t, m.replica().Queued(), 0)
				for _, left := range m.replica().SetAside(t.Context()) {
					Equal(t, []int{left.Entries, left.SectionTasks}, []int{0, 0})
				}
			}
		})
	}
}

// try runs a write that the server may refuse, but not fail.
func try[P, R any](h *history, in api.Caller, op api.Op[P, R], params P) {
	if _, err := op.Call(h.T.Context(), in, params); knowledge.CodeOf(err) == knowledge.Internal {
		h.T.Fatalf("step %d, %s: %v", h.step, op.Name, err)
	}
}

func (h *history) anyEntry(archived bool) knowledge.Entry {
	return pick(h, Must(api.ListEntries.Call(h.T.Context(), h.owner(), api.ListEntriesParams{Archived: archived})).Entries...)
}

func (h *history) anySection() knowledge.Section {
	heading := pick(h, "Prices", "Login", "Retries", "Builds")
	fields := knowledge.Fields{Kind: knowledge.Memory, Title: heading, NodePath: "/", Content: fmt.Sprint("About ", h.random.IntN(3))}
	origin := knowledge.Origin{File: "/AGENTS.md", Heading: []string{heading}, Occurrence: 1, Hash: knowledge.TextHash(fields.Content)}
	return knowledge.Section{Fields: fields, Origin: origin}
}

func (h *history) anyFlag() api.FlagParams {
	reason := fmt.Sprint("Doubt ", h.step)
	if h.random.IntN(3) == 0 {
		return api.FlagParams{Section: h.anySection().Ref(), Reason: reason}
	}
	return api.FlagParams{SubjectID: h.anyEntry(false).ID, Reason: reason, Findings: []string{fmt.Sprint("f", h.step)}}
}

func (h *history) write() {
	owner, live, section := h.owner(), h.anyEntry(false), h.anySection()
	liveID, archivedID := api.EntryIDs{IDs: []string{live.ID}}, api.EntryIDs{IDs: []string{h.anyEntry(true).ID}}
	text, path := fmt.Sprint("About ", pick(h, "retries ", "prices "), h.step), pick[knowledge.Path](h, "/", "/a", "/a/b", "/d")
	create := func() {
		fields := knowledge.Fields{Kind: pick(h, knowledge.Rule, knowledge.Memory), Title: text, Content: text, NodePath: path}
		try(h, owner, api.CreateEntry, api.CreateParams{Fields: fields})
	}
	pick(h, create, create, create,
		func() {
			try(h, owner, api.UpdateEntry, api.UpdateParams{ID: live.ID, Patch: knowledge.Patch{Content: &text}})
		},
		func() { try(h, owner, api.UpdateEntry, api.UpdateParams{ID: live.ID, RevertTo: new(1)}) },
		func() { try(h, owner, api.MoveEntries, api.MoveParams{IDs: liveID.IDs, To: path}) },
		func() { try(h, owner, api.DeleteEntries, api.DeleteParams{EntryIDs: liveID}) },
		func() { try(h, owner, api.RestoreEntries, archivedID) },
		func() {
			try(h, owner, api.DeleteEntries, api.DeleteParams{EntryIDs: liveID})
			try(h, owner, api.PurgeEntries, api.PurgeParams{EntryIDs: pick(h, liveID, archivedID), Confirmed: true})
		},
		func() {
			record := knowledge.Record{Entry: knowledge.Entry{Fields: section.Fields, Origin: &section.Origin}}
			try(h, owner, api.ImportRecords, api.RecordsParams{Records: []knowledge.Record{record}})
		},
		func() { try(h, owner, api.UndoImport, api.NoParams{}) },
		h.takeOver,
		h.handOver,
		func() {
			tombstone := knowledge.Tombstone{EntryID: fmt.Sprint("gone", h.step), PurgedAt: h.Clock.Now()}
			try(h, owner, api.ImportRecords, api.RecordsParams{Tombstones: []knowledge.Tombstone{tombstone}})
		},
	)()
}

// handOver moves a task from an entry to a section.
func (h *history) handOver() {
	entry := h.anyEntry(false)
	try(h, h.owner(), api.RequestRefresh, api.FlagParams{SubjectID: entry.ID, Reason: "Before the handover"})
	handover := api.Handover{ID: entry.ID, VersionID: entry.VersionID, Section: *h.anySection().Ref()}
	try(h, h.owner(), api.HandToSections, api.Handovers{Entries: []api.Handover{handover}})
}

// takeOver moves one the other way.
func (h *history) takeOver() {
	section := h.anySection()
	task := Must(api.RequestRefresh.Call(h.T.Context(), h.owner(), api.FlagParams{Section: section.Ref(), Reason: "Before the takeover"}))
	try(h, h.owner(), api.TakeFromSections, api.Takeovers{Sections: []api.Takeover{{Section: section, RefreshID: task.ID}}})
}

func (h *history) workTask() {
	owner := h.owner()
	statuses := []knowledge.Status{knowledge.Pending, knowledge.InProgress, knowledge.Rejected}
	task := pick(h, Must(api.ListRefreshes.Call(h.T.Context(), owner, api.ListRefreshesParams{Statuses: statuses})).Refreshes...)
	verdict := pick(h, knowledge.Applied, knowledge.Rejected, knowledge.Pending)
	pick(h,
		func() { try(h, owner, api.RequestRefresh, h.anyFlag()) },
		func() { try(h, owner, api.DismissFindings, h.anyFlag()) },
		func() { try(h, owner, api.ClaimRefresh, api.ClaimParams{RefreshID: task.ID, Seen: &api.Seen{}}) },
		func() { try(h, owner, api.ResolveRefresh, api.ResolveParams{RefreshID: task.ID, Status: verdict}) },
		func() { try(h, owner, api.AgreeRefresh, api.AgreeParams{RefreshID: task.ID, Note: "I looked"}) },
		func() { try(h, owner, api.ReopenRefresh, api.ReopenParams{RefreshID: task.ID}) },
	)()
}

func (h *history) useCopy() {
	m := pick(h, h.members...)
	pick(h,
		func() { try(h, m.request().Workspace, api.GatherContext, api.GatherParams{}) },
		func() { try(h, m.request().Workspace, api.RequestRefresh, h.anyFlag()) },
		func() {
			if m.replica().CatchUp(h.T.Context()) == nil {
				m.equalsServer(h.T)
			}
		},
	)()
}

func (h *history) disrupt() {
	limit := pick(h, 0, 3, 20)
	pick(h,
		func() { h.set(conditions{pageLimit: limit}) },
		func() { h.set(conditions{pageLimit: limit}) },
		func() { h.set(conditions{pageLimit: limit, isDown: true, passing: h.random.IntN(4)}) },
		func() { h.set(conditions{pageLimit: limit, losesFlagReplies: true}) },
		h.backUp, h.restore,
	)()
}

// backUp does nothing on PostgreSQL, whose backups are made by its own tools.
func (h *history) backUp() {
	if !OnPostgres() {
		h.backups = append(h.backups, h.copyOf(h.database))
	}
}

func (h *history) copyOf(database string) string {
	file := filepath.Join(h.T.TempDir(), "team.db")
	OK(h.T, store.BackUp(h.T.Context(), database, file))
	return file
}

func (h *history) restore() {
	if len(h.backups) == 0 {
		return
	}
	h.database = h.copyOf(pick(h, h.backups...))
	h.serve(h.database)
}
