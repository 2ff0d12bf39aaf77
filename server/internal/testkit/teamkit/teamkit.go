// Package teamkit starts real team servers for tests.
package teamkit

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
	"freshet/server/internal/team/server"
	. "freshet/server/internal/testkit"
)

// Private is in every text of a Team, and must reach nobody outside it.
const Private = "classified"

// Server is a server on loopback.
type Server struct {
	*server.Server
	T     *testing.T
	URL   string
	Clock *Clock
	// Routes is what answers at URL.
	Routes http.Handler

	mu  sync.Mutex
	log bytes.Buffer
}

// Start starts a server on a database.
func Start(t *testing.T, database string, rateLimit int) *Server {
	db := Must(store.Open(t.Context(), database))
	t.Cleanup(func() { OK(t, db.Close()) })
	s := &Server{T: t, Clock: NewClock()}
	s.Server = &server.Server{
		Teams:     service.Teams{DB: db, Clock: s.Clock.Now},
		Version:   "test",
		RateLimit: rateLimit,
		Log:       slog.New(slog.NewJSONHandler(s, nil)),
	}
	s.Routes = s.Handler(t.Context())
	listening := httptest.NewServer(s.Routes)
	t.Cleanup(listening.Close)
	s.URL = listening.URL
	return s
}

func (s *Server) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

// Logged returns the server's log so far.
func (s *Server) Logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

// Reply is an HTTP response, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Send makes one request, and follows no redirect. headers are names and values in turn.
func (s *Server) Send(method, path, body string, headers ...string) Reply {
	request := Must(http.NewRequestWithContext(s.T.Context(), method, s.URL+path, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	OK(s.T, err)
	defer func() { _ = response.Body.Close() }()
	return Reply{response.StatusCode, response.Header, string(Must(io.ReadAll(response.Body)))}
}

// Team is a workspace with a member of each role, and something for every operation to act on.
type Team struct {
	*Server
	WorkspaceID string
	// Tokens is keyed by role, and by "extra" (a member to act on), "revoked" and "outsider" (another workspace's owner).
	Tokens map[string]string
	// Entry has two versions and the open Task. Deleted was deleted by "extra".
	Entry, VersionID, Task, Deleted, ExtraTokenID string
}

// Email is the address of one of a Team's people.
func Email(who string) string { return who + "@example.com" }

// NewTeam makes a Team whose entries are of a kind.
func (s *Server) NewTeam(kind knowledge.Kind) *Team {
	ctx := s.T.Context()
	created := Must(s.Create(ctx, Private+" team", Email("owner")))
	t := &Team{Server: s, WorkspaceID: created.WorkspaceID, Tokens: map[string]string{
		"owner": created.Token, "outsider": Must(s.Create(ctx, "Others", Email("owner"))).Token,
	}}
	owner := t.Client("owner")
	roles := map[string]knowledge.Role{"viewer": "viewer", "member": "member", "admin": "admin", "extra": "member", "revoked": "owner"}
	for who, role := range roles {
		invitation := api.RoleParams{MemberParams: api.MemberParams{Email: Email(who)}, Role: role}
		t.Tokens[who] = Must(api.InviteMember.Call(ctx, owner, invitation)).Token
	}
	add := func(title string) string {
		fields := knowledge.Fields{Kind: kind, Title: Private + title, Content: Private}
		return Must(api.CreateEntry.Call(ctx, owner, api.CreateParams{Fields: fields})).ID
	}
	t.Entry, t.Deleted = add(" entry"), add(" deleted")
	edit := api.UpdateParams{ID: t.Entry, Patch: knowledge.Patch{Content: new(Private + " text")}}
	t.VersionID = Must(api.UpdateEntry.Call(ctx, owner, edit)).VersionID
	t.Task = Must(api.RequestRefresh.Call(ctx, owner, api.FlagParams{SubjectID: t.Entry, Reason: Private})).ID
	Must(api.DeleteEntries.Call(ctx, t.Client("extra"), api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{t.Deleted}}}))
	t.ExtraTokenID = Must(api.ListTokens.Call(ctx, t.Client("extra"), api.NoParams{})).Tokens[0].ID
	return t
}

// Client is the real client, with somebody's token.
func (t *Team) Client(who string) team.Client {
	return team.Client{Address: t.URL, Token: t.Tokens[who]}
}

// State is all that the workspace holds.
func (t *Team) State() string {
	ctx, owner := t.T.Context(), t.Client("owner")
	return string(wire.Marshal([]any{
		Must(api.ExportRecords.Call(ctx, owner, api.Page{})), Must(api.ListChanges.Call(ctx, owner, api.ChangesParams{})),
		Must(api.ListMembers.Call(ctx, owner, api.NoParams{})), Must(api.ListTokens.Call(ctx, owner, api.NoParams{})),
	}))
}

// Fill puts the team's ids in place of $ENTRY and the like.
func (t *Team) Fill(text string) string {
	replacer := strings.NewReplacer(
		"$ENTRY", t.Entry, "$VERSION", t.VersionID, "$TASK", t.Task, "$DELETED", t.Deleted, "$TOKEN", t.ExtraTokenID,
	)
	return replacer.Replace(text)
}

// Attempt tries something through one door, and returns the code of its refusal, if any, and all that was answered.
type Attempt func() (knowledge.Code, string)

// TryAsEveryone checks that an attempt works for the least role and those above it, and that
// for anybody else it changes and reveals nothing. enter opens the door with a token, which may be empty.
func (s *Server) TryAsEveryone(t *testing.T, kind knowledge.Kind, least knowledge.Role, enter func(*Team, string) Attempt) {
	untouched := s.NewTeam(kind)
	refusals := map[string]knowledge.Code{"nobody": knowledge.AuthRequired, "revoked": knowledge.AuthRequired}
	attempts := map[string]Attempt{}
	for _, who := range append(least.Values(), "nobody", "revoked", "outsider") {
		role := knowledge.Role(who)
		if least != "" && role.Includes(least) {
			own := s.NewTeam(kind)
			if code, answer := enter(own, own.Tokens[who])(); code != "" {
				t.Errorf("%s was refused: %s", who, answer)
			}
			continue
		}
		attempts[who] = enter(untouched, untouched.Tokens[who])
		if role.Includes(knowledge.ViewerRole) {
			refusals[who] = knowledge.PermissionDenied
		}
	}
	Must(api.RevokeMember.Call(t.Context(), untouched.Client("owner"), api.MemberParams{Email: Email("revoked")}))
	before := untouched.State()
	for who, attempt := range attempts {
		// An outsider acts in their own workspace, where some things work and these ids name nothing.
		code, answer := attempt()
		if who != "outsider" && code != refusals[who] {
			t.Errorf("%s got %q, not %q: %s", who, code, refusals[who], answer)
		}
		if refusals[who] != knowledge.PermissionDenied && strings.Contains(answer, Private) {
			t.Errorf("%s saw the team's text: %s", who, answer)
		}
	}
	Equal(t, untouched.State(), before)
}
