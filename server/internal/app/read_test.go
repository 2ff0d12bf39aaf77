package app_test

import (
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestSectionsAreReadWithNoWorkspace(t *testing.T) {
	ctx, c := t.Context(), withFiles(t, "AGENTS.md", guide, "web/CLAUDE.md", "## Money\n\nAmounts are cents.\n")
	Equal(t, c.delivered("lib"), "AGENTS.md: Install with npm.\nAGENTS.md: Start at `src/a.ts`.")
	Contains(t, c.delivered("web/page.ts"), "web/CLAUDE.md: Amounts are cents.", "Install with npm.")

	found := Must(api.Search.Call(ctx, c.person(), api.SearchParams{Query: "cents"}))
	Equal(t, []any{len(found.Entries), len(found.Sections), found.Sections[0].File}, []any{0, 1, "web/CLAUDE.md"})
	nodes := Must(api.ListNodes.Call(ctx, c.person(), api.ListNodesParams{Path: "/", Depth: 1})).Nodes
	Equal(t, []int{len(nodes), nodes[0].Total, nodes[1].Total}, []int{2, 3, 1})

	section := c.get(c.section("Start at").ID)
	Equal(t, []any{section.Source, section.Line, section.Origin.Heading}, []any{"file", 7, []string{"Guide", "Layout"}})
	Equal(t, Must(c.person().WorkspaceID(ctx)), "")
}

func TestTheNextCallSeesAnEditOfTheSameSizeAndABranchSwitch(t *testing.T) {
	c := withGuide(t)
	before := c.section("Install")
	c.Git("checkout", "-b", "work")
	c.Write("AGENTS.md", strings.Replace(guide, "npm", "bun", 1))
	after := c.section("with bun")
	Equal(t, []bool{after.ID == before.ID, after.VersionID == before.VersionID}, []bool{true, false})
	c.Commit("Use bun")
	c.Git("checkout", "main")
	Equal(t, c.section("Install"), before)
}

func TestEveryCloneAgreesOnIDsWhateverItsLineEnds(t *testing.T) {
	unix, windows := withGuide(t), withFiles(t, "AGENTS.md", "\ufeff"+strings.ReplaceAll(guide, "\n", "\r\n"))
	Equal(t, windows.list(api.ListEntriesParams{}).Sections, unix.list(api.ListEntriesParams{}).Sections)
}

func TestTheSameTextInTwoFilesIsDeliveredOnceWithTheWarningsOfBoth(t *testing.T) {
	c := withFiles(t, "AGENTS.md", guide, "GEMINI.md", guide)
	Must(c.assistant().Flag(t.Context(), api.FlagParams{File: "GEMINI.md", Line: 5, Reason: "We use pnpm."}))
	told := c.delivered(".")
	Equal(t, strings.Count(told, "Install with"), 1)
	Contains(t, told, "We use pnpm.")
	Equal(t, len(c.list(api.ListEntriesParams{}).Sections), 4)
}

func TestAnImportedDocumentHasSectionsAndWarnings(t *testing.T) {
	c := withFiles(t, "CLAUDE.md", "@docs/guide.md\n", "docs/guide.md", guide)
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	Contains(t, c.delivered("src"), "docs/guide.md: Start at `src/a.ts`. ! src/a.ts moved to src/b.ts")
}

func TestAFileThatCannotBeReadIsNamedAndCostsNoOther(t *testing.T) {
	c := withFiles(t, "AGENTS.md", guide, "GEMINI.md", "\x00\x01\x02\xff\x00\x00\x00")
	given := Must(c.assistant().Context(t.Context(), delivery.ContextParams{}))
	Equal(t, []int{len(given.Sections), len(given.Unread)}, []int{2, 1})
	Contains(t, given.Unread[0], "GEMINI.md: ")
}

func TestPagesHaveEveryEntryAndSectionOnce(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## A\n\nTides one.\n\n## B\n\nTides two.\n\n## C\n\nTides three.\n")
	c.machine.Write(c.Folder, knowledge.Fields{Title: "D", Content: "Tides four."})
	c.machine.Write(c.Folder, knowledge.Fields{Title: "E", Content: "Tides five."})
	pagers := []func(api.Page) (titles []string, next string){
		func(page api.Page) (titles []string, next string) {
			list := c.list(api.ListEntriesParams{Page: page})
			for _, entry := range list.Entries {
				titles = append(titles, entry.Title)
			}
			return append(titles, titlesOf(list.Sections)...), list.NextCursor
		},
		func(page api.Page) (titles []string, next string) {
			found := Must(api.Search.Call(t.Context(), c.person(), api.SearchParams{Query: "tides", Page: page}))
			for _, entry := range found.Entries {
				titles = append(titles, entry.Title)
			}
			return append(titles, titlesOf(found.Sections)...), found.NextCursor
		},
	}
	for _, pager := range pagers {
		for limit := 1; limit <= 6; limit++ {
			all, next := pager(api.Page{Limit: limit})
			for next != "" {
				var titles []string
				titles, next = pager(api.Page{Limit: limit, Cursor: next})
				Equal(t, len(titles) <= limit, true)
				all = append(all, titles...)
			}
			Equal(t, slices.Sorted(slices.Values(all)), []string{"A", "B", "C", "D", "E"})
		}
	}
}

func titlesOf(sections []api.FileSection) (titles []string) {
	for _, section := range sections {
		titles = append(titles, section.Title)
	}
	return titles
}

func TestHistoryHasTheCommitsThatChangedASectionAndFreshetsEdits(t *testing.T) {
	c := withGuide(t)
	c.Write("AGENTS.md", guide+"\n## Other\n\nUnrelated.\n")
	c.Commit("Add another section")
	c.Git("mv", "AGENTS.md", "CLAUDE.md")
	c.Commit("Rename")
	c.Write("CLAUDE.md", strings.Replace(c.Read("CLAUDE.md"), "npm", "yarn", 1))
	changed := c.Commit("Use yarn")
	id := c.section("Install").ID
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("yarn", "pnpm")}))

	versions := c.history(id)
	Equal(t, []any{len(versions), versions[0].Committed, versions[1].Commit}, []any{3, false, changed})
	Must(c.update(api.UpdateParams{ID: id, RevertTo: new(1)}))
	Equal(t, c.Read("CLAUDE.md"), guide+"\n## Other\n\nUnrelated.\n")
}

func TestHistoryHasAnotherBranchsEditsOnlyOnceTheirTextIsHere(t *testing.T) {
	c := withGuide(t)
	id := c.section("Install").ID
	c.Git("switch", "--create", "other")
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("npm", "yarn")}))
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("yarn", "pnpm")}))
	c.Commit("Use pnpm")
	c.Git("switch", "-")
	Equal(t, len(c.history(id)), 1)

	c.Git("merge", "other")
	Equal(t, len(c.history(id)), 4)
}
