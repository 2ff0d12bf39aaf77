package lsp

import (
	"encoding/json"
	"testing"

	"go.lsp.dev/uri"

	"freshet/server/internal/check"
	. "freshet/server/internal/testkit"
)

// resultOf makes a request that must succeed.
func resultOf[R any](e *editor, method string, params any) R {
	e.t.Helper()
	answer := e.request(method, params)
	Contains(e.t, answer, `"result":`)
	var reply struct{ Result R }
	OK(e.t, json.Unmarshal([]byte(answer), &reply))
	return reply.Result
}

func (e *editor) fixAll() AppliedFixes {
	preview := resultOf[FixPreview](e, "freshet/previewFixes", nil)
	return resultOf[AppliedFixes](e, "freshet/applyFixes", object{"reviewed": preview.Token})
}

func (e *editor) firstFinding() object {
	return object{"id": resultOf[check.Checked](e, "freshet/check", nil).Findings[0].ID}
}

func TestUndoingFixesRestoresFilesEntriesAndTasks(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	e.repo.Commit("Move")
	Contains(t, e.request("freshet/flagFinding", e.firstFinding()), `"status":"pending"`)
	entry := object{"id": e.addOutside("Title", "See `src/a.ts`.")}

	applied := e.fixAll()
	Contains(t, e.repo.Read("AGENTS.md"), "`src/b.ts` calls")
	Contains(t, e.request("freshet/getEntry", entry), "See `src/b.ts`.")
	Contains(t, e.request("freshet/listRefreshes", nil), `"total":0`)

	resultOf[object](e, "freshet/undoFixes", applied)
	Equal(t, e.repo.Read("AGENTS.md"), agents)
	Contains(t, e.request("freshet/getEntry", entry), "See `src/a.ts`.")
	Contains(t, e.request("freshet/listRefreshes", nil), `"total":1`)
}

func TestFixesAndTheirUndoAreRefusedWholeAfterAnotherEdit(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	e.repo.Commit("Move")
	entry := object{"id": e.addOutside("Title", "See `src/a.ts`.")}
	preview := resultOf[FixPreview](e, "freshet/previewFixes", nil)
	e.repo.Write("AGENTS.md", agents+"More.\n")
	Contains(t, e.request("freshet/applyFixes", object{"reviewed": preview.Token}), `"conflict"`)
	Contains(t, e.request("freshet/getEntry", entry), `"version":1`)

	applied := e.fixAll()
	e.repo.Write("AGENTS.md", "Mine.\n")
	Contains(t, e.request("freshet/undoFixes", applied), `"conflict"`)
	Contains(t, e.request("freshet/getEntry", entry), `"version":2`)
	Equal(t, e.repo.Read("AGENTS.md"), "Mine.\n")
}

func TestThePreviewStartsFromAnUnsavedTabAndLeavesEntriesUntilTheMerge(t *testing.T) {
	e := openVSCode(t, movedRepo(t))
	e.addOutside("Title", "See `src/a.ts`.")
	e.open(uri.File(e.repo.Path("AGENTS.md")), "Typed.\n\n"+agents)
	preview := resultOf[FixPreview](e, "freshet/previewFixes", nil)
	Equal(t, len(preview.Texts), 1)
	Contains(t, preview.Texts[0].After, "Typed.", "`src/b.ts` calls")
	Equal(t, preview.Waiting, 1)
}

func TestADismissedFindingIsGone(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	finding := e.firstFinding()
	dismissal := resultOf[object](e, "freshet/dismissFinding", finding)
	Contains(t, e.repo.Read(".freshet/dismissed.jsonl"), `"ref":"src/a.ts"`)
	Contains(t, e.request("freshet/flagFinding", finding), "no longer there")
	resultOf[object](e, "freshet/undoDismissal", dismissal)
	Equal(t, e.firstFinding(), finding)
}

func TestEachLineThatNamesAFileIsListedOnce(t *testing.T) {
	e := openEditor(t, movedRepo(t))
	e.repo.Write("web/kept.ts", "another\n")
	e.repo.Write("web/AGENTS.md", "## Web\n\nOurs is `kept.ts`.\nSee [theirs](../src/kept.ts).\n`src/kept.ts` is `src/kept.ts`.\n")
	id := e.addOutside("Title", "First.\nSee `src/kept.ts`.")
	Equal(t, resultOf[Mentions](e, "freshet/findMentions", object{"file": e.repo.Path("src/kept.ts")}).Mentions, []Mention{
		{File: "AGENTS.md", Title: "Auth", Line: 3, Text: "😀 `src/a.ts` calls `src/kept.ts`."},
		{File: "web/AGENTS.md", Title: "Web", Line: 4, Text: "See [theirs](../src/kept.ts)."},
		{File: "web/AGENTS.md", Title: "Web", Line: 5, Text: "`src/kept.ts` is `src/kept.ts`."},
		{EntryID: id, Title: "Title", Line: 2, Text: "See `src/kept.ts`."},
	})
}
