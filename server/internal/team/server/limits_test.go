package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	protocol "freshet/server/internal/team"
	. "freshet/server/internal/testkit"
)

func list(item string, length int) string {
	return "[" + strings.Repeat(item+",", length-1) + item + "]"
}

func fingerprints(from, count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprint("f", from+i))
	}
	return ids
}

func TestOversizeRequestsAreRefusedAndWriteNothing(t *testing.T) {
	team := newTeam(t)
	before := team.State()
	for _, c := range []struct{ operation, params, phrase string }{
		{"planRecords", `{"records":` + list(`{}`, 600_001) + `}`, "records has over 600000 items"},
		{"importRecords", `{"records":[{"versions":` + list(`{}`, 100_000) + `}]}`, "Item 1 of records: The JSON has over 100000 objects"},
		{"importRecords", `{"records":[{"content":"` + strings.Repeat("x", 5<<20) + `"}]}`, "a text of over 256 KiB"},
		{"importRecords", `{"section_tasks":` + list(`{}`, 100_001) + `}`, "section_tasks has over 100000 items"},
		{"takeFromSections", `{"sections":` + list(`{}`, 100_000) + `}`, "over 100000 objects"},
		{"handToSections", `{"entries":` + list(`{}`, 100_000) + `}`, "over 100000 objects"},
		{"requestRefresh", `{"subject_id":"$ENTRY","reason":"R","findings":` + list(`"a"`, 50_000) + `}`, "the limit is 5000"},
		{"describeTeam", `{},"request_id":"` + strings.Repeat("x", 9000) + `"`, "request_id has 9000 bytes"},
	} {
		reply := post(team, team.Tokens["member"], c.operation, team.Fill(`{"params":`+c.params+`}`))
		Contains(t, fmt.Sprint(reply.Status, reply.Body), "413{", c.phrase)
	}
	pings := list(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, 501)
	Equal(t, team.Send("POST", "/mcp", pings, "Authorization", "Bearer "+team.Tokens["viewer"]).Status, 413)
	Equal(t, team.State(), before)
}

func TestAnUploadTooLargeForMemoryComesInWholeOrNotAtAll(t *testing.T) {
	team := newTeam(t)
	record := `{"kind":"memory","title":"T","content":"` + strings.Repeat("-", 250_000) + `"}`
	upload := func(last string) string {
		body := `{"params":{"push":true,"records":[` + strings.Repeat(record+",", 17) + last + `]},"branch":"main"}`
		return post(team, team.Tokens["member"], "importRecords", body).Body
	}
	before := team.State()
	Contains(t, upload(`{"titel":"T"}`), "Item 18 of records", "titel")
	Equal(t, team.State(), before)
	Contains(t, upload(record), `"created":18`)
}

func TestFlagsCannotGrowATaskWithoutEndAndAnExportedOneStillComesIn(t *testing.T) {
	team := newTeam(t)
	flag := api.FlagParams{SubjectID: team.Entry, Reason: "R", Findings: fingerprints(0, knowledge.MaxFindings)}
	OK(t, try(t, team.Client("viewer"), api.RequestRefresh, flag))
	flag.Findings = fingerprints(knowledge.MaxFindings, 1)
	Refused(t, try(t, team.Client("viewer"), api.RequestRefresh, flag), knowledge.TooLarge, "Resolve it first")

	task := knowledge.Task{Status: knowledge.Pending, Kind: knowledge.Drift, Reason: "R", Findings: fingerprints(0, 50_000)}
	record := knowledge.Record{Entry: knowledge.Entry{ID: "old", Fields: note("Old").Fields}, Refreshes: []knowledge.Task{task}}
	OK(t, try(t, team.Client("member"), api.ImportRecords, api.RecordsParams{Records: []knowledge.Record{record}}))
	flagged := Must(api.RequestRefresh.Call(t.Context(), team.Client("viewer"), api.FlagParams{SubjectID: "old", Reason: "More"}))
	Equal(t, len(flagged.Findings), 50_000)
}

func TestAStalledUploadHoldsUpNobodyElse(t *testing.T) {
	team := newTeam(t)
	stalled, sender := io.Pipe()
	request := httptest.NewRequest("POST", protocol.APIPath+"planRecords", stalled)
	request.Header.Set("Authorization", "Bearer "+team.Tokens["member"])
	answered := make(chan string)
	go func() {
		recorder := httptest.NewRecorder()
		team.Routes.ServeHTTP(recorder, request)
		answered <- recorder.Body.String()
	}()
	Must(io.WriteString(sender, `{"params":`))

	OK(t, try(t, team.Client("admin"), api.PlanRecords, api.RecordsParams{}))
	OK(t, try(t, team.Client("member"), api.CreateEntry, note("Small")))
	Must(io.WriteString(sender, records+`}`))
	OK(t, sender.Close())
	Contains(t, <-answered, `"created":1`)
}

func TestABatchIsMadeWholeOrNotAtAll(t *testing.T) {
	team := newTeam(t)
	before := team.State()
	flags := []api.FlagParams{{SubjectID: team.Entry, Reason: "New"}, {SubjectID: team.Deleted, Reason: "New"}}
	Refused(t, try(t, team.Client("viewer"), api.WriteBatch, api.BatchParams{Flags: flags}), knowledge.Conflict, "archive")
	Equal(t, team.State(), before)
}

func TestToolsRefuseAPageOfAnotherOrigin(t *testing.T) {
	team := newTeam(t)
	for origin, status := range map[string]int{team.URL: 200, "https://elsewhere.example": 403, "null": 403} {
		reply := team.Send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Origin", origin,
			"Authorization", "Bearer "+team.Tokens["viewer"], "Content-Type", "application/json",
			"Accept", "application/json, text/event-stream")
		Equal(t, reply.Status, status)
	}
}

func TestTheClientWaitsAsLongAsItIsAskedOrGivesUp(t *testing.T) {
	t.Parallel()
	call := func(retryAfter string) (requests int32, err error) {
		var count atomic.Int32
		var opensAt atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == protocol.HealthPath {
				return
			}
			if count.Add(1) == 1 {
				opensAt.Store(time.Now().Add(time.Second).UnixNano())
			} else if time.Now().UnixNano() >= opensAt.Load() {
				Must(fmt.Fprint(w, `{"ok":true}`))
				return
			}
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
		}))
		defer server.Close()
		err = try(t, protocol.Client{Address: server.URL}, api.DescribeTeam, api.NoParams{})
		return count.Load(), err
	}
	requests, err := call("1")
	OK(t, err)
	Equal(t, requests, 2)
	for _, long := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		requests, err = call(long)
		Refused(t, err, knowledge.Offline, "asking for a wait of")
		Equal(t, requests, 1)
	}
}
