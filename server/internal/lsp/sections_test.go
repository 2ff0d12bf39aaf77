package lsp

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

const twoSections = "## One\n\nThe first.\n\n## Two\n\nThe second.\n"

// openVSCode has the capabilities and options of the extension.
func openVSCode(t *testing.T, repo Folder) *editor {
	dynamic := object{"dynamicRegistration": true}
	capabilities := object{
		"workspace":    object{"applyEdit": true, "workspaceEdit": object{"documentChanges": true}},
		"textDocument": object{"synchronization": dynamic, "codeLens": dynamic},
	}
	return openEditorWith(t, repo, capabilities, object{"watch_files": true})
}

// answer waits for a request from the server, answers it, and returns it.
func (e *editor) answer(method, result string) string {
	message := e.await(e.notifications, method)
	var request struct{ ID json.RawMessage }
	OK(e.t, json.Unmarshal([]byte(message), &request))
	e.send(`{"jsonrpc":"2.0","id":` + string(request.ID) + `,"result":` + result + `}`)
	return message
}

func (e *editor) sectionIDs() (ids []string) {
	for _, section := range Must(api.ListEntries.Call(e.t.Context(), e.outside, api.ListEntriesParams{})).Sections {
		ids = append(ids, section.ID)
	}
	return ids
}

func TestChangesToInstructionFilesAreAnnounced(t *testing.T) {
	changes := map[string]func(*editor){
		"an edit":   func(e *editor) { e.repo.Write("AGENTS.md", "## Other\n\nText.\n") },
		"a removal": func(e *editor) { OK(e.t, os.Remove(e.repo.Path("AGENTS.md"))) },
		"a branch":  func(e *editor) { e.repo.Git("switch", "--create", "other") },
		"a new file": func(e *editor) {
			e.repo.Write("web/CLAUDE.md", twoSections)
			e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri.File(e.repo.Path("web")), "type": 1}}})
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			repo := NewRepo(t)
			repo.Write("AGENTS.md", twoSections)
			repo.Commit("Add")
			e := openVSCode(t, repo)
			e.await(e.notifications, FilesNotification)
			change(e)
			Contains(t, e.await(e.notifications, FilesNotification), string(wire.Marshal(repo.Dir)))
			Equal(t, Must(e.outside.WorkspaceID(t.Context())), "")
		})
	}
}

func TestTheViewsOfALargeCheckoutFollowItsFiles(t *testing.T) {
	repo := NewRepo(t)
	for i := range instructions.LargeCheckout {
		repo.Write("src/"+strconv.Itoa(i)+".ts", "")
	}
	repo.Write("api/AGENTS.md", "## Before\n\nText.\n")
	e := openVSCode(t, repo)
	listed := func() string { return e.request("freshet/listEntries", object{"folder": repo.Dir}) }
	e.await(e.notifications, FilesNotification)

	repo.Write("web/CLAUDE.md", "## Added\n\nText.\n")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri.File(repo.Path("web")), "type": 1}}})
	e.await(e.notifications, FilesNotification)
	Contains(t, listed(), "Before", "Added")

	// Only names are kept, so these need no word from the editor.
	repo.Write("api/AGENTS.md", "## After\n\nText.\n")
	OK(t, os.Remove(repo.Path("web/CLAUDE.md")))
	Contains(t, listed(), "After")
	Equal(t, strings.Contains(listed(), "Added"), false)
}

func TestTheEditorIsAskedOnceForEachImportedDocument(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("CLAUDE.md", "@AGENTS.md\n@docs/first.md\n")
	for _, name := range []string{"AGENTS.md", "docs/first.md", "docs/second.txt"} {
		repo.Write(name, twoSections)
	}
	e := openVSCode(t, repo)
	asked := e.answer("client/registerCapability", "null")
	Contains(t, asked, `"pattern":"first.md"`, uri.File(repo.Path("docs")).String(), "textDocument/didOpen", "textDocument/codeLens")
	Equal(t, strings.Contains(asked, "AGENTS.md"), false)
	Equal(t, strings.Contains(asked, "textDocument/documentLink"), false)

	repo.Write("CLAUDE.md", "@docs/first.md\n@docs/second.txt\n")
	asked = e.answer("client/registerCapability", "null")
	Contains(t, asked, `"pattern":"second.txt"`)
	Equal(t, strings.Contains(asked, "first.md"), false)
}

func TestAnOutlineHasTheSavedSectionsAtTheLinesOfTheTab(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("AGENTS.md", twoSections)
	e := openVSCode(t, repo)
	params := object{"file": repo.Path("AGENTS.md")}
	Contains(t, e.request("freshet/outlineTab", params), `"sections":[]`)

	e.open(uri.File(repo.Path("AGENTS.md")), "## Unsaved\n\nText.\n\n"+twoSections)
	outline := e.request("freshet/outlineTab", params)
	Contains(t, outline, e.sectionIDs()...)
	Contains(t, outline, `"line":5,"end_line":7`, `"line":9,"end_line":11`)
	Equal(t, strings.Count(outline, `"id":"i`), 2)
}

func TestAnEditOfAnOpenFileNamesTheVersionOfItsTab(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("AGENTS.md", twoSections)
	e := openVSCode(t, repo)
	e.open(uri.File(repo.Path("AGENTS.md")), twoSections)
	deletion := object{"ids": e.sectionIDs()[:1]}

	e.call("freshet/deleteEntries", deletion)
	Contains(t, e.answer("workspace/applyEdit", `{"applied":false}`), "documentChanges", `"version":1`)
	Contains(t, e.await(e.replies, ""), `"code":"conflict"`)

	e.call("freshet/deleteEntries", deletion)
	e.answer("workspace/applyEdit", `{"applied":true}`)
	Contains(t, e.answer(SaveRequest, "null"), `"text":"## Two\n\nThe second.\n"`)
	Contains(t, e.await(e.replies, ""), `"archived":true`)
	Equal(t, repo.Read("AGENTS.md"), twoSections)
}
