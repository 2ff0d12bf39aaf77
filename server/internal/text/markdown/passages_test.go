package markdown_test

import (
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/markdown"
)

func passageTexts(text string, size int) (texts []string) {
	for _, span := range markdown.Passages(text, size) {
		texts = append(texts, text[span.Start:span.End])
	}
	return texts
}

func TestWhereATextIsDivided(t *testing.T) {
	for _, want := range [][]string{
		{"Short.\n\nAnd shorter."},
		{"One paragraph.\n\nAnd another.\n\n", "A third, which has no room."},
		{"First of all.\n\n", "Then do this:\n\n- one\n- two\n"},
		{"- The first item\n  goes on here.\n", "- The second item\n  as well.\n"},
		{"Before it.\n\n", "## Heading\n\nIts own first line.\n"},
		{"Some words before.\n\n", "```sh\nfirst line\n\n# a comment\n- not an item\n\n```\n\n", "After."},
	} {
		Equal(t, passageTexts(strings.Join(want, ""), 34), want)
	}
}

func FuzzPassagesAreTheWholeText(f *testing.F) {
	f.Add("a\n\n- b\n```\nc\n\n", 3)
	f.Add("\n\n# a\r\n\r\nb:\n\n~~~\n", 1)
	f.Fuzz(func(t *testing.T, text string, size int) { Equal(t, strings.Join(passageTexts(text, size), ""), text) })
}
