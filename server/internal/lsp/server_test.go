package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/textproto"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type object = map[string]any

// editor speaks to a real server in bytes. outside is a second opening of the same store, as another process has.
type editor struct {
	t             *testing.T
	repo          Folder
	outside       *app.Session
	in            io.Writer
	replies       chan string
	notifications chan string
	exited        chan error
}

func openEditor(t *testing.T, repo Folder) *editor {
	return openEditorWith(t, repo, object{}, nil)
}

func openEditorWith(t *testing.T, repo Folder, capabilities, options object) *editor {
	e := startServer(t, repo)
	e.initialize(capabilities, options)
	return e
}

func startServer(t *testing.T, repo Folder) *editor {
	dir := t.TempDir()
	bug := Method{Params: reflect.TypeFor[struct{}](), run: func(context.Context, *app.Session, any) (any, error) { panic("boom") }}
	server := &Server{Home: home.New(dir, time.Now), Log: slog.New(slog.DiscardHandler), methods: map[string]Method{"freshet/bug": bug}}
	// An answer waits for its check, so that it is the same on a slow machine.
	server.checkTimeout = time.Hour
	otherHome := home.New(dir, time.Now)
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	e := &editor{
		t: t, repo: repo, outside: Must(app.Open(t.Context(), otherHome, repo.Dir, workspace.Options{})), in: in,
		replies: make(chan string, 100), notifications: make(chan string, 1000), exited: make(chan error, 1),
	}
	e.outside.CheckTimeout = time.Hour
	go func() {
		e.exited <- server.Serve(context.Background(), serverIn, serverOut)
		close(e.exited)
	}()
	go e.receive(bufio.NewReader(out))
	t.Cleanup(func() {
		OK(t, in.Close())
		OK(t, <-e.exited)
		OK(t, errors.Join(server.Home.Close(), otherHome.Close(), out.Close()))
	})
	return e
}

func (e *editor) initialize(capabilities, options object) {
	folders := []object{{"uri": uri.File(e.repo.Dir), "name": "repo"}}
	Contains(e.t, e.request("initialize", object{
		"processId": nil, "rootUri": nil, "capabilities": capabilities, "initializationOptions": options, "workspaceFolders": folders,
	}), "codeLensProvider")
	e.notify("initialized", object{})
	e.request("freshet/describeFolder", nil)
}

func (e *editor) receive(out *bufio.Reader) {
	for {
		header, err := textproto.NewReader(out).ReadMIMEHeader()
		if err != nil {
			return
		}
		body := make([]byte, Must(strconv.Atoi(header.Get("Content-Length"))))
		if _, err := io.ReadFull(out, body); err != nil {
			return
		}
		var message struct{ Method string }
		if _ = json.Unmarshal(body, &message); message.Method == "" {
			e.replies <- string(body)
		} else {
			e.notifications <- string(body)
		}
	}
}

func (e *editor) send(body string) {
	Must(fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (e *editor) notify(method string, params any) {
	e.send(string(wire.Marshal(object{"jsonrpc": "2.0", "method": method, "params": params})))
}

// call does not wait for the reply.
func (e *editor) call(method string, params any) {
	e.send(string(wire.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
}

func (e *editor) request(method string, params any) string {
	e.t.Helper()
	e.call(method, params)
	return e.await(e.replies, "")
}

// await returns the next message that has a phrase. It gives up only so as to name the phrase before the whole run times out.
func (e *editor) await(messages chan string, phrase string) string {
	e.t.Helper()
	for timeout := time.After(5 * time.Minute); ; {
		select {
		case message := <-messages:
			if strings.Contains(message, phrase) {
				return message
			}
		case <-timeout:
			e.t.Fatalf("no message came with %q", phrase)
		}
	}
}

func (e *editor) addOutside(title, content string) string {
	fields := knowledge.Fields{Kind: knowledge.Memory, Title: title, Content: content}
	return Must(api.CreateEntry.Call(e.t.Context(), e.outside, api.CreateParams{Fields: fields})).ID
}

func (e *editor) tabOf(id string) uri.URI {
	return Must(uri.From(uri.Components{
		Scheme: "freshet", Path: "/" + id + "/Title.md", Query: url.Values{"folder": {e.repo.Dir}}.Encode(),
	}))
}

func TestAChangeByAnyProcessIsAnnounced(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	id := e.addOutside("First", "Text")
	Contains(t, e.await(e.notifications, ChangedNotification), `"action":"create"`, id, `"incomplete":false`)
	e.request("freshet/deleteEntries", object{"ids": []string{id}})
	deletion := e.await(e.notifications, ChangedNotification)
	Contains(t, deletion, `"action":"delete"`)
	Equal(t, strings.Contains(deletion, `"create"`), false)

	Must(e.outside.Workspace.Init(t.Context(), workspace.InitParams{New: true}))
	Contains(t, e.await(e.notifications, ChangedNotification), `"incomplete":true`)
}

func TestAFlaggedEntryHasCodeLenses(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	id := e.addOutside("Title", "Text")
	lenses := func() string {
		return e.request("textDocument/codeLens", object{"textDocument": object{"uri": e.tabOf(id)}})
	}
	Contains(t, lenses(), `"result":[]`)
	task := Must(api.RequestRefresh.Call(t.Context(), e.outside, api.FlagParams{SubjectID: id, Reason: "It\nmoved $(trash)"}))
	Contains(t, lenses(), "⚠ It moved $\u200b(trash)", "Repair with assistant", "Mark applied", "Reject", task.ID)
	Must(api.ClaimRefresh.Call(t.Context(), e.outside, api.ClaimParams{RefreshID: task.ID, ClaimedBy: "Helper"}))
	Contains(t, lenses(), "Being repaired by Helper", "Take over")
	Equal(t, strings.Count(lenses(), `"claimed_by":"Helper"`), 1)
	e.request("freshet/claimRefresh", object{"refresh_id": task.ID, "force": true})
	Contains(t, lenses(), "Release my claim")
	Equal(t, strings.Contains(lenses(), "Being repaired"), false)
}

func TestADocumentIsSavedOnlyFromItsCurrentVersion(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	id := e.addOutside("Title", "Text")
	Contains(t, e.request("freshet/readDocument", object{"id": id}), `"text":"---\ntitle: Title\nnode_path: /\n---\n\nText"`)
	save := func(text string, base int) string {
		return e.request("freshet/saveDocument", object{"id": id, "text": text, "expected_version": base})
	}
	Contains(t, save("---\ntitle: New\nnode_path: web\n---\n\nMore", 1), `"title":"New"`, `"node_path":"/web"`, `"content":"More"`,
		`"version":2`)
	Contains(t, save("Late", 1), `"code":"conflict"`)
	Contains(t, save("Blind", 0), `"code":"invalid_args"`)
	Contains(t, save("---\ntitle: New\nactivation: never\n---\nMore", 2), "line 3", "auto, on_request")
}

func TestTheEditorMakesAWorkspaceOnlyForItsOwnFolder(t *testing.T) {
	e := openEditor(t, NewFolder(t))
	entry := object{"kind": "memory", "title": "Title", "content": "Text", "folder": NewFolder(t).Dir}
	Contains(t, e.request("freshet/createEntry", entry), `"no_workspace"`)
	delete(entry, "folder")
	Contains(t, e.request("freshet/createEntry", entry), `"version":1`)
}

func TestTheServerOutlivesBadMessagesAndAPanic(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	e.notify("$/unknown", object{})
	e.notify("freshet/bug", object{})
	e.notify("textDocument/didOpen", object{"textDocument": 7})
	e.notify("$/cancelRequest", object{"id": true})
	Contains(t, e.request("freshet/missing", nil), "-32601")
	Contains(t, e.request("textDocument/codeLens", object{"textDocument": 7}), "-32602")
	Contains(t, e.request("freshet/getEntry", []int{1}), "-32602", "JSON object")
	Contains(t, e.request("freshet/getEntry", object{"id": 7}), "-32602", "id must be a string")
	Contains(t, e.request("freshet/getEntry", object{"entry": "x"}), "-32602", "valid names are: id, kind")
	Contains(t, e.request("freshet/getEntry", object{"id": "x"}), `"data":{"code":"not_found"`)
	Contains(t, e.request("freshet/createEntry", object{"kind": "rule", "title": "T", "content": strings.Repeat("x", 1<<20)}), "too_large")
	Contains(t, e.request("freshet/bug", nil), "-32603", "boom")
	e.send(`{"jsonrpc":`)
	Contains(t, e.await(e.replies, ""), "-32700")
	Contains(t, e.request("freshet/listEntries", nil), `"entries":[]`)
	Equal(t, Must(e.outside.WorkspaceID(t.Context())), "")

	e.request("shutdown", nil)
	e.notify("exit", nil)
	OK(t, <-e.exited)
}

// A quick handler can return before the goroutine that watches its pooled context has started.
func TestQuickRequestsDoNotOutliveTheirContext(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	for range 2000 {
		Contains(t, e.request("textDocument/definition", object{}), "-32601")
	}
}
