package markdown_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/markdown"
)

func TestOnlyHeadingsThatDivideTheDocumentCount(t *testing.T) {
	text := "---\n# yaml: comment\ntitle: x\n---\n# One\n\nTwo\n---\n\n```sh\n# shell\n```\n\n<!--\n# hidden\n-->\n\n" +
		"> # quoted\n\n    # indented\n\n### Three ###\r\n"
	var got []string
	d := markdown.ParseFile(text)
	for _, heading := range d.Headings {
		got = append(got, fmt.Sprint(heading.Level, " ", heading.Text, " ", strconv.Quote(d.Slice(heading.Span))))
	}
	Equal(t, got, []string{`1 One "# One\n"`, `2 Two "Two\n---\n"`, `3 Three "### Three ###\r\n"`})
	above, _ := d.HeadingAbove(strings.Index(text, "shell"))
	Equal(t, above.Text, "Two")
}

func TestCodeAndCommentsDoNotStartInsideEachOther(t *testing.T) {
	const text = "`<!--` plain `-->`\n\n<!--\n```\nhidden\n-->\n\nprose\n\n````MD\n```\nfenced\n```\n````\n\nlast <!-- aside --> words\n"
	d := markdown.Parse(text)
	for word, want := range map[string][2]bool{
		"plain": {false, false}, "hidden": {false, true}, "prose": {false, false}, "fenced": {true, false},
		"aside": {false, true}, "words": {false, false},
	} {
		_, inCode := d.CodeAt(strings.Index(text, word))
		Equal(t, []any{word, inCode, d.InComment(strings.Index(text, word))}, []any{word, want[0], want[1]})
	}
	fence, _ := d.CodeAt(strings.Index(text, "fenced"))
	Equal(t, fence.Language, "md")
	prose := d.WithoutFences(markdown.Span{End: len(text)})
	Equal(t, []bool{strings.Contains(prose, "fenced"), strings.Contains(prose, "last")}, []bool{false, true})
}

func TestLinksAndImportsAreNotReadFromCode(t *testing.T) {
	d := markdown.Parse("[a](docs/a.md) ![b](<img/b c.png> \"T\") `[c](no.md)` <a href=\"d.md\">d</a> [e][ref]\n\n[ref]: e.md\n\n" +
		"See @docs/style.md, or write to team@example.com. `@span.md` <!-- @comment.md -->\n\n```\n@fenced.md\n```\n")
	var links []string
	for _, link := range d.Links {
		links = append(links, d.Slice(link))
	}
	Equal(t, links, []string{"docs/a.md", "img/b c.png", "d.md", "e.md"})
	Equal(t, d.Imports(), []string{"docs/style.md"})
}

func TestFrontMatterIsReadAsPeopleWriteIt(t *testing.T) {
	const text = "---\nglobs: *.ts, src/**\npaths:\n  - a\n  - b\nversion: 0123\nalwaysApply: true\n---\nBody\n"
	keys, bodyStart := markdown.ParseKeys(text)
	Equal(t, [][]string{keys.Get("globs").List(), keys.Get("paths").List()}, [][]string{{"*.ts", "src/**"}, {"a", "b"}})
	Equal(t, []any{keys.Get("version").Text(), keys.IsTrue("alwaysapply"), text[bodyStart:]}, []any{"0123", true, "Body\n"})

	_, bodyStart = markdown.FrontMatter("---\nA ruled line above, and one below.\n---\n")
	Equal(t, bodyStart, 0)
}

func TestAHeadingsPlainTextIsWhatAReaderSees(t *testing.T) {
	for heading, want := range map[string]string{
		`The *slow* [suite](docs/suite.md) of run\_all`: "The slow suite of run_all",
		"**Run** `a_b *c*` &amp; <https://a.test>":      "Run a_b *c* & https://a.test",
		`<a name="x"></a> Result<T> in _C_ #`:           "Result<T> in C #",
		"1. snake_case_name and [id]":                   "1. snake_case_name and [id]",
		"<br>":                                          "<br>",
	} {
		Equal(t, markdown.PlainText(heading), want)
	}
}
