package app_test

import (
	"os"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestGitsOwnFilesBecomeNoSectionAndNoCompanion(t *testing.T) {
	c := withFiles(t, "CLAUDE.md", "See @.git/config and @.git/notes.md too.\n", ".claude/rules/tabs.md", "Use tabs.\n",
		"skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships.\n---\nShip it.\n", "skills/ship/steps.md", "Steps.\n")
	c.Write(".git/notes.md", "Private.\n")
	OK(t, os.Symlink("../../.git/config", c.Path(".claude/rules/style.md")))
	OK(t, os.Symlink("../../.git", c.Path("skills/ship/data")))
	OK(t, os.Symlink(".git/notes.md", c.Path("AGENTS.md")))

	var files []string
	for _, section := range c.list(api.ListEntriesParams{}).Sections {
		files = append(files, section.File)
	}
	Equal(t, files, []string{".claude/rules/tabs.md", "CLAUDE.md", "skills/ship/SKILL.md"})
	Equal(t, c.get(c.section("Ship it").ID).RelatedPaths, []knowledge.Path{"/skills/ship/steps.md"})

	fields := knowledge.Fields{Kind: knowledge.Memory, Title: "Seeds", Content: "Seed first."}
	_, err := api.CreateEntry.Call(t.Context(), c.assistant(), api.CreateParams{Fields: fields, File: "AGENTS.md"})
	Refused(t, err, knowledge.InvalidArgs, "git's own files")
	Equal(t, c.Read(".git/notes.md"), "Private.\n")
}

func TestRankingReadsNoSourceTextThatIsOffLimits(t *testing.T) {
	c, outside := withGuide(t), NewFolder(t)
	outside.Write("b.ts", "theirs")
	OK(t, os.Symlink(outside.Dir, c.Path("out")))
	paths := []knowledge.Path{"/.git/config", "/out/b.ts", "/src/a.ts"}
	gathered := Must(api.GatherContext.Call(t.Context(), c.assistant(), api.GatherParams{Paths: paths}))
	Equal(t, gathered.SourceText(), "export const a = 1;\n\n")
}
