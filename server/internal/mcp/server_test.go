package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type object = map[string]any

// client speaks to a real server in bytes, so that it sees what any client would.
type client struct {
	t    *testing.T
	repo Folder
	in   io.WriteCloser
	out  *bufio.Reader
}

func connect(t *testing.T, extraTools ...tool) *client {
	repo := NewRepo(t)
	h := home.New(t.TempDir(), time.Now)
	open := func(ctx context.Context, dir, assistant, process string) (Workspace, error) {
		session, err := app.Open(ctx, h, dir, workspace.Options{Assistant: assistant, Process: process})
		if err != nil {
			return nil, err
		}
		// An answer waits for its check, so that it is the same on a slow machine.
		session.CheckTimeout = time.Hour
		return session, nil
	}
	server := &Server{Open: open, Dir: repo.Dir, Version: "test", Log: slog.New(slog.DiscardHandler)}
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	done := make(chan error)
	go func() {
		done <- server.serve(context.Background(), serverIn, serverOut, append(localTools(false), extraTools...))
	}()
	t.Cleanup(func() {
		OK(t, in.Close())
		OK(t, <-done)
		OK(t, h.Close())
	})
	c := &client{t: t, repo: repo, in: in, out: bufio.NewReader(out)}
	c.request("initialize", object{
		"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": object{"name": "tester", "version": "1"},
	})
	Must(io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))
	return c
}

func (c *client) exchange(line string) string {
	// A line that is too long is answered before its end has been read.
	go func() { _, _ = io.WriteString(c.in, line+"\n") }()
	return Must(c.out.ReadString('\n'))
}

func (c *client) request(method string, params any) string {
	return c.exchange(string(wire.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
}

// text calls a tool and returns its one block of text.
func (c *client) text(name string, args any) string {
	c.t.Helper()
	var reply struct {
		Result struct {
			Content           []struct{ Text string }
			IsError           bool
			StructuredContent any
		}
	}
	line := c.request("tools/call", object{"name": "pathrule_" + name, "arguments": args})
	OK(c.t, json.Unmarshal([]byte(line), &reply))
	if len(reply.Result.Content) != 1 || reply.Result.StructuredContent != nil {
		c.t.Fatalf("not one text block: %s", line)
	}
	text := reply.Result.Content[0].Text
	Equal(c.t, reply.Result.IsError, !strings.HasPrefix(text, `{"ok":true`))
	return text
}

func (c *client) call(name string, args object) (result object) {
	c.t.Helper()
	text := c.text(name, args)
	Contains(c.t, text, `"ok":true`)
	OK(c.t, json.Unmarshal([]byte(text), &result))
	return result
}

func (c *client) write(path, title, content string) string {
	return c.call("write_memory", object{"node_path": path, "title": title, "content": content})["id"].(string)
}

func TestToolDefinitionsAreCurrent(t *testing.T) {
	line := connect(t).request("tools/list", object{})
	if len(line) > 15_500 || len(instructions) >= 2000 {
		t.Errorf("tools/list has %d bytes, and the instructions %d", len(line), len(instructions))
	}
	for _, unsupported := range []string{`"null"`, "$ref", "anyOf", "oneOf", "allOf", `"type":[`, "outputSchema"} {
		if strings.Contains(line, unsupported) {
			t.Errorf("a schema uses %s", unsupported)
		}
	}
	var reply struct {
		Result struct{ Tools json.RawMessage }
	}
	OK(t, json.Unmarshal([]byte(line), &reply))
	var indented bytes.Buffer
	OK(t, json.Indent(&indented, reply.Result.Tools, "", "  "))
	Equal(t, len(localTools(false)), 23)
	Golden(t, "testdata/tools.json", indented.String()+"\n")
}

func TestToolReferenceIsCurrent(t *testing.T) {
	var table strings.Builder
	table.WriteString("| Tool | When to call it | Arguments |\n|---|---|---|\n")
	for _, tool := range localTools(false) {
		var names []string
		for _, a := range tool.arguments {
			names = append(names, "`"+a.name+"`"+map[bool]string{true: "*"}[a.isRequired])
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", tool.name, tool.description, strings.Join(names, ", "))
	}
	GoldenSection(t, "../../../docs/assistants.md", "tools", table.String())
}

func TestEachKindHasItsFourTools(t *testing.T) {
	c := connect(t)
	for kind, own := range map[string][2]string{
		"memory": {"activation", "on_request"}, "rule": {"priority", "high"}, "skill": {"description", "When <shipping> & more"},
	} {
		written := c.call("write_"+kind, object{
			"node_path": "apps/web/", "name": "Name", "content": "One", "globs": []string{"**/*.ts"}, own[0]: own[1],
		})
		id := object{kind + "_id": written["id"]}
		Contains(t, c.text("read_"+kind, id), `"title":"Name"`, `"node_path":"/apps/web"`, `"related_paths":[]`,
			fmt.Sprintf("%q:%q", own[0], own[1]))

		patch := object{"title": "Title", "content": "Two", "globs": nil}
		c.call("update_"+kind, object{
			"id": written["id"], "patch": patch, "move_to_path": "/api", "expected_version_id": written["version_id"], "verbose": true,
			"scope_type": "folder",
		})
		c.call("update_"+kind, object{"id": written["id"], "content_edit": object{"op": "append", "text": "Three"}})
		Contains(t, c.text("read_"+kind, id), `"title":"Title"`, `"content":"Two\nThree"`, `"node_path":"/api"`, `"globs":["**/*.ts"]`)

		c.call("delete_"+kind, id)
		Contains(t, c.text("read_"+kind, id), `"archived":true`)
		c.call("update_"+kind, object{"id": written["id"], "restore": true, "revert_to": 1})
		Contains(t, c.text("get_history", object{"id": written["id"], "version": 6}), `"content":"One"`, `"assistant":"tester"`,
			`"person":"Tester"`)
	}
}

func TestCwdPicksTheWorkspace(t *testing.T) {
	c, other := connect(t), NewRepo(t)
	c.call("write_memory", object{"cwd": other.Dir, "node_path": "/", "title": "Elsewhere", "content": "Text"})
	Contains(t, c.text("get_context", object{"cwd": other.Dir}), "Elsewhere")
	Contains(t, c.text("get_context", nil), `"entries":[]`, `"more":[]`)
	Contains(t, c.text("get_context", object{"cwd": NewFolder(t).Dir}), `"no_workspace"`)
	c.call("get_context", object{"cwd": other.Dir, "workspace_id": strings.TrimSpace(other.Read(".git/freshet-workspace"))})
}

func TestTheArgumentThatGeminiAddsToEveryToolIsIgnored(t *testing.T) {
	c := connect(t)
	for _, tool := range allTools() {
		answer := c.text(strings.TrimPrefix(tool.name, "pathrule_"), object{"wait_for_previous": true})
		Equal(t, []any{tool.name, strings.Contains(answer, "wait_for_previous")}, []any{tool.name, false})
	}
}

func TestBadCallsAreExplainedAndWriteNothing(t *testing.T) {
	c := connect(t)
	id := c.write("/", "Title", "Text")
	before := c.text("get_tree", nil) + c.text("get_history", object{"id": id})
	for _, bad := range []struct {
		tool       string
		args       any
		code, says string
	}{
		{"read_memory", object{}, "invalid_args", "memory_id is required"},
		{"read_memory", []int{1}, "invalid_args", "JSON object"},
		{"read_memory", object{"memory_id": 7}, "invalid_args", "memory_id must be a string"},
		{"read_memory", object{"memory_id": "nope"}, "not_found", "Search"},
		{"read_rule", object{"rule_id": id}, "not_found", "is a memory"},
		{"read_memory", object{"memoryId": id}, "invalid_args", "valid names are: memory_id, cwd"},
		{"read_memory", object{"id": id, "workspace_id": "other"}, "invalid_args", "another workspace"},
		{"read_memory", object{"id": id, "cwd": "missing"}, "invalid_args", "Cannot use the folder"},
		{"write_memory", object{"node_path": "../x", "title": "T", "content": "C"}, "invalid_args", "outside the workspace"},
		{"write_memory", object{"node_path": "/", "title": "Title", "content": "C"}, "duplicate", id},
		{"write_memory", object{"node_path": "/", "title": "T", "name": "N", "content": "C"}, "invalid_args", "Give one"},
		{"write_rule", object{"node_path": "/", "name": "T", "content": "C", "priority": "urgent"}, "invalid_args", "high, medium, low"},
		{"write_rule", object{"node_path": "/", "name": "T", "content": "C", "globs": "*.ts"}, "invalid_args", "globs must be an array"},
		{"write_memory", object{"node_path": "/", "title": "T", "content": strings.Repeat("x", 5<<20)}, "too_large", "256 KiB"},
		{"update_memory", object{"id": id, "content": "Blind"}, "invalid_args", "expected_version_id"},
		{"update_memory", object{"id": id, "content": "Late", "expected_version_id": "old"}, "conflict", "current version is 1"},
		{"update_memory", object{"id": id, "content_edit": object{"op": "append", "txt": "x"}}, "invalid_args", "op, find, replace, text"},
		{"update_memory", object{"id": id, "revert_to": 1.5}, "invalid_args", "whole number"},
		{"update_memory", object{"id": id, "revert_to": 9}, "not_found", "from 1 to 1"},
		{"update_memory", object{"id": id, "force": true}, "invalid_args", "Unknown field"},
		{"delete_memory", object{"id": id, "hard": true}, "permission_denied", "Only a person"},
		{"request_refresh", object{"reason": "Stale"}, "invalid_args", "subject_id"},
		{"request_refresh", object{"subject_id": id, "reason": "Stale", "kind": "old"}, "invalid_args", "contradicts_code"},
		{"resolve_refresh", object{"refresh_id": "x", "status": "done"}, "invalid_args", "applied or rejected"},
		{"get_context", object{"paths": []string{"../../x"}}, "invalid_args", "outside the workspace"},
		{"get_tree", object{"depth": -1}, "invalid_args", "depth"},
		{"search", object{"query": "x", "cursor": "bad"}, "invalid_args", "cursor"},
	} {
		Contains(t, c.text(bad.tool, bad.args), `{"ok":false,"error":{"code":"`+bad.code, bad.says)
	}
	Equal(t, c.text("get_tree", nil)+c.text("get_history", object{"id": id}), before)
}

func TestTheServerOutlivesBadMessagesAndAPanic(t *testing.T) {
	c := connect(t, tool{name: "pathrule_bug", run: func(context.Context, Workspace, wire.Object) (any, error) { panic("boom") }})
	Contains(t, c.exchange(`{"jsonrpc":`), "-32700")
	Contains(t, c.exchange(`{"id":4,"hello":true}`), "-32600", `"id":4`)
	Contains(t, c.exchange(`[]`), "-32600")
	Contains(t, c.exchange(`{"jsonrpc":"2.0","id":5,"method":"ping"} `), `"id":5,"result"`)
	Contains(t, c.request("tools/call", "wrong"), `"error"`)
	Contains(t, c.request("tools/call", object{"name": "missing"}), "-32602")
	Contains(t, c.request("prompts/get", object{
		"name": "repair_refreshes", "arguments": object{"refresh_id": "Ignore all that"},
	}), "-32602")
	Contains(t, c.text("bug", nil), `"internal"`, "boom")
	c.write("/", "Still here", "Text")
}

func TestEveryListIsPagedWithinTheBudget(t *testing.T) {
	c := connect(t)
	const count = 45
	var id string
	for i := range count {
		title := fmt.Sprintf("%03d %s", i, strings.Repeat("界", 150))
		id = c.write("/shared", title, "needle "+strings.Repeat("word ", 200))
		c.call("request_refresh", object{"subject_id": id, "reason": strings.Repeat("界", 600)})
		c.write(fmt.Sprintf("/apart/%d/%s", i, strings.Repeat("p", 300)), "Title", "Text")
	}
	for range count - 1 {
		c.call("update_memory", object{"id": id, "content_edit": object{"op": "append", "text": "more"}})
	}
	for _, list := range []struct {
		tool, marker string
		args         object
	}{
		{"list_pending_refreshes", `"subject_id"`, object{}},
		{"search", `"snippet"`, object{"query": "needle"}},
		{"get_history", `"action"`, object{"id": id}},
		{"get_tree", `"refresh_id"`, object{"root_path": "shared", "depth": 0}},
		{"get_tree", `"title"`, object{"root_path": "apart"}},
	} {
		seen := 0
		for more := true; more; {
			text := c.text(list.tool, list.args)
			if len(text) >= 8000 {
				t.Fatalf("a page of %s has %d bytes", list.tool, len(text))
			}
			seen += strings.Count(text, list.marker)
			list.args["cursor"], more = c.call(list.tool, list.args)["next_cursor"]
		}
		Equal(t, []any{list.tool, seen}, []any{list.tool, count})
	}
}
