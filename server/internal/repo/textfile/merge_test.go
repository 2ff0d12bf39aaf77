package textfile_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"freshet/server/internal/repo/textfile"
	. "freshet/server/internal/testkit"
)

func TestMerge(t *testing.T) {
	const base = "a\nb\nc"
	for name, c := range map[string]struct{ theirs, mine, want string }{
		"different lines":             {"A\nb\nc", "a\nb\nC", "A\nb\nC"},
		"neighbouring lines":          {"A\nb\nc", "a\nB\nc", "A\nB\nc"},
		"the last line, and one more": {"a\nb\nC", "a\nb\nc\nd", "a\nb\nC\nd"},
		"the same change":             {"a\nB\nc", "a\nB\nc", "a\nB\nc"},
		"the same line":               {"a\nB\nc", "a\nbee\nc", ""},
		"a line that they removed":    {"a\nc", "a\nB\nc", ""},
		"a line of a removed run":     {"c", "a\nB\nc", ""},
		"two new lines at one place":  {"a\nb\nc\nd", "a\nb\nc\ndee", ""},
	} {
		t.Run(name, func(t *testing.T) {
			merged, ok := textfile.Merge(base, c.theirs, c.mine)
			Equal(t, merged, c.want)
			Equal(t, ok, c.want != "")
		})
	}
}

func TestOnlyTheLinesThatBothChangedClash(t *testing.T) {
	const base = "Port 3000.\nHost one."
	for name, c := range map[string]struct {
		theirs, mine, want string
		// clashes has their side and mine of each.
		clashes []string
	}{
		"a paragraph right below": {"Port 4000.\n\nAsk ops.\n\nHost one.", "Port 5000.\nHost one.",
			"Port 5000.\n\nAsk ops.\n\nHost one.", []string{"Port 4000.\n", "Port 5000.\n"}},
		"a paragraph right above": {"Ask ops.\n\nPort 4000.\nHost one.", "Port 5000.\nHost one.",
			"Ask ops.\n\nPort 5000.\nHost one.", []string{"Port 4000.\n", "Port 5000.\n"}},
		"a line with no words left": {"\nWe moved\nHost one.", "Port 5000.\nHost one.",
			"\nPort 5000.\nHost one.", []string{"We moved\n", "Port 5000.\n"}},
		"the next line too": {"Port 4000.\nHost two.", "Port 5000.\nHost one.",
			"Port 5000.\nHost two.", []string{"Port 4000.\n", "Port 5000.\n"}},
		"two lines": {"Port 4000.\nHost two.", "Port 5000.\nHost six.",
			"Port 5000.\nHost six.", []string{"Port 4000.\nHost two.\n", "Port 5000.\nHost six.\n"}},
		"a line that I removed": {"Port 4000.\nHost two.", "Host one.", "Host two.", []string{"Port 4000.\n", ""}},
		"two additions":         {base + "\nTheirs.", base + "\nMine.", base + "\nTheirs.\nMine.", []string{"Theirs.\n", "Mine.\n"}},
		"an addition in mine":   {base + "\nTheirs.", base + "\nTheirs.\nMine.", base + "\nTheirs.\nMine.", nil},
	} {
		t.Run(name, func(t *testing.T) {
			merged, clashes := textfile.MergeAround(base, c.theirs, c.mine)
			var sides []string
			for _, clash := range clashes {
				sides = append(sides, clash.Theirs, clash.Mine)
			}
			Equal(t, merged, c.want)
			Equal(t, sides, c.clashes)
		})
	}
}

func TestANewLineIsInTheMergeOrInAClash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func(name string) string {
			line := rapid.SampledFrom([]string{"", "a", "ab", "b", "c", name + " 1", name + " 2"})
			return strings.Join(rapid.SliceOfN(line, 1, 8).Draw(t, name), "\n")
		}
		base, theirs, mine := text("base"), text("theirs"), text("mine")
		if merged, _ := textfile.Merge(base, theirs, base); merged != theirs {
			t.Fatalf("their edit alone became %q", merged)
		}
		merged, clashes := textfile.MergeAround(base, theirs, mine)
		for line := range strings.SplitSeq(theirs+"\n"+mine, "\n") {
			isShown := slices.ContainsFunc(clashes, func(c textfile.Clash) bool { return strings.Contains(c.Theirs, line) })
			if strings.Contains(line, " ") && !strings.Contains(merged, line) && !isShown {
				t.Fatalf("%q is lost from %q", line, merged)
			}
		}
	})
}

func TestLineBefore(t *testing.T) {
	var lines []int
	for line := 1; line <= 5; line++ {
		lines = append(lines, textfile.LineBefore("a\nb\nc\nd\ne\n", "new\na\nc\nD\ne\n", line))
	}
	Equal(t, lines, []int{0, 1, 3, 0, 5})
}
