package lsp

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	. "freshet/server/internal/testkit"
)

func TestMessagesOutOfTheirTurnAreRefused(t *testing.T) {
	e := startServer(t, NewRepo(t))
	Contains(t, e.request("freshet/listEntries", nil), "-32002")
	Contains(t, e.request("shutdown", nil), "-32002")
	e.notify("initialized", object{})
	e.initialize(object{}, nil)
	Contains(t, e.request("initialize", object{"capabilities": object{}}), "-32600")
	Contains(t, e.request("freshet/listEntries", nil), `"entries":[]`)
	Contains(t, e.request("shutdown", nil), `"result":null`)
	Contains(t, e.request("freshet/listEntries", nil), "-32600")
	Contains(t, e.request("shutdown", nil), "-32600")
	e.notify("exit", nil)
	OK(t, <-e.exited)
}

func TestAnExitWithNoShutdownIsAFailure(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	e.notify("exit", nil)
	Equal(t, <-e.exited, ErrNoShutdown)
}

func TestAnOversizeFrameIsRefusedBeforeItsEndAndSkipped(t *testing.T) {
	for start, id := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"freshet/search","params":"` + strings.Repeat("x", bufferBytes): `"id":7`,
		`{"id":"a","params":"` + strings.Repeat("x", bufferBytes):                                         `"id":"a"`,
		`{`: `"id":null`,
	} {
		e := openEditor(t, NewRepo(t))
		Must(fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", MaxFrameBytes+1, start))
		Contains(t, e.await(e.replies, ""), id, "too_large", fmt.Sprint("the limit is ", MaxFrameBytes))
		Must(io.WriteString(e.in, strings.Repeat("x", MaxFrameBytes+1-len(start))))
		Contains(t, e.request("freshet/listEntries", nil), `"entries":[]`)
	}
}

func TestAHeaderWithNoEndStopsTheServer(t *testing.T) {
	e := openEditor(t, NewRepo(t))
	Must(io.WriteString(e.in, strings.Repeat("x", bufferBytes)))
	Contains(t, (<-e.exited).Error(), "header has more than")
}

func (e *editor) actionsInAgents(only ...string) string {
	cursor := object{"line": 2, "character": 6}
	return e.request("textDocument/codeAction", object{
		"textDocument": object{"uri": uri.File(e.repo.Path("AGENTS.md"))}, "range": object{"start": cursor, "end": cursor},
		"context": object{"diagnostics": []any{}, "only": append([]string{}, only...)},
	})
}

func TestCodeActionsAreOfTheKindsThatWereAskedFor(t *testing.T) {
	literals := object{"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{}}}}
	e := openEditorWith(t, movedRepo(t), object{"textDocument": object{"codeAction": literals}}, nil)
	e.open(uri.File(e.repo.Path("AGENTS.md")), agents)
	Contains(t, e.actionsInAgents("source.organizeImports", "quickfix.other"), `"result":[]`)
	actions := e.actionsInAgents("refactor", "quickfix")
	Contains(t, actions, `"newText":"src/b.ts"`)
	Equal(t, strings.Contains(actions, "isPreferred"), false)
}

func TestAnEditorWithoutActionLiteralsGetsCommands(t *testing.T) {
	e := openEditorWith(t, movedRepo(t), object{"textDocument": object{}, "workspace": object{"applyEdit": true}}, nil)
	e.open(uri.File(e.repo.Path("AGENTS.md")), agents)
	commands := e.actionsInAgents()
	Equal(t, strings.Contains(commands, `"kind"`), false)
	Contains(t, commands, `"command":"`+fixFindingCommand, `"command":"`+dismissFindingCommand)

	ref := findingRef{URI: uri.File(e.repo.Path("AGENTS.md")).String(), Finding: e.firstFinding()["id"].(string)}
	e.call("workspace/executeCommand", object{"command": fixFindingCommand, "arguments": []any{ref}})
	Contains(t, e.answer("workspace/applyEdit", `{"applied":true}`), `"changes"`, "`src/b.ts` calls")
	Contains(t, e.await(e.replies, ""), `"result":null`)
}
