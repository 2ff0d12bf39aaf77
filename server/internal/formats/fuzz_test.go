package formats

import (
	"bytes"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
	. "freshet/server/internal/testkit"
)

func FuzzInstructionFile(f *testing.F) {
	f.Add("---\nglobs: *.ts,*.{a,b}\ndescription: >\n  Folded\nalwaysApply: true\n---\n# Title\n\nText\n")
	f.Add("Intro\r\n\r\nSetext\r\n===\r\n```\r\n# not a heading\r\n```\r\n## A\r\n- Never\r\n## A\r\n@other.md")
	f.Add("---\npaths:\n  - \"src/**\"\nname: [x\n---")
	f.Fuzz(func(t *testing.T, raw string) {
		text, err := DecodeText([]byte(raw))
		if err != nil {
			return
		}
		keys, bodyStart := markdown.ParseKeys(text.Content)
		for _, key := range keys {
			Equal(t, key.Start < key.End && key.End <= bodyStart, true)
		}
		for _, name := range []string{"/AGENTS.md", "/a/.cursor/rules/r.mdc", "/.claude/rules/r.md", "/.claude/skills/s/SKILL.md"} {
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

// An entry that is opened in a tab and saved untouched must not change.
func FuzzFrontMatterRoundTrip(f *testing.F) {
	f.Add("Title: with # marks", "/app/[id]", "**/*.{ts,tsx}", "Line one\n---\nkey: two", "---\nnot: front matter\n---\n")
	f.Fuzz(func(t *testing.T, title, path, glob, description, content string) {
		fields, err := knowledge.Fields{Kind: knowledge.Rule, Title: title, NodePath: knowledge.Path(path), Globs: []string{glob}, RelatedPaths: ([]knowledge.Path{knowledge.Path(path)}), Description: description, Content: content}.Clean()
		if err != nil {
			return
		}
		read, faults := ParseDocument(Document(fields), fields)
		Equal(t, faults, nil)
		Equal(t, Must(read.Clean()), fields)
	})
}

func FuzzJSONLines(f *testing.F) {
	f.Add(JSONLinesHeader + `{"kind":"rule","title":"T","content":"C","globs":["*.ts"],"origin":{"file":"a.md"},"updated_at":"2026-01-01T00:00:00Z"}` + "\n" + `{"purged":{"id":"a"}}`)
	f.Add(`{"id":"a","kind":"memory","title":"T","content":"C","refreshes":[{"status":"pending","kind":"drift","reason":"R"}],` +
		`"versions":[{"id":"a","version":1,"version_id":"v","action":"create","kind":"memory","title":"T","content":"C"}]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		var first, second Export
		if err := first.ReadJSONLines("fuzz", strings.NewReader(lines)); err != nil {
			Equal(t, knowledge.CodeOf(err) == knowledge.Internal, false)
			return
		}
		for i := range first.Records {
			if first.Records[i].Clean() != nil {
				return
			}
		}
		var written, again bytes.Buffer
		OK(t, first.WriteJSONLines(&written))
		OK(t, second.ReadJSONLines("written", bytes.NewReader(written.Bytes())))
		for i := range second.Records {
			OK(t, second.Records[i].Clean())
		}
		OK(t, second.WriteJSONLines(&again))
		Equal(t, again.String(), written.String())
	})
}
