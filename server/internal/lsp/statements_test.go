package lsp

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

const twoClaims = "## Limits\n\n- A session lasts\n  30 days.\n- There are 5 tries.\n"

func repoWithClaims(t *testing.T) Folder {
	repo := NewRepo(t)
	repo.Write("AGENTS.md", twoClaims)
	repo.Write("src/limits.go", "days = 30\ntries = 5\nwait = 2\n")
	repo.Commit("Add")
	return repo
}

func (e *editor) verifyOutside(given api.GivenVerdict) string {
	given.Verdict = "true"
	verified := Must(e.outside.Verify(e.t.Context(), api.VerifyParams{Verdicts: []api.GivenVerdict{given}}))
	Equal(e.t, verified.Refused, 0)
	return verified.Results[0].ID
}

func (e *editor) hover(address uri.URI, text string, line int) (markdown, reply string) {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": address, "languageId": "markdown", "version": 1, "text": text}})
	position := object{"line": line, "character": 4}
	reply = e.request("textDocument/hover", object{"textDocument": object{"uri": address}, "position": position})
	var answer struct {
		Result struct{ Contents struct{ Value string } }
	}
	OK(e.t, json.Unmarshal([]byte(reply), &answer))
	Contains(e.t, reply, `"result"`)
	return answer.Result.Contents.Value, reply
}

func TestAHoverFollowsAStatementInUnsavedText(t *testing.T) {
	e := openEditor(t, repoWithClaims(t))
	e.verifyOutside(api.GivenVerdict{File: "AGENTS.md", Line: 3, Cites: []string{"src/limits.go:1-2", "src/"}})
	address := uri.File(e.repo.Path("AGENTS.md"))
	typed := strings.ReplaceAll("New.\n\n"+twoClaims, "\n", "\r\n")
	shown, reply := e.hover(address, typed, 5)
	Contains(t, shown, "**Verified**", `- [src\/limits\.go\:1\-2](file://`, "/src/limits.go#L1-L2)\n- src\\/")
	Contains(t, reply, `"end":{"line":5,"character":10}`)
	for text, line := range map[string]int{typed: 2, twoClaims: 4, strings.Replace(twoClaims, "30", "31", 1): 3} {
		shown, _ = e.hover(address, text, line)
		Equal(t, shown, "")
	}

	OK(t, os.Remove(e.repo.Path("src/limits.go")))
	shown, _ = e.hover(address, twoClaims, 2)
	Contains(t, shown, "Is it still true?**\n\n- src\\/limits\\.go\\:1\\-2\n")
}

func TestAHoverInAnEntryShowsAPathAsText(t *testing.T) {
	repo := repoWithClaims(t)
	repo.Write("a](b) [c#.go", "tries = 5\n")
	e := openEditor(t, repo)
	id := e.addOutside("Tries", "Five tries.")
	all := Must(e.outside.FindStatements(t.Context(), app.FindStatementsParams{})).Statements
	Equal(t, all[2].EntryTitle, "Tries")
	e.verifyOutside(api.GivenVerdict{ID: all[2].ID, Cites: []string{"a](b) [c#.go:1"}})
	shown, _ := e.hover(e.tabOf(id), "---\ntitle: Tries\n---\n\nFive tries.", 4)
	Contains(t, shown, `- [a\]\(b\) \[c\#\.go\:1](file://`, "/a%5D%28b%29%20%5Bc%23.go#L1)")
}

func TestMoreCitationsJoinThoseThatStillHold(t *testing.T) {
	e := openEditor(t, repoWithClaims(t))
	id := e.verifyOutside(api.GivenVerdict{File: "AGENTS.md", Line: 3, Cites: []string{"src/limits.go:1", "src/limits.go:2"}})
	e.verifyOutside(api.GivenVerdict{File: "AGENTS.md", Line: 5, Cites: []string{"src/limits.go:3"}})
	e.repo.Write("src/limits.go", "\ndays = 30\ntries = 6\nwait = 2\n")
	count := func(params object) int { return strings.Count(e.request("freshet/findStatements", params), `"state"`) }
	Equal(t, count(object{"only_changed": true}), 1)
	Equal(t, count(object{"citing": e.repo.Path("src/limits.go")}), 2)
	Equal(t, count(object{"citing": e.repo.Path("AGENTS.md")}), 0)

	add := func(cites ...string) string {
		return e.request("freshet/addCitations", object{"id": id, "cites": cites})
	}
	Contains(t, add(), "at least one citation")
	Contains(t, add("AGENTS.md:3"), "no evidence")
	Contains(t, add("src/limits.go:4"), `"state":"verified"`, `"cites":["src/limits.go:2","src/limits.go:4"]`)
	Equal(t, count(object{"only_changed": true}), 0)
}

func TestAVerdictByAnyProcessIsAnnounced(t *testing.T) {
	e := openVSCode(t, repoWithClaims(t))
	e.await(e.notifications, FilesNotification)
	e.verifyOutside(api.GivenVerdict{File: "AGENTS.md", Line: 3, Cites: []string{"src/limits.go:1"}})
	e.await(e.notifications, FilesNotification)
}
