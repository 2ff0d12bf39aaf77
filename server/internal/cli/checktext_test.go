package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func findingIn(before, ref, after string) drift.Finding {
	line := before + ref + after
	return drift.Finding{
		ID: "0123456789ab", Kind: drift.PathDeleted, Confidence: drift.Sure, Message: ref + " was deleted.", Ref: ref, File: "AGENTS.md",
		Line: 7, Start: len(before), Text: strings.TrimSpace(line), Subject: knowledge.FileSubject("/AGENTS.md", line),
	}
}

func printed(width int, findings ...drift.Finding) string {
	var out strings.Builder
	(&printer{out: &out, width: width}).cause(report.Cause(findings))
	return out.String()
}

func TestTheMarksStandUnderTheStaleWords(t *testing.T) {
	for before, want := range map[string]string{
		"\t  a.ts or\t":                   " 7 | a.ts or a.ts.\n   |         ^^^^\n",
		"请先读 ":                            " 7 | 请先读 a.ts.\n   |        ^^^^\n",
		"\x1b[2J ":                        ` 7 | \x1b[2J a.ts.` + "\n   |         ^^^^\n",
		strings.Repeat("very ", 20) + "é": " 7 | …y very very very very very éa.ts.\n   |                              ^^^^\n",
	} {
		Contains(t, printed(40, findingIn(before, "a.ts", ".")), want)
	}
}

func TestACauseQuotesItsFirstLinesAndPlacesTheRest(t *testing.T) {
	var findings []drift.Finding
	for line := range 20 {
		f := findingIn("See ", "a.ts", ".")
		f.Line = line + 1
		findings = append(findings, f)
	}
	out := printed(0, findings...)
	Equal(t, []int{strings.Count(out, "was deleted"), strings.Count(out, "See a.ts"), strings.Count(out, "AGENTS.md:")}, []int{1, 3, 20})
}

func TestAPossibleFindingSaysItsDoubt(t *testing.T) {
	f := findingIn("See ", "a.ts", ".")
	f.Confidence, f.Doubt = drift.Possible, "it may be an example"
	Contains(t, printed(0, f), "maybe[path_deleted]: ", "   = doubt: it may be an example\n")
}

func TestAReportFitsItsTerminalAndCannotDriveIt(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab/- \t\r\x1b\a\u009b\u202e请é")), 0, 150, -1)
	rapid.Check(t, func(t *rapid.T) {
		f := findingIn(text.Draw(t, "before"), "x"+text.Draw(t, "ref"), text.Draw(t, "after"))
		f.File, f.CommitSubject = text.Draw(t, "file"), text.Draw(t, "subject")
		width := rapid.IntRange(20, 100).Draw(t, "width")
		out := printed(width, f)
		for line := range strings.SplitSeq(out, "\n") {
			if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\t\r\x1b\a\u009b\u202e") {
				t.Fatalf("%q in:\n%s", line, out)
			}
		}
		if !strings.Contains(out, "^") {
			t.Fatalf("nothing is marked in:\n%s", out)
		}
	})
}

func TestProseIsBrokenOnlyAtSpacesIfItCanBe(t *testing.T) {
	var out strings.Builder
	(&printer{out: &out, width: 12}).wrapf(2, "%s", "Now run --dry-run on a/very/long/path.ts.")
	Equal(t, out.String(), "Now run\n  --dry-run\n  on\n  a/very/lon\n  g/path.ts.\n")
}

func TestJSONHasNoControlCodesAndMeansTheSame(t *testing.T) {
	const text = "a\x7f\u009b\u202eé"
	shown := visibleJSON(`"` + text + `"`)
	Equal(t, shown, `"a\u007f\u009b\u202eé"`)
	var parsed string
	OK(t, json.Unmarshal([]byte(shown), &parsed))
	Equal(t, parsed, text)
}

func TestAWaitIsShownOnlyOnceItIsLongAndThenCleared(t *testing.T) {
	var out strings.Builder
	p, seconds := &printer{out: &out, width: 20}, make(chan time.Time)
	drawWait(p, seconds)()
	Equal(t, out.String(), "")
	stop := drawWait(p, seconds)
	seconds <- time.Time{}
	stop()
	stop()
	Equal(t, out.String(), "\rChecking, 1 s. A f…\r"+ansi.EraseLineRight)
}
