package lsp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

const (
	chooseUpdate = `{"title":"` + updateAction + `"}`
	chooseWait   = `{"title":"` + waitAction + `"}`
)

func shopRepo(t *testing.T) Folder {
	repo := NewRepo(t)
	for _, name := range []string{"src/a.ts", "src/kept.ts", "src/pay/card.ts", "web/kept.ts", "docs/guide.md"} {
		repo.Write(name, "This is "+name+"\n")
	}
	repo.Commit("Add")
	return repo
}

// renaming takes old and new names in turn.
func (e *editor) renaming(names ...string) object {
	var files []object
	for pair := range slices.Chunk(names, 2) {
		files = append(files, object{"oldUri": uri.File(e.repo.Path(pair[0])), "newUri": uri.File(e.repo.Path(pair[1]))})
	}
	return object{"files": files}
}

func (e *editor) rename(names ...string) {
	for pair := range slices.Chunk(names, 2) {
		OK(e.t, os.MkdirAll(filepath.Dir(e.repo.Path(pair[1])), 0o700))
		OK(e.t, os.Rename(e.repo.Path(pair[0]), e.repo.Path(pair[1])))
	}
	e.notify("workspace/didRenameFiles", e.renaming(names...))
}

// awaitText waits for a file to read so, since an update follows its answer in the background.
func (e *editor) awaitText(file, want string) {
	e.t.Helper()
	for deadline := time.Now().Add(time.Minute); e.repo.Read(file) != want && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	Equal(e.t, e.repo.Read(file), want)
}

func (e *editor) entry(id string) knowledge.Entry {
	return Must(api.GetEntry.Call(e.t.Context(), e.outside.Workspace, api.GetEntryParams{ID: id})).Entry
}

func TestARenameRewritesEveryKindOfMention(t *testing.T) {
	cases := []struct{ name, file, from, to, before, after string }{
		{"a heading, prose and a link", "AGENTS.md", "src/a.ts", "lib/b.ts",
			"## src/a.ts\n\n😀 See src/a.ts, [a.ts](./src/a.ts#L1) and `src/a.tsx`.\r\n",
			"## lib/b.ts\n\n😀 See lib/b.ts, [lib/b.ts](./lib/b.ts#L1) and `src/a.tsx`.\r\n"},
		{"the end of a path", "AGENTS.md", "src/pay/card.ts", "src/pay/visa.ts", "`card.ts`, `pay/card.ts`", "`visa.ts`, `pay/visa.ts`"},
		{"a name that is still true", "AGENTS.md", "src/a.ts", "lib/a.ts", "`a.ts`", "`a.ts`"},
		{"a name that two files have", "AGENTS.md", "src/kept.ts", "src/new.ts", "`kept.ts`", "`kept.ts`"},
		{"a folder", "AGENTS.md", "src/pay", "src/till",
			"`src/pay/`, `src/pay/card.ts`, `src/pay/**/*.ts`, `src/payroll/x.ts`",
			"`src/till/`, `src/till/card.ts`, `src/till/**/*.ts`, `src/payroll/x.ts`"},
		{"a drawn tree", "AGENTS.md", "src/pay", "src/till",
			"```\nsrc/\n├── pay/\n│   └── card.ts\n└── a.ts\n```\n", "```\nsrc/\n├── till/\n│   └── card.ts\n└── a.ts\n```\n"},
		{"a rule's globs", ".cursor/rules/pay.mdc", "src/pay", "src/till",
			"---\nglobs: src/pay/**, web/*.ts\n---\nPay.\n", "---\nglobs: src/till/**, web/*.ts\n---\nPay.\n"},
		{"a file that moves with its folder", "src/pay/AGENTS.md", "src/pay", "lib/deep/pay",
			"`card.ts`, [it](card.ts), [a](../a.ts), `src/pay/card.ts`",
			"`card.ts`, [it](card.ts), [a](../../../src/a.ts), `lib/deep/pay/card.ts`"},
		{"a linked document", "docs/guide.md", "src/a.ts", "lib/b.ts", "See [it](../src/a.ts).", "See [it](../lib/b.ts)."},
		{"a file that moves alone", "CLAUDE.md", "CLAUDE.md", "web/CLAUDE.md",
			"@docs/guide.md\n\n[a](src/a.ts), `src/a.ts`", "@../docs/guide.md\n\n[a](../src/a.ts), `src/a.ts`"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			repo := shopRepo(t)
			repo.Write(c.file, c.before)
			repo.Write("web/AGENTS.md", "Read [the guide](../docs/guide.md), and `"+c.from+"`.\n")
			e := openVSCode(t, repo)
			e.rename(c.from, c.to)
			e.answer("showMessageRequest", chooseUpdate)
			e.awaitText(strings.Replace(c.file, c.from, c.to, 1), c.after)
			e.rename(c.to, c.from)
			e.awaitText(c.file, c.before)
		})
	}
}

func TestARenameOfManyFilesLeavesNoneOut(t *testing.T) {
	repo := shopRepo(t)
	var names []string
	var text string
	for i := range 150 {
		old := fmt.Sprintf("old/%d.ts", i)
		repo.Write(old, old)
		names = append(names, old, fmt.Sprintf("new/%d.ts", i))
		text += "`" + old + "`\n"
	}
	repo.Write("AGENTS.md", text)
	e := openVSCode(t, repo)
	id := e.addOutside("Title", text)
	e.rename(names...)
	e.answer("showMessageRequest", chooseUpdate)
	e.await(e.notifications, `"action":"edit"`)
	e.awaitText("AGENTS.md", strings.ReplaceAll(text, "old/", "new/"))
	Contains(t, e.entry(id).Content, "`new/0.ts`", "`new/149.ts`")
}

func TestWhatARenameCannotRewriteIsNamed(t *testing.T) {
	repo := shopRepo(t)
	repo.Write("AGENTS.md", "# Map\n\nSee `src/{a,kept}.ts`.\n")
	e := openVSCode(t, repo)
	e.rename("src/a.ts", "src/b.ts")
	Contains(t, e.await(e.notifications, "window/showMessage"), "does not fit in AGENTS.md:3")
}

func TestEntriesFollowARenameAndItsUndo(t *testing.T) {
	e := openVSCode(t, shopRepo(t))
	fields := knowledge.Fields{
		Kind: knowledge.Memory, Title: "About src/pay/card.ts", NodePath: "/src/pay", Globs: []string{"src/pay/*.ts"},
		RelatedPaths: []knowledge.Path{"/src/pay/card.ts", "/web"}, Content: "`card.ts` is `src/pay/card.ts`.",
	}
	id := Must(api.CreateEntry.Call(t.Context(), e.outside, api.CreateParams{Fields: fields})).ID
	before := e.entry(id).Fields
	e.rename("src/pay", "src/till")
	Contains(t, e.answer("showMessageRequest", chooseUpdate), "1 entry names the old path of pay", "main does not have")
	e.await(e.notifications, `"version":2`)
	Equal(t, string(Must(json.Marshal(e.entry(id).Fields))), strings.ReplaceAll(string(Must(json.Marshal(before))), "src/pay", "src/till"))

	e.rename("src/till", "src/pay")
	e.await(e.notifications, `"version":3`)
	Equal(t, e.entry(id).Fields, before)
}

func TestANameThatNoCommitHadIsStillReported(t *testing.T) {
	e := openVSCode(t, shopRepo(t))
	e.repo.Write("AGENTS.md", "See `src/a.ts`.\n")
	id := e.addOutside("Title", "See `src/a.ts`.")
	e.rename("src/a.ts", "src/b.ts")
	e.answer("showMessageRequest", chooseUpdate)
	e.awaitText("AGENTS.md", "See `src/b.ts`.\n")

	e.rename("src/b.ts", "src/c.ts")
	Contains(t, e.answer("showMessageRequest", "null"), "1 entry names the old path of b.ts")
	Equal(t, strings.Count(e.request("freshet/check", nil), "src/b.ts moved to src/c.ts."), 2)
	e.fixAll()
	Equal(t, e.repo.Read("AGENTS.md"), "See `src/c.ts`.\n")
	Equal(t, e.entry(id).Content, "See `src/c.ts`.")
}

func TestWaitingForTheMergeAsksAgainAfterIt(t *testing.T) {
	e := openVSCode(t, shopRepo(t))
	id := e.addOutside("Title", "See `src/a.ts`.")
	e.repo.Git("switch", "--create", "topic")
	e.rename("src/a.ts", "src/b.ts")
	e.repo.Commit("Rename")
	OK(t, e.outside.Pipeline.AwaitMerge(t.Context(), []knowledge.Path{"/src/a.ts"}))
	Equal(t, len(Must(e.outside.Pipeline.TakeMerged(t.Context()))), 0)
	e.answer("showMessageRequest", chooseWait)

	e.repo.Git("switch", "main")
	e.repo.Git("merge", "--squash", "topic")
	e.repo.Commit("Squash")
	Contains(t, e.answer("showMessageRequest", chooseUpdate), "The move has reached main.", `"actions":[`+chooseUpdate)
	e.await(e.notifications, `"action":"edit"`)
	Equal(t, e.entry(id).Content, "See `src/b.ts`.")
}

func TestFilesCanFollowARenameWhileEntriesWait(t *testing.T) {
	e := openEditorWith(t, shopRepo(t), object{"workspace": object{"applyEdit": true}}, nil)
	e.repo.Write("AGENTS.md", "See `src/a.ts`.\n")
	id := e.addOutside("Title", "See `src/a.ts`.")
	e.rename("src/a.ts", "src/b.ts")
	Contains(t, e.answer("showMessageRequest", `{"title":"`+filesAction+`"}`), "1 entry names the old path of a.ts, and so does AGENTS.md")
	e.awaitText("AGENTS.md", "See `src/b.ts`.\n")
	Equal(t, e.entry(id).Version, 1)
}

func TestALinkIsOneFindingWithOneFix(t *testing.T) {
	repo := shopRepo(t)
	repo.Write("AGENTS.md", "See [`src/a.ts`](./src/a.ts), then `src/a.ts`.\n")
	repo.Commit("Describe")
	repo.Git("mv", "src/a.ts", "src/b.ts")
	e := openEditor(t, repo)
	Equal(t, strings.Count(e.request("freshet/check", nil), `"path_moved"`), 2)
	e.fixAll()
	Equal(t, repo.Read("AGENTS.md"), "See [`src/b.ts`](./src/b.ts), then `src/b.ts`.\n")
}
