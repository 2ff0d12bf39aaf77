package mentions

import (
	"strings"
	"testing"
	"unicode/utf8"

	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/markdown"
)

// A fix replaces the bytes at a mention's offset, so they must be the mention.
func FuzzMentions(f *testing.F) {
	f.Add("See `src/a.ts:12`, [b](mdc:docs/b%20c.md#x) and app/(shop)/[id]/page.tsx。\n\nhttps://example.com/o/r/blob/main/a.go\n")
	f.Add("---\nglobs: a/*\n---\n```\nsrc/\n├── a.ts # one\n│   └── b/\n$ cd web && npm run build -- x\n```\n" +
		"# Uses React 18.2 until 2026-03-01\n")
	f.Add("1. Run:\n\n   ```sh\n   cat src/a.ts\n   ```\n\n| Old |\n|-|\n| a/b.ts | a/\\[c\\].ts:3 | 文/書.md\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		read := Read(markdown.ParseFile(text), "")
		for _, m := range read.Paths {
			Equal(t, text[m.Start:m.End()], m.Written)
			Equal(t, utf8.ValidString(m.Written), true)
			read.WordingAround(m.Start, m.End()).SaysItIsGone()
			for _, listed := range read.ListedAfter(m) {
				Equal(t, text[listed.Start:listed.End()], listed.Written)
			}
		}
		for _, name := range read.QualifiedNames() {
			Equal(t, strings.HasPrefix(text[name.Start:], name.Through(len(name.Parts))), true)
		}
		for _, cited := range read.CitedLines() {
			Equal(t, strings.HasPrefix(text[cited.File.Start:], cited.Written), true)
		}
		for _, command := range read.Commands {
			for _, target := range append(command.Targets, command.Packages...) {
				read.WordingAround(command.Start, command.Start+len(read.Through(command, target))).Forbids()
				Equal(t, target.Start <= target.End, true)
			}
		}
		for _, command := range read.SlashCommands() {
			Equal(t, strings.HasPrefix(text[command.Start:], "/"+command.Name), true)
		}
	})
}
