package workspace_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

const instructions = "## Login\n\nIt is in `src/login.ts`.\n\n## Prices\n\nThey are in cents.\n"

// newClone is one person's home and repository, with a copy of each section in its store.
func newClone(t *testing.T) (*app.Session, Folder) {
	repo := NewRepo(t)
	repo.Write("AGENTS.md", instructions)
	repo.Write("src/login.ts", "const confidential = 1\n")
	repo.Commit("Add")
	s := sessionkit.New(t).In(repo)
	sessionkit.CopySections(t, s)
	return s, repo
}

func entriesOf(t *testing.T, in api.Caller) map[string]knowledge.Entry {
	entries := map[string]knowledge.Entry{}
	for _, entry := range Must(api.ListEntries.Call(t.Context(), in, api.ListEntriesParams{})).Entries {
		Equal(t, entries[entry.Title].ID, "")
		entries[entry.Title] = entry
	}
	return entries
}

func TestPushesMeetInOneCopyAndOverwriteNothing(t *testing.T) {
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	push := func(s *app.Session, dryRun bool) [4]int {
		report := Must(s.Workspace.Join(ctx, workspace.JoinParams{
			URL: team.URL, Token: team.Tokens["member"], Push: true, DryRun: dryRun,
		})).Pushed
		return [4]int{report.Created, report.Unchanged, report.Differs, report.Skipped}
	}
	edit := func(s *app.Session, text string) {
		Must(api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: entriesOf(t, s)["Prices"].ID, Patch: knowledge.Patch{Content: &text}}))
	}
	first, _ := newClone(t)
	edit(first, "They are in euros.")
	before := team.State()
	Equal(t, push(first, true), [4]int{2, 0, 0, 0})
	Equal(t, []string{team.State(), Must(first.Workspace.TeamStatus(ctx, api.NoParams{})).URL}, []string{before, ""})
	Equal(t, push(first, false), [4]int{2, 0, 0, 0})
	Equal(t, push(first, false), [4]int{0, 2, 0, 0})

	for i := range 7 {
		other, _ := newClone(t)
		Must(other.Flag(ctx, api.FlagParams{SubjectID: entriesOf(t, other)["Login"].ID, Reason: fmt.Sprint("Doubt ", i)}))
		Equal(t, push(other, false), [4]int{0, 1, 1, 0})
		pushed := team.State()
		push(other, false)
		Equal(t, team.State(), pushed)
	}
	shared := entriesOf(t, first)
	Equal(t, []any{len(shared), shared["Prices"].Content, shared["Prices"].Version}, []any{3, "They are in euros.", 2})
	Equal(t, len(Must(api.GetRefresh.Call(ctx, first, api.GetRefreshParams{RefreshID: shared["Login"].OpenTaskID()})).Reports), 7)

	gone := api.EntryIDs{IDs: []string{shared["Login"].ID}}
	Must(api.DeleteEntries.Call(ctx, first, api.DeleteParams{EntryIDs: gone}))
	Must(api.PurgeEntries.Call(ctx, team.Client("admin"), api.PurgeParams{EntryIDs: gone, Confirmed: true}))
	edit(first, "They are in yen.")
	Equal(t, push(first, false), [4]int{0, 0, 1, 1})

	Must(first.Workspace.Leave(ctx, api.NoParams{}))
	Equal(t, entriesOf(t, first)["Prices"].Content, "They are in euros.")
	Equal(t, len(Must(filepath.Glob(filepath.Join(first.Home.Dir(), "tokens", "*")))), 0)
}

func TestDriftIsCheckedHereAndNoSourceIsSent(t *testing.T) {
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	sent, handler := make(chan []byte, 100), team.Handler(ctx)
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := Must(io.ReadAll(r.Body))
		sent <- body
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}))
	s, repo := newClone(t)
	Must(s.Workspace.Join(ctx, workspace.JoinParams{URL: tap.URL, Token: team.Tokens["member"], Push: true}))
	repo.Git("mv", "src/login.ts", "src/auth.ts")
	repo.Commit("Rename")
	told := Must(s.Context(ctx, delivery.ContextParams{Intent: "Mend the login:\n````md\n```ts\nconst confidential = 1\n```\n````"}))
	Contains(t, fmt.Sprint(told.Entries[0].Warnings), "moved to src/auth.ts")
	Equal(t, Must(s.Pipeline.Check(ctx, check.CheckParams{All: true})).EntriesChecked, 3)

	tap.Close()
	close(sent)
	for body := range sent {
		Equal(t, strings.Contains(string(body), "confidential"), false)
	}
	checked := Must(s.Pipeline.Check(ctx, check.CheckParams{}))
	Contains(t, strings.Join(checked.Unchecked, " "), "changes to entries since", "not answering")
	Contains(t, fmt.Sprint(checked.Findings), "moved to src/auth.ts", "It is a copy")
}

func TestATokenIsKeptPrivatelyForItsOwnOrigin(t *testing.T) {
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	s, repo := newClone(t)
	Must(s.Workspace.Join(ctx, workspace.JoinParams{URL: team.URL + "/", Token: team.Tokens["member"]}))
	file := Must(filepath.Glob(filepath.Join(s.Home.Dir(), "tokens", "*")))[0]
	if runtime.GOOS != "windows" {
		Equal(t, Must(os.Stat(file)).Mode().Perm(), 0o600)
	}
	pointer := repo.Read(".git/freshet-team")
	Equal(t, strings.Contains(pointer, team.Tokens["member"]), false)

	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was contacted") }))
	defer other.Close()
	_, err := s.Workspace.Join(ctx, workspace.JoinParams{URL: other.URL})
	Refused(t, err, knowledge.AuthRequired)
	repo.Write(".git/freshet-team", strings.Replace(pointer, team.URL, other.URL, 1))
	_, err = api.ListEntries.Call(ctx, s, api.ListEntriesParams{})
	Refused(t, err, knowledge.AuthRequired, "has no token for it")

	Must(s.Workspace.Leave(ctx, api.NoParams{}))
	repo.Write(".freshet/config.json", `{"team": "`+other.URL+`"}`)
	Equal(t, Must(s.Workspace.TeamStatus(ctx, api.NoParams{})), workspace.TeamStatus{Offered: other.URL})
	Equal(t, len(entriesOf(t, s)), 2)
}

func TestJoiningFromAnotherRepositoryIsNoticed(t *testing.T) {
	team := teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	params := workspace.JoinParams{URL: team.URL, Token: team.Tokens["member"], Push: true}
	own, _ := newClone(t)
	Equal(t, Must(own.Workspace.Join(t.Context(), params)).Unrelated, false)
	Equal(t, Must(own.Workspace.Join(t.Context(), params)).Unrelated, false)
	other := sessionkit.New(t).In(NewRepo(t))
	Equal(t, Must(other.Workspace.Join(t.Context(), params)).Unrelated, true)
}
