package proof

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

var (
	paths = rapid.SampledFrom([]string{"/", "/src", "/src/web"})
	// The last names a file that has moved, so that a check has something to find.
	contents = rapid.SampledFrom([]string{"Alpha.", "Beta.", "See `src/old.ts`."})
)

// machine does each operation to the product and to the model.
type machine struct {
	ctx               context.Context
	person, assistant *app.Session
	clock             *Clock
	entries           []*entry
	// seen counts the outcomes, to show that the run reached them.
	seen map[string]int
}

func TestRandomOperationsAgreeWithTheModel(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("src/old.ts", "export {}\n")
	repo.Commit("Add")
	repo.Git("mv", "src/old.ts", "src/new.ts")
	repo.Commit("Rename")
	outcomes := []string{"edit conflict", "revert ", "purge ", "claim claimed", "resolve ", "repair ", "repair claimed", "finding"}
	checkRuns(t, repo, outcomes, func(t *rapid.T, m *machine) {
		t.Repeat(map[string]func(*rapid.T){
			"create": m.create, "edit": m.edit, "delete": m.remove, "restore": m.restore, "revert": m.revert, "purge": m.purge,
			"flag": m.flag, "claim": m.claim, "claim again": m.claim, "resolve": m.resolve, "repair": m.repair,
			"wait": m.wait, "check": m.check, "": m.agree,
		})
		m.readEveryVersion(t)
	})
}

// checkRuns gives each run an empty workspace, and fails unless the runs reach some outcomes between them.
func checkRuns(t *testing.T, repo Folder, outcomes []string, run func(*rapid.T, *machine)) {
	clock := NewClock()
	var server *teamkit.Server
	if OnPostgres() {
		server = teamkit.Start(t, NewDatabase(t), 0)
		clock = server.Clock
	}
	ctx, computer, seen := t.Context(), sessionkit.New(t), map[string]int{}
	computer.Home.Now = clock.Now
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{ctx: ctx, person: computer.In(repo), clock: clock, seen: seen}
		m.assistant = computer.As(repo, workspace.Options{Assistant: "Assistant"})
		if server != nil {
			owner := Must(server.Create(ctx, "Model", "owner@example.com"))
			Must(m.person.Workspace.Join(ctx, workspace.JoinParams{URL: server.URL, Token: owner.Token}))
		} else {
			Must(m.person.Workspace.Init(ctx, workspace.InitParams{New: true}))
		}
		run(t, m)
	})
	for _, outcome := range outcomes {
		if seen[outcome] == 0 {
			t.Errorf("the run never reached %q: %v", outcome, seen)
		}
	}
}

func same[T any](t *rapid.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got: %+v\nwant: %+v", got, want)
	}
}

func (m *machine) expect(t *rapid.T, action string, err error, refusal knowledge.Code) {
	t.Helper()
	m.seen[action+" "+string(refusal)]++
	if knowledge.CodeOf(err) != refusal {
		t.Fatalf("%s: got %v, want %q", action, err, refusal)
	}
}

func (m *machine) kept() []*entry {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool { return e.purged })
}

func anyOf[T any](t *rapid.T, items []T) T {
	if len(items) == 0 {
		t.Skip()
	}
	return items[len(items)-1-rapid.IntRange(0, len(items)-1).Draw(t, "from the newest")]
}

func (m *machine) anyTask(t *rapid.T) (e *entry, chosen *task, token string) {
	e = anyOf(t, m.kept())
	chosen = anyOf(t, e.tasks)
	issued := slices.DeleteFunc(slices.Clone(chosen.tokens), func(token string) bool { return token == "ended" })
	return e, chosen, anyOf(t, append([]string{""}, issued...))
}

func (m *machine) create(t *rapid.T) {
	// With few entries, operations meet each other.
	if len(m.kept()) >= 3 {
		t.Skip()
	}
	first := version{Path: paths.Draw(t, "path"), Content: contents.Draw(t, "content")}
	path := knowledge.Path(first.Path)
	fields := knowledge.Fields{Kind: knowledge.Memory, Title: knowledge.NewID(), NodePath: path, Content: first.Content}
	created := Must(api.CreateEntry.Call(m.ctx, m.person, api.CreateParams{Fields: fields}))
	m.entries = append(m.entries, &entry{id: created.ID, versions: []version{first}})
}

func (m *machine) edit(t *rapid.T) {
	e, next := anyOf(t, m.kept()), version{Path: paths.Draw(t, "path"), Content: contents.Draw(t, "content")}
	base := max(1, len(e.versions)-rapid.IntRange(0, 3).Draw(t, "staleness")/3)
	_, err := api.UpdateEntry.Call(m.ctx, m.assistant, api.UpdateParams{
		ID:           e.id,
		Patch:        knowledge.Patch{NodePath: new(knowledge.Path(next.Path)), Content: &next.Content},
		Precondition: api.Precondition{ExpectedVersion: base},
	})
	m.expect(t, "edit", err, e.edit(next, base))
}

func only(e *entry) api.EntryIDs { return api.EntryIDs{IDs: []string{e.id}} }

func (m *machine) remove(t *rapid.T) {
	e := anyOf(t, m.kept())
	Must(api.DeleteEntries.Call(m.ctx, m.assistant, api.DeleteParams{EntryIDs: only(e)}))
	e.remove()
}

func (m *machine) restore(t *rapid.T) {
	e := anyOf(t, m.kept())
	Must(api.RestoreEntries.Call(m.ctx, m.person, only(e)))
	e.restore()
}

func (m *machine) revert(t *rapid.T) {
	e := anyOf(t, m.kept())
	number := rapid.IntRange(1, len(e.versions)).Draw(t, "version")
	_, err := api.UpdateEntry.Call(m.ctx, m.person, api.UpdateParams{ID: e.id, RevertTo: &number})
	m.expect(t, "revert", err, e.revert(number))
}

func (m *machine) purge(t *rapid.T) {
	e := anyOf(t, m.kept())
	by := anyOf(t, []*app.Session{m.person, m.assistant})
	var refusal knowledge.Code
	switch {
	case by == m.assistant:
		refusal = knowledge.PermissionDenied
	case e.current().Archived:
		e.purged = true
	default:
		refusal = knowledge.InvalidArgs
	}
	_, err := api.PurgeEntries.Call(m.ctx, by, api.PurgeParams{EntryIDs: only(e), Confirmed: true})
	m.expect(t, "purge", err, refusal)
}

func (m *machine) flag(t *rapid.T) {
	e := anyOf(t, m.kept())
	flagged, err := m.assistant.Flag(m.ctx, api.FlagParams{SubjectID: e.id, Reason: "It is stale"})
	m.expect(t, "flag", err, e.mustBeLive())
	same(t, flagged.AlreadyPending, e.openTask() != nil)
	if err == nil && !flagged.AlreadyPending {
		e.tasks = append(e.tasks, &task{id: flagged.ID, status: knowledge.Pending})
	}
}

func (m *machine) claim(t *rapid.T) {
	e, task, token := m.anyTask(t)
	brief, err := api.ClaimRefresh.Call(m.ctx, m.assistant, api.ClaimParams{RefreshID: task.id, ClaimToken: token})
	m.expect(t, "claim", err, e.claim(task, token, brief.ClaimToken, m.clock.Now()))
}

func (m *machine) resolve(t *rapid.T) {
	_, task, token := m.anyTask(t)
	status := anyOf(t, []knowledge.Status{knowledge.Applied, knowledge.Rejected, knowledge.Pending})
	_, err := api.ResolveRefresh.Call(m.ctx, m.assistant, api.ResolveParams{RefreshID: task.id, Status: status, ClaimToken: token})
	m.expect(t, "resolve", err, task.resolve(status, token))
}

func (m *machine) repair(t *rapid.T) {
	e, task, token := m.anyTask(t)
	_, err := api.UpdateEntry.Call(m.ctx, m.assistant, api.UpdateParams{
		ID:           e.id,
		Patch:        knowledge.Patch{ContentEdit: &knowledge.ContentEdit{Op: knowledge.Append, Text: "Mended."}},
		Precondition: api.Precondition{RefreshID: task.id, ClaimToken: token},
	})
	m.expect(t, "repair", err, e.repair(task, token, "Mended."))
}

func (m *machine) wait(t *rapid.T) {
	m.clock.Advance(anyOf(t, []time.Duration{30 * time.Minute, 15 * time.Minute}))
	for _, e := range m.entries {
		e.expire(m.clock.Now())
	}
}

// check, like flag and claim, leaves the model's versions alone, so agree fails if it changes an entry.
func (m *machine) check(*rapid.T) {
	m.seen["finding"] += len(Must(m.person.Pipeline.Check(m.ctx, check.CheckParams{})).Findings)
}

func versionOf(v knowledge.Version) version {
	return version{string(v.NodePath), v.Content, v.Archived}
}

func (m *machine) agree(t *rapid.T) {
	records, kept := Must(api.ExportRecords.Call(m.ctx, m.person, api.Page{})).Records, m.kept()
	same(t, len(records), len(kept))
	var live, alpha, open int
	for i, e := range kept {
		var versions []version
		for _, v := range records[i].Versions {
			versions = append(versions, versionOf(v))
		}
		same(t, versions, e.versions)
		same(t, len(records[i].Refreshes), len(e.tasks))
		for j, task := range e.tasks {
			same(t, []any{records[i].Refreshes[j].ID, records[i].Refreshes[j].Status}, []any{task.id, task.status})
		}
		stored := Must(api.GetEntry.Call(m.ctx, m.person.Workspace, api.GetEntryParams{ID: e.id}))
		same(t, stored.OpenTaskID(), cmp.Or(e.openTask(), &task{}).id)
		if e.openTask() != nil {
			open++
		}
		if !e.current().Archived {
			live++
			if strings.HasPrefix(e.current().Content, "Alpha") {
				alpha++
			}
		}
	}
	gathered := Must(api.GatherContext.Call(m.ctx, m.person.Workspace, api.GatherParams{Paths: ([]knowledge.Path{"/src/web"})}))
	same(t, []int{gathered.Counts.Total(), gathered.OpenRefreshes}, []int{live, open})
	same(t, len(Must(api.Search.Call(m.ctx, m.person.Workspace, api.SearchParams{Query: "alpha"})).Entries), alpha)
}

func (m *machine) readEveryVersion(t *rapid.T) {
	for _, e := range m.entries {
		for i, want := range e.versions {
			history, err := api.GetHistory.Call(m.ctx, m.person.Workspace, api.HistoryParams{ID: e.id, Version: new(i + 1)})
			if e.purged {
				m.expect(t, "read", err, knowledge.NotFound)
			} else {
				same(t, versionOf(Must(history, err).Versions[0]), want)
			}
		}
	}
}
