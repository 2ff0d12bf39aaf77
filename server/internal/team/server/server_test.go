package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	protocol "freshet/server/internal/team"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

func newTeam(t *testing.T) *teamkit.Team {
	t.Parallel()
	return teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
}

func try[P, R any](t *testing.T, as api.Caller, op api.Op[P, R], params P) error {
	_, err := op.Call(t.Context(), as, params)
	return err
}

func ids(id string) api.EntryIDs { return api.EntryIDs{IDs: []string{id}} }

func member(who string) api.MemberParams { return api.MemberParams{Email: teamkit.Email(who)} }

func note(title string) api.CreateParams {
	return api.CreateParams{Fields: knowledge.Fields{Kind: knowledge.Memory, Title: title, Content: "Text"}, AllowDuplicate: true}
}

func TestAMemberUndoesTheirOwnDelete(t *testing.T) {
	team := newTeam(t)
	Equal(t, Must(api.RestoreEntries.Call(t.Context(), team.Client("extra"), ids(team.Deleted))).Entries[0].Archived, false)
}

func TestTheLastOwnerStays(t *testing.T) {
	team := newTeam(t)
	owner := team.Client("owner")
	OK(t, try(t, owner, api.RevokeMember, member("revoked")))
	Refused(t, try(t, owner, api.RevokeMember, member("owner")), knowledge.Conflict, "last owner")
	Refused(t, try(t, owner, api.SetRole, api.RoleParams{MemberParams: member("owner"), Role: "admin"}), knowledge.Conflict, "last owner")
	demotion := api.RoleParams{MemberParams: member("owner"), Role: "admin"}
	Refused(t, try(t, owner, api.InviteMember, demotion), knowledge.Conflict, "last owner")
}

func TestAnAssistantActsAsItsPersonAndNeverPurges(t *testing.T) {
	team := newTeam(t)
	declared, byToken := team.Client("owner"), team.Client("owner")
	byToken.Token = Must(api.CreateToken.Call(t.Context(), declared, api.TokenParams{Name: "Agent", Assistant: true})).Secret
	declared.Assistant = "Agent"
	for _, assistant := range []protocol.Client{declared, byToken} {
		id := Must(api.CreateEntry.Call(t.Context(), assistant, note("Mine"))).ID
		history := Must(api.GetHistory.Call(t.Context(), assistant, api.HistoryParams{ID: id}))
		Equal(t, history.Versions[0].Name(), "Agent for owner@example.com")
		purge := api.PurgeParams{EntryIDs: ids(team.Deleted), Confirmed: true}
		Refused(t, try(t, assistant, api.PurgeEntries, purge), knowledge.PermissionDenied)
		Refused(t, try(t, assistant, api.CreateToken, api.TokenParams{Name: "Escape"}), knowledge.PermissionDenied)
		Refused(t, try(t, assistant, api.CreateConsoleLink, api.NoParams{}), knowledge.PermissionDenied)
	}
}

func TestARemoteAssistantNeedsItsClaimTokenAndIsToldWhatWasNotChecked(t *testing.T) {
	team := newTeam(t)
	token := team.Tokens["member"]
	Contains(t, callTool(team, token, "get_context", `{}`), `"references_checked":false`, "Flagged as possibly stale")
	Contains(t, callTool(team, token, "get_refresh_brief", `{"refresh_id":"$TASK"}`), `"claim_token"`)
	Equal(t, codeIn(callTool(team, token, "resolve_refresh", `{"refresh_id":"$TASK","status":"applied"}`)), knowledge.Claimed)
}

func TestAWriteThatWaitedForTheLockDoesNotOutliveItsToken(t *testing.T) {
	team := newTeam(t)
	admitted := Must(team.Authenticate(t.Context(), team.Tokens["member"], knowledge.PersonalToken))
	OK(t, try(t, team.Client("admin"), api.SetRole, api.RoleParams{MemberParams: member("member"), Role: "viewer"}))
	Refused(t, try(t, team.As(admitted), api.CreateEntry, note("Late")), knowledge.PermissionDenied)
	OK(t, try(t, team.Client("admin"), api.RevokeMember, member("member")))
	Refused(t, try(t, team.As(admitted), api.RequestRefresh, api.FlagParams{SubjectID: team.Entry, Reason: "Late"}), knowledge.AuthRequired)
}

func TestSixteenClientsOnTwoServersGetOneHolder(t *testing.T) {
	t.Parallel()
	database := NewDatabase(t)
	servers := []*teamkit.Server{teamkit.Start(t, database, 0), teamkit.Start(t, database, 0)}
	for range 5 {
		team, codes := servers[0].NewTeam(knowledge.Memory), make([]knowledge.Code, 16)
		var racers sync.WaitGroup
		for i := range codes {
			client := protocol.Client{Address: servers[i%2].URL, Token: team.Tokens[[]string{"member", "admin", "extra"}[i%3]]}
			racers.Go(func() {
				codes[i] = knowledge.CodeOf(try(t, client, api.ClaimRefresh, api.ClaimParams{RefreshID: team.Task}))
			})
		}
		racers.Wait()
		Equal(t, strings.Count(fmt.Sprint(codes), "claimed"), 15)
		Equal(t, slices.Contains(codes, ""), true)
	}
}

func TestAWaitEndsWithAChangeMadeThroughAnotherServer(t *testing.T) {
	t.Parallel()
	database := NewDatabase(t)
	team := teamkit.Start(t, database, 0).NewTeam(knowledge.Memory)
	second := teamkit.Start(t, database, 0)
	waiter := protocol.Client{Address: second.URL, Token: team.Tokens["viewer"], Context: protocol.Context{Wait: true}}
	params := api.ChangesParams{After: new(Must(api.ListChanges.Call(t.Context(), waiter, api.ChangesParams{})).Cursor)}
	heard := make(chan api.ChangeList, 1)
	go func() { heard <- Must(api.ListChanges.Call(t.Context(), waiter, params)) }()
	// A server that reads the feed a second time has held the request in between.
	for range 2 {
		for last := second.FeedReadAt(team.WorkspaceID); second.FeedReadAt(team.WorkspaceID).Equal(last); {
			select {
			case early := <-heard:
				t.Fatalf("the request did not wait, and got %v", early)
			case <-time.After(time.Millisecond):
			}
		}
	}
	OK(t, try(t, team.Client("member"), api.CreateEntry, note("News")))
	Equal(t, (<-heard).Changes[0].Title, "News")
}

func TestAWriteWhoseReplyIsLostIsAppliedOnce(t *testing.T) {
	team := newTeam(t)
	var requests atomic.Int32
	forward := httputil.NewSingleHostReverseProxy(Must(url.Parse(team.URL)))
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 4 {
			forward.ServeHTTP(w, r)
			return
		}
		forward.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}))
	defer lossy.Close()
	created := Must(api.CreateEntry.Call(t.Context(), protocol.Client{Address: lossy.URL, Token: team.Tokens["member"]}, note("Once")))
	found := Must(api.Search.Call(t.Context(), team.Client("member"), api.SearchParams{Query: "once"})).Entries
	Equal(t, []any{requests.Load() >= 5, len(found), found[0].ID}, []any{true, 1, created.ID})
}

func TestTheClientSaysWhyAServerDidNotAnswer(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	thawed := make(chan struct{})
	closed := httptest.NewServer(nil)
	closed.Close()
	for phrase, server := range map[string]*httptest.Server{
		"redirects are not followed": httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect)),
		"is not trusted":             httptest.NewTLSServer(nil),
		"timed out":                  httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-thawed })),
		"Nothing was changed":        closed,
	} {
		defer server.Close()
		Refused(t, try(t, protocol.Client{Address: server.URL}, api.ListEntries, api.ListEntriesParams{}), knowledge.Offline, phrase)
	}
	close(thawed)
}

func TestBadRequestsAreExplainedAndWriteNothing(t *testing.T) {
	team := newTeam(t)
	before := team.State()
	for _, c := range []struct {
		operation, body string
		status          int
		phrase          string
	}{
		{"nothing", `{}`, 404, "has no operation"},
		{"createEntry", `{"params":`, 400, "not valid JSON"},
		{"createEntry", `{"params":{"titel":"T"}}`, 400, "valid names"},
		{"createEntry", `{"params":{},"person":"owner@example.com"}`, 400, "Unknown field"},
		{"createEntry", `{"workspace_id":"another"}`, 403, "another workspace"},
		{"createEntry", `{"assistant":"a\u0000"}`, 400, "assistant"},
		{"createEntry", `{"params":{"content":"` + strings.Repeat("x", protocol.MaxBodyBytes) + `"}}`, 413, "4 MiB"},
		{"inviteMember", `{"params":{"email":"Some One <a@example.com>","role":"viewer"}}`, 400, "not an email address"},
		{"inviteMember", `{"params":{"email":"a@example.com","role":"king"}}`, 400, "viewer, member"},
		{"listEntries", `{"params":{"cursor":"\u0000"}}`, 400, "invalid_args"},
	} {
		reply := post(team, team.Tokens["owner"], c.operation, c.body)
		Contains(t, fmt.Sprint(reply.Status, reply.Body), fmt.Sprint(c.status, "{"), c.phrase)
	}
	Equal(t, team.Send("GET", "/api/v1/listEntries", "", "Authorization", "Bearer "+team.Tokens["owner"]).Status, 405)
	Equal(t, team.State(), before)
}

func TestOneMemberOrAddressCannotUseUpTheServer(t *testing.T) {
	t.Parallel()
	team := teamkit.Start(t, NewDatabase(t), 4).NewTeam(knowledge.Memory)
	statuses := func(token string) map[int]int {
		counts := map[int]int{}
		for range 22 {
			counts[post(team, token, "describeTeam", "").Status]++
		}
		return counts
	}
	Equal(t, statuses(knowledge.NewSecret()), map[int]int{401: 20, 429: 2})
	Equal(t, statuses(team.Tokens["viewer"]), map[int]int{200: 20, 429: 2})
	Refused(t, try(t, team.Client("viewer"), api.DescribeTeam, api.NoParams{}), knowledge.Busy, "rate limit")
	OK(t, try(t, team.Client("member"), api.DescribeTeam, api.NoParams{}))
	team.Clock.Advance(time.Second)
	Equal(t, statuses(team.Tokens["viewer"]), map[int]int{200: 4, 429: 18})
}

func TestNoTokenOrContentIsLoggedAndNoTokenIsStored(t *testing.T) {
	t.Parallel()
	database := NewDatabase(t)
	team := teamkit.Start(t, database, 0).NewTeam(knowledge.Memory)
	link := Must(api.CreateConsoleLink.Call(t.Context(), team.Client("owner"), api.NoParams{}))
	team.Send("GET", protocol.LinkPath+"?code="+link.Secret, "")
	team.Send("GET", "/search?q="+teamkit.Private, "")
	post(team, team.Tokens["owner"], teamkit.Private, "")
	post(team, team.Tokens["owner"], "getEntry", `{"params":{"id":"`+teamkit.Private+`"}}`)
	Contains(t, team.Logged(), `"route":"createEntry"`, `"member":"owner@example.com"`, `"route":"GET /signin/link"`)
	Equal(t, strings.Contains(team.Logged(), "freshet_") || strings.Contains(team.Logged(), teamkit.Private), false)
	if !OnPostgres() {
		stored := string(Must(os.ReadFile(database))) + string(Must(os.ReadFile(database+"-wal")))
		Equal(t, []bool{strings.Contains(stored, teamkit.Private), strings.Contains(stored, "freshet_")}, []bool{true, false})
	}
}

func TestHealthFollowsTheDatabase(t *testing.T) {
	team := newTeam(t)
	Equal(t, team.Send("GET", "/healthz", "").Body, `{"ok":true,"version":"test"}`)
	OK(t, team.DB.Close())
	Equal(t, team.Send("GET", "/healthz", "").Status, 503)
}

func TestHealthCountsTasksByWeekAndAge(t *testing.T) {
	team := newTeam(t)
	owner := team.Client("owner")
	team.Clock.Advance(8 * 24 * time.Hour)
	id := Must(api.CreateEntry.Call(t.Context(), owner, note("Later"))).ID
	OK(t, try(t, owner, api.DismissFindings, api.FlagParams{SubjectID: id, Reason: "Closed at once"}))
	OK(t, try(t, owner, api.RequestRefresh, api.FlagParams{SubjectID: id, Reason: "Open"}))
	health := Must(api.GetHealth.Call(t.Context(), owner, api.NoParams{}))
	monday := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	Equal(t, health.Weeks[10:], []api.Week{{Start: monday, Opened: 1}, {Start: monday.AddDate(0, 0, 7), Opened: 2, Closed: 1}})
	Equal(t, fmt.Sprint(health.Waiting), "[{0 1} {1 0} {7 1} {30 0}]")
}

func TestAnImportIsNoWayAroundAnothersDelete(t *testing.T) {
	team := newTeam(t)
	member, owner := team.Client("member"), team.Client("owner")
	fields := Must(note("Contested").Clean())
	records := api.RecordsParams{Records: []knowledge.Record{{Entry: knowledge.Entry{ID: "contested", Fields: fields}}}}
	OK(t, try(t, member, api.ImportRecords, records))
	OK(t, try(t, owner, api.DeleteEntries, api.DeleteParams{EntryIDs: ids("contested")}))
	OK(t, try(t, member, api.UndoImport, api.NoParams{}))
	Equal(t, Must(api.ImportRecords.Call(t.Context(), member, records)).Differs, 1)
}

func TestOnlyWhoMayPurgeMayImportATombstone(t *testing.T) {
	team := newTeam(t)
	assistant := team.Client("owner")
	assistant.Assistant = "Agent"
	for i, importer := range []protocol.Client{team.Client("member"), assistant, team.Client("admin")} {
		OK(t, try(t, importer, api.ImportRecords, api.RecordsParams{Tombstones: []knowledge.Tombstone{{EntryID: "barred"}}}))
		Equal(t, strings.Contains(team.State(), "barred"), i == 2)
	}
}

func TestALaterRefusalDoesNotHideThatAWriteMayHaveBeenMade(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.WriteHeader(http.StatusLocked)
		Must(fmt.Fprint(w, `{"error":{"code":"busy","message":"Nothing was changed."}}`))
	}))
	defer proxy.Close()
	Refused(t, try(t, protocol.Client{Address: proxy.URL}, api.CreateEntry, note("Doubtful")), knowledge.Offline, "may or may not")
}
