package instructions

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	. "freshet/server/internal/testkit"
)

func parse(file, text string) Parsed {
	source, _ := Recognize(knowledge.Path(file))
	return Must(source.Parse(text))
}

func outline(text string) []string {
	lines := []string{}
	for _, s := range parse("/web/AGENTS.md", text).Sections {
		lines = append(lines, fmt.Sprintf("%s | %s | %s", s.Origin, s.Title, s.Content))
	}
	return lines
}

func TestASectionIsTheTextUnderAHeading(t *testing.T) {
	Equal(t, outline("Intro\n\n# Top\n## API\n```sh\n# comment\n```\n### Tests\na\n## Web\n### Tests\nb\n### Tests\n    code\n\nSetext\n"+
		"---\nc\n## Empty\n"), []string{
		"web/AGENTS.md | AGENTS.md | Intro",
		"web/AGENTS.md > Top > API | API | ```sh\n# comment\n```",
		"web/AGENTS.md > Top > API > Tests | API > Tests | a",
		"web/AGENTS.md > Top > Web > Tests | Web > Tests | b",
		"web/AGENTS.md > Top > Web > Tests (2) | Web > Tests |     code",
		"web/AGENTS.md > Top > Setext | Setext | c",
		"web/AGENTS.md > Top > Empty | Empty | ## Empty",
	})
	Equal(t, outline(" \n"), []string{})
	Equal(t, outline("# Alone"), []string{"web/AGENTS.md > Alone | Alone | # Alone"})
}

func TestDosAndDontsBecomeARule(t *testing.T) {
	for text, want := range map[string]knowledge.Kind{
		"## A\n- Never log tokens.\n- Always add a test.":                                         knowledge.Rule,
		"## A\n**Do**\n- small commits\n\n**Don't**\n- force push":                                knowledge.Rule,
		"## Style\n- **Imports**: Use the formatter.\n- **Naming**: camelCase.\n- **Tabs**: two.": knowledge.Rule,
		"## A\nThe server is in Go. It has three doors. You should see a prompt.":                 knowledge.Memory,
		"## A\nRun this:\n```sh\n# never mind\n# always safe\n```":                                knowledge.Memory,
	} {
		Equal(t, []any{text, parse("/AGENTS.md", text).Sections[0].Kind}, []any{text, want})
	}
}

func TestALongSectionIsSplitWithNoTextLost(t *testing.T) {
	for _, body := range []string{strings.Repeat("A paragraph.\n\n", 50_000), strings.Repeat("界", 200_000)} {
		var joined string
		sections := parse("/AGENTS.md", "# Long\n"+body).Sections
		for _, section := range sections {
			joined += section.Content
		}
		Equal(t, []any{len(sections), sections[2].Title, sections[2].Origin.Occurrence}, []any{3, "Long (part 3)", 3})
		Equal(t, strings.Join(strings.Fields(joined), ""), strings.Join(strings.Fields(body), ""))
	}
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	const clean = "# Işık\n\nOne\ntwo\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return Must(unicode.UTF16(order, bom).NewEncoder().String(windows))
	}
	for _, saved := range []string{
		windows, strings.ReplaceAll(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean, utf16(unicode.LittleEndian, unicode.UseBOM),
		utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		text := Must(textfile.Decode([]byte(saved)))
		Equal(t, parse("/AGENTS.md", text.Content).Sections[0].Section, parse("/AGENTS.md", clean).Sections[0].Section)
	}
	_, err := textfile.Decode([]byte(utf16(unicode.LittleEndian, unicode.IgnoreBOM)))
	Refused(t, err, knowledge.InvalidArgs, "byte order mark")
	_, err = textfile.Decode([]byte("caf\xe9 au lait"))
	Refused(t, err, knowledge.InvalidArgs, "Save it as UTF-8")
}

func TestLineEndingsDoNotMoveWhereAFileIsCut(t *testing.T) {
	text := "Intro\n\n# Long\n" + strings.Repeat("A paragraph.\n\n", 30_000) + "## Next\n\nText\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	want := parse("/AGENTS.md", text).Sections
	for i, s := range parse("/AGENTS.md", windows).Sections {
		Equal(t, s.Origin, want[i].Origin)
		Equal(t, windows[s.Start:s.End] == strings.ReplaceAll(s.Content, "\n", "\r\n"), true)
		Equal(t, windows[s.HeadingStart], text[want[i].HeadingStart])
	}
}
