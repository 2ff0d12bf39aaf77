package replica_test

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
	"freshet/server/internal/team/replica"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

// link is the way from the members to a real server. It fails as a proxy does that has lost its server, which clients do not retry.
type link struct {
	*teamkit.Team
	url string

	mu sync.Mutex
	conditions
	handler  http.Handler
	requests int
}

type conditions struct {
	// isDown fails every request once the next few, passing, have been answered.
	isDown  bool
	passing int
	// keepsWaiting, if set, is a member's clock, which each failed request moves on as far as a frozen server would.
	keepsWaiting *Clock
	// isBadGateway fails every request in a way that leaves a write in doubt.
	isBadGateway bool
	// losesFlagReplies lets a flag be made, and fails its reply.
	losesFlagReplies bool
	// isOlder answers as a server of release 0.2.0 does.
	isOlder bool
	// pageLimit, if set, has a copy given only this many changes at a time.
	pageLimit int
}

func newLink(t *testing.T, database string) *link {
	l := &link{Team: teamkit.Start(t, database, 0).NewTeam(knowledge.Rule)}
	l.handler = l.Handler(t.Context())
	listening := httptest.NewServer(l)
	t.Cleanup(listening.Close)
	l.url = listening.URL
	return l
}

func (l *link) set(c conditions) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conditions = c
}

// serve puts a server on another database at the same address.
func (l *link) serve(database string) {
	restored := teamkit.Start(l.T, database, 0)
	restored.Clock.Advance(l.Clock.Now().Sub(restored.Clock.Now()) + time.Second)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Server, l.handler = restored, restored.Handler(l.T.Context())
}

func (l *link) requestCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.requests
}

func (l *link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	now, handler := l.conditions, l.handler
	l.requests++
	l.passing--
	l.mu.Unlock()
	name := strings.TrimPrefix(r.URL.Path, team.APIPath)
	switch {
	case now.isDown && now.passing <= 0:
		if now.keepsWaiting != nil {
			now.keepsWaiting.Advance(6 * time.Second)
		}
		w.WriteHeader(http.StatusInternalServerError)
		return
	case now.isBadGateway:
		w.WriteHeader(http.StatusBadGateway)
		return
	case now.losesFlagReplies && name == api.RequestRefresh.Name:
		handler.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusInternalServerError)
		return
	case now.isOlder:
		w.WriteHeader(http.StatusBadRequest)
		Must(w.Write(wire.Failure(wire.UnknownField("protocol", nil))))
		return
	case name == api.CopyChanges.Name:
		var request struct {
			Params api.CopyParams `json:"params"`
		}
		_ = json.NewDecoder(r.Body).Decode(&request) // the client wrote it
		request.Params.Limit = now.pageLimit
		r.Body = io.NopCloser(bytes.NewReader(wire.Marshal(request)))
	}
	handler.ServeHTTP(w, r)
}

// owner calls the server from beside it, whatever the link is doing.
func (l *link) owner() api.Caller {
	return l.As(Must(l.Authenticate(l.T.Context(), l.Tokens["owner"], knowledge.PersonalToken)))
}

func (l *link) addRule(title string) string {
	fields := knowledge.Fields{Kind: knowledge.Rule, Title: title, Content: "About " + title}
	return Must(api.CreateEntry.Call(l.T.Context(), l.owner(), api.CreateParams{Fields: fields})).ID
}

// member is one person's home and clone.
type member struct {
	sessionkit.Machine
	link *link
	repo Folder
}

func (l *link) join(who string) member {
	m := member{Machine: sessionkit.New(l.T), link: l, repo: NewRepo(l.T)}
	m.Home.Now = l.Clock.Now // by a real clock, a failure on a busy machine could pass for a frozen server's
	m.repo.Write("AGENTS.md", "## Prices\n\nThey are in cents.\n")
	m.joinWith(l.Tokens[who])
	return m
}

func (m member) joinWith(token string) {
	Must(m.request().Workspace.Join(m.link.T.Context(), workspace.JoinParams{URL: m.link.url, Token: token}))
}

func (m member) request() *app.Session { return m.In(m.repo) }

func (m member) hook() *app.Session { return m.As(m.repo, workspace.Options{PrefersCopy: true}) }

func (m member) replica() replica.Replica {
	copied, _ := m.request().Workspace.Replica()
	return copied
}

// holds reports whether any file of the data folder has a text.
func (m member) holds(text string) (found bool) {
	OK(m.link.T, filepath.WalkDir(m.Home.Dir(), func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			found = found || bytes.Contains(Must(os.ReadFile(path)), []byte(text))
		}
		return err
	}))
	return found
}

// equalsServer compares all that can be read from the copy with the same from the server.
func (m member) equalsServer(t testing.TB) {
	t.Helper()
	db := Must(m.Home.Copy(t.Context(), Must(m.request().Checkout.Team())))
	copied := service.New(db, m.link.WorkspaceID, m.link.Clock.Now).As(knowledge.Actor{})
	got, want := everything(t, copied), everything(t, m.link.owner())
	for i := range want {
		Equal(t, string(api.Encode(got[i])), string(api.Encode(want[i])))
	}
}

func everything(t testing.TB, in api.Caller) []any {
	ctx := t.Context()
	closed := []knowledge.Status{knowledge.Applied, knowledge.Rejected, knowledge.Superseded}
	files := Must(api.ListSourceFiles.Call(ctx, in, api.NoParams{}))
	entries := Must(api.ListEntries.Call(ctx, in, api.ListEntriesParams{}))
	records := Must(api.GetFileRecords.Call(ctx, in, api.FilesParams(files)))
	// Dismissed findings come in no set order.
	slices.Sort(entries.Dismissed)
	slices.Sort(records.Dismissed)
	return []any{
		files, &entries, records,
		Must(api.ExportRecords.Call(ctx, in, api.Page{})),
		Must(api.ListChanges.Call(ctx, in, api.ChangesParams{After: new(int64(0))})),
		Must(api.ListNodes.Call(ctx, in, api.ListNodesParams{Depth: 5})),
		Must(api.Search.Call(ctx, in, api.SearchParams{Query: "about"})),
		Must(api.GatherContext.Call(ctx, in, api.GatherParams{Paths: []knowledge.Path{"/a/b/c.ts"}, Intent: "retries"})),
		Must(api.ListRefreshes.Call(ctx, in, api.ListRefreshesParams{})),
		Must(api.ListRefreshes.Call(ctx, in, api.ListRefreshesParams{Statuses: closed})),
	}
}
