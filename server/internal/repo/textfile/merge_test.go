package textfile_test

import (
	"testing"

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
