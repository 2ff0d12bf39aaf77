package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func placesOf(text string) (places []string) {
	for _, s := range Statements(text, 0) {
		places = append(places, fmt.Sprintf("%d-%d %s", s.Line, s.EndLine, text[s.Start:s.End]))
	}
	return places
}

func wordsOf(text string) (words []string) {
	for _, s := range Statements(text, 0) {
		words = append(words, s.Words)
	}
	return words
}

func TestWhatIsAStatement(t *testing.T) {
	text := "# Shop\n\n@docs/more.md\n\n<!-- a note -->\n\nPrices are\nin cents.\n\n- One.\n  - Two.\n\n---\n\n" +
		"| Name | Use |\n|---|---|\n| `a` | First |\n\n```sh\nmake all\n```\n\n> Quoted.\n\nTitle\n=====\n"
	want := []string{"7-8 Prices are\nin cents.", "10-10 One.", "11-11 Two.", "17-17 | `a` | First |", "20-20 make all", "23-23 Quoted."}
	if got := placesOf(text); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoFormatterChangesAStatementsWords(t *testing.T) {
	long := strings.Repeat("The queue has `a. b` and holds twenty jobs at the most. ", 30)
	for _, forms := range [][2]string{
		{"- One two\n  three.\n", "1. One\r\n   two three.\r\n"},
		{"|a|b|\n|-|-|\n|c|d|\n", "a   | b\n--- | ---\nc   | d\n"},
		{"```\nif a {\n\tb\n}\n```\n", "    if a {\n      b\n    }\n"},
		{long, strings.ReplaceAll(long, "holds ", "holds\n")},
	} {
		if one, other := wordsOf(forms[0]), wordsOf(forms[1]); len(one) == 0 || !slices.Equal(one, other) {
			t.Errorf("%q and %q", one, other)
		}
	}
}

func TestALongStatementIsCutWhereAReaderWouldPause(t *testing.T) {
	prose := wordsOf(strings.Repeat("The queue has `a. b` and holds twenty jobs at the most. ", 30))
	if len(prose) != 3 || slices.ContainsFunc(prose, func(piece string) bool { return !strings.HasSuffix(piece, "most.") }) {
		t.Errorf("got %q", prose)
	}
	code := Statements("```\n"+strings.Repeat("a\n", 8)+"\n"+strings.Repeat("b\n", 14)+"```\n", 0)
	if len(code) != 3 || code[0].EndLine != 9 || code[1].Line != 11 || code[1].EndLine != 22 {
		t.Errorf("got %+v", code)
	}
}
