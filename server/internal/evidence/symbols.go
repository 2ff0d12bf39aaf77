package evidence

import (
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
)

// notCode is what a symbol's presence says nothing about: prose, and records of the past.
var notCode = []string{"*.md", "*.mdc", "*.mdx", "*.txt", "*.rst", "*rules", "*.lock", "*-lock.*", "*.snap", "*.svg", "*.jsonl", "*CHANGELOG*"}

// InCode returns those of some identifiers that the code has at a commit, or with none on disk now.
func (v *View) InCode(commit string, symbols []string) map[string]bool {
	symbols = slices.Compact(slices.Sorted(slices.Values(symbols)))
	// Longest first, or a name that starts with another is never tried.
	slices.Reverse(symbols)
	search := func() string {
		// One alternation is many times faster than a pattern each, but not every git is built with PCRE.
		args := []string{"grep", "--no-color", "--no-line-number", "--no-column", "-I", "-h", "-o", "-w", "-P", "-e", strings.Join(symbols, "|"), "--untracked", "--"}
		if commit != "" {
			args[len(args)-2] = commit
		}
		for _, pattern := range notCode {
			args = append(args, ":!"+pattern)
		}
		out, err := v.checkout.Git(v.ctx, args...)
		if err != nil && checkout.ExitCode(err) != 1 {
			args[slices.Index(args, "-P")] = "-E"
			out = v.gitMay(args...)
		}
		return strings.Join(slices.Sorted(maps.Keys(setOf(out))), " ")
	}
	if commit == "" {
		failures := v.failures
		if found := search(); v.failures == failures {
			return setOf(found)
		}
		return setOf(strings.Join(symbols, " ")) // nothing is proved missing
	}
	return setOf(v.remember(search, append([]string{"symbols", commit}, symbols...)...))
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
