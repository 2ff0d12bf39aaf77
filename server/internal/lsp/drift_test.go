package lsp

import (
	"encoding/json"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	. "freshet/server/internal/testkit"
)

const agents = "## Auth\n\n😀 `src/a.ts` calls `src/kept.ts`.\n"

func movedRepo(t *testing.T) Folder {
	repo := NewRepo(t)
	repo.Write("src/a.ts", "export const a = 1;\n")
	repo.Write("src/kept.ts", "kept\n")
	repo.Write("AGENTS.md", agents)
	repo.Commit("Add")
	repo.Git("mv", "src/a.ts", "src/b.ts")
	return repo
}

func (e *editor) open(address uri.URI, text string) string {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": address, "languageId": "markdown", "version": 1, "text": text}})
	return e.await(e.notifications, "publishDiagnostics")
}

func (e *editor) run(actions, title string) {
	var reply struct {
		Result []struct {
			Title   string
			Command object
		}
	}
	OK(e.t, json.Unmarshal([]byte(actions), &reply))
	for _, action := range reply.Result {
		if strings.HasPrefix(action.Title, title) {
			Contains(e.t, e.request("workspace/executeCommand", action.Command), `"result":`)
			return
		}
	}
	e.t.Fatalf("no action %q in %s", title, actions)
}

func TestAnInstructionFileHasDiagnosticsLinksAndQuickFixes(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	address := uri.File(e.repo.Path("AGENTS.md"))
	document, place := object{"uri": address}, `"range":{"start":{"line":2,"character":4},"end":{"line":2,"character":12}}`
	Contains(t, e.open(address, agents), place, "src/a.ts moved to src/b.ts")
	links := e.request("textDocument/documentLink", object{"textDocument": document})
	Equal(t, strings.Count(links, "target"), 1)
	Contains(t, links, "src/kept.ts")

	cursor := object{"line": 2, "character": 6}
	actions := e.request("textDocument/codeAction", object{
		"textDocument": document, "range": object{"start": cursor, "end": cursor}, "context": object{"diagnostics": []any{}},
	})
	Contains(t, actions, place+`,"newText":"src/b.ts"`, "not on main yet")
	e.run(actions, "Flag")
	Contains(t, e.request("textDocument/codeLens", object{"textDocument": document}), `"line":0`, "⚠ src/a.ts moved")
	e.run(actions, "Still true")
	e.await(e.notifications, `"diagnostics":[]`)
	Contains(t, e.repo.Read(".freshet/dismissed.jsonl"), `"ref":"src/a.ts"`)
}

func TestAnEntrysDiagnosticsArePastItsFrontMatter(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	published := e.open(e.tabOf(e.addOutside("Title", "Text")),
		"---\ntitle: Title\nnode_path: /src/a.ts\nactivation: never\n---\n\nSee `src/a.ts`.")
	Contains(t, published, `"start":{"line":6,"character":5}`, `"start":{"line":2,"character":11}`, "scope_empty",
		`"start":{"line":3,"character":0}`, "not a valid activation")
}
