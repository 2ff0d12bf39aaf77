package drift

import (
	"testing"
	"unicode/utf8"

	"freshet/server/internal/formats"
	. "freshet/server/internal/testkit"
)

// A fix replaces the bytes at a mention's offset, so they must be the mention.
func FuzzMentions(f *testing.F) {
	f.Add("See `src/a.ts:12`, [b](mdc:docs/b%20c.md#x) and app/(shop)/[id]/page.tsx。\n\nhttps://example.com/o/r/blob/main/a.go\n")
	f.Add("---\nglobs: a/*\n---\n```\nsrc/\n├── a.ts # one\n│   └── b/\n$ cd web && npm run build -- x\n```\n# Uses React 18.2 until 2026-03-01\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		source, _ := formats.Recognize("/AGENTS.md")
		d := FileDocument(source, text)
		for _, m := range d.paths {
			Equal(t, text[m.start:m.end()], m.written)
			Equal(t, utf8.ValidString(m.written), true)
			d.isShownAsSample(m, d.wordingAround(m.start, m.end()))
		}
	})
}
