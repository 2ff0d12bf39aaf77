package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
)

// notCode is what a symbol's presence says nothing about: prose, and records of the past.
var notCode = []string{
	"*.md", "*.mdc", "*.mdx", "*.txt", "*.rst", "*rules", "*.lock", "*-lock.*", "*.snap", "*.svg", "*.jsonl", "*CHANGELOG*",
}

// InCodeNow returns those of some identifiers that the code has. After a failure that is all of them, since none is proved missing.
func (v *View) InCodeNow(symbols []string) map[string]bool {
	var found map[string]bool
	isSound := v.Try(func() {
		found = setOf(v.grep(onDisk, symbols))
		if len(v.sparse()) > 0 {
			maps.Copy(found, v.InCodeAt(v.head().Commit, symbols))
		}
	})
	if !isSound {
		return setOf(strings.Join(symbols, " "))
	}
	return found
}

// InCodeAt returns those of some identifiers that the code had at a commit.
func (v *View) InCodeAt(commit string, symbols []string) map[string]bool {
	question := append([]string{"symbols", commit}, slices.Sorted(slices.Values(symbols))...)
	return setOf(v.remember(func() string { return v.grep(commit, symbols) }, question...))
}

const onDisk = "--untracked"

// grep searches a commit, or the files onDisk.
func (v *View) grep(where string, symbols []string) string {
	symbols = slices.Compact(slices.Sorted(slices.Values(symbols)))
	// Longest first, or a name that starts with another is never tried.
	slices.Reverse(symbols)
	search := func(syntax string) (string, error) {
		args := []string{"grep", "--no-color", "--no-line-number", "--no-column", "-I", "-h", "-o", "-w", syntax}
		args = append(args, "-e", strings.Join(symbols, "|"), where, "--")
		for _, pattern := range notCode {
			args = append(args, ":!"+pattern)
		}
		run := v.gitOnBlobs
		if where == onDisk {
			run = v.gitAsItIs
		}
		out, complaints, err := run("", args...)
		// Its exit code says only whether anything matched, even if it could not read a blob.
		switch {
		case complaints != "" && where != onDisk && v.partial():
			return "", fmt.Errorf("git grep: %s", complaints)
		case checkout.ExitCode(err) == 1 && complaints == "":
			return "", nil
		}
		return out, err
	}
	// One alternation is many times faster with PCRE, but not every git is built with it.
	out, err := search("-P")
	if err != nil {
		out, err = search("-E")
	}
	if err != nil {
		v.failed(err)
	}
	return strings.Join(slices.Sorted(maps.Keys(setOf(out))), " ")
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
