package hook

import (
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAPromptNamesAFileInManyWays(t *testing.T) {
	repo := NewFolder(t)
	for _, file := range []string{"web/a.ts", "web/Makefile", "app/(shop)/[id]/@modal/page.tsx", "my docs/b.md"} {
		repo.Write(file, "")
	}
	for prompt, file := range map[string]string{
		"Fix web/a.ts:12": "web/a.ts", "Fix web/a.ts:12:5, please": "web/a.ts", "See @web/a.ts#L1-2.": "web/a.ts",
		"The form (web/a.ts) is slow": "web/a.ts", "It fails (at web/a.ts:3).": "web/a.ts", "See [this](web/a.ts#L3)": "web/a.ts",
		"Don't break `a.ts`, it's old": "web/a.ts", "In #file:web/a.ts": "web/a.ts", "**web/a.ts**: why?": "web/a.ts",
		"web/a.ts(3,4): error": "web/a.ts", "Makefile:7 is wrong": "web/Makefile", `Read "my docs/b.md"`: "my docs/b.md",
		"Open (app/(shop)/[id]/@modal/page.tsx:9)": "app/(shop)/[id]/@modal/page.tsx", "Add web/new.ts.": "web/new.ts",
	} {
		found := promptPaths(prompt, repo.Path("web"), repo.Dir)
		Equal(t, []any{prompt, found[:min(1, len(found))]}, []any{prompt, []string{repo.Path(file)}})
	}
	Equal(t, len(promptPaths("Use web and/or https://example.test/a.ts, e.g. at 12:30 @ home.", repo.Dir, repo.Dir)), 0)
}

func TestAnEditorsRootIsTheOneWithTheFile(t *testing.T) {
	one, two := NewFolder(t), NewFolder(t)
	dirOf := func(cwd, file string) string {
		roots := object{"workspace_roots": []string{one.Dir, two.Dir}}
		event, _ := Parse(payloadOf(cwd, fromCursor, roots, on("postToolUse"), using("Read", object{"path": file})))
		return event.Dir
	}
	Equal(t, dirOf("", ""), one.Dir)
	Equal(t, dirOf("", two.Path("a.ts")), two.Dir)
	Equal(t, dirOf(one.Dir, two.Path("a.ts")), two.Dir)
	Equal(t, dirOf(two.Path("web"), two.Path("a.ts")), two.Path("web"))
	Equal(t, nativePath("/c:/work/shop", "windows"), "c:/work/shop")
	Equal(t, nativePath("/c/work/shop", "windows"), "c:/work/shop")
	Equal(t, nativePath("/code/shop", "windows"), "/code/shop")
	Equal(t, nativePath("/c:/work/shop", "linux"), "/c:/work/shop")
}
