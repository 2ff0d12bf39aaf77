package instructions

import (
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/markdown"
)

func FuzzInstructionFile(f *testing.F) {
	f.Add("---\nglobs: *.ts,*.{a,b}\ndescription: >\n  Folded\nalwaysApply: true\n---\n# Title\n\nText\n")
	f.Add("Intro\r\n\r\nSetext\r\n===\r\n```\r\n# not a heading\r\n```\r\n## A\r\n- Never\r\n## A\r\n@other.md")
	f.Add("---\npaths:\n  - \"src/**\"\nname: [x\n---")
	f.Fuzz(func(t *testing.T, raw string) {
		text, err := textfile.Decode([]byte(raw))
		if err != nil {
			return
		}
		keys, bodyStart := markdown.ParseKeys(text.Content)
		for _, key := range keys {
			Equal(t, key.Start < key.End && key.End <= bodyStart, true)
		}
		for _, name := range []knowledge.Path{"/AGENTS.md", "/a/.cursor/rules/r.mdc", "/.claude/rules/r.md", "/.claude/skills/s/SKILL.md"} {
			source, _ := Recognize(name)
			parsed, err := source.Parse(text.Content)
			OK(t, err)
			end := 0
			for _, section := range parsed.Sections {
				Equal(t, end <= section.Start && section.Start <= section.End && section.End <= len(text.Content), true)
				OK(t, section.Origin.Clean())
				end = section.End
			}
		}
	})
}
