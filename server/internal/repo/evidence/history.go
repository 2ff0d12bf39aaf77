package evidence

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// Known is a file or folder that some commit in HEAD's history had.
type Known struct {
	Path  knowledge.Path
	IsDir bool
	// InHead is set if HEAD still has it. Otherwise removedIn is the last commit that deleted it, if one did outside a merge.
	InHead      bool
	isSubmodule bool
	removedIn   string
	RemovedAt   int64
}

// history is a snapshot of every Known path at one commit, as lines of text. Paths are written last segment first and
// sorted, so those with the same ending are together. It is searched as it lies: loading it costs one read and no parsing.
type history struct{ lines string }

func (k Known) line() string {
	var flags string
	for i, isSet := range []bool{k.IsDir, k.InHead, k.isSubmodule} {
		if isSet {
			flags += "dhs"[i : i+1]
		}
	}
	return strings.Join([]string{reversed(string(k.Path)), flags, k.removedIn, strconv.FormatInt(k.RemovedAt, 10)}, "\t") + "\n"
}

// reversed turns /a/b into b/a/, and back.
func reversed(file string) string {
	segments := strings.Split(file, "/")
	slices.Reverse(segments)
	return strings.Join(segments, "/")
}

func parseKnown(line string) Known {
	var fields [4]string
	for i := range fields {
		fields[i], line, _ = strings.Cut(line, "\t")
	}
	at, _ := strconv.ParseInt(strings.TrimSpace(fields[3]), 10, 64) // no time is 0
	has := func(flag string) bool { return strings.Contains(fields[1], flag) }
	return Known{
		Path:  knowledge.Path(reversed(fields[0])),
		IsDir: has("d"), InHead: has("h"), isSubmodule: has("s"), removedIn: fields[2], RemovedAt: at,
	}
}

// startingWith yields the paths whose lines start with prefix.
func (h *history) startingWith(prefix string) iter.Seq[Known] {
	return func(yield func(Known) bool) {
		start := sort.Search(len(h.lines), func(i int) bool { return h.lines[markdown.LineStart(h.lines, i):] >= prefix })
		for line := range strings.Lines(h.lines[start:]) {
			if !strings.HasPrefix(line, prefix) || !yield(parseKnown(line)) {
				return
			}
		}
	}
}

// Lookup returns what history knows of a path.
func (v *View) Lookup(file knowledge.Path) (Known, bool) {
	for _, spelling := range spellings(string(file)) {
		for known := range v.paths().startingWith(reversed(spelling) + "\t") {
			return known, true
		}
	}
	return Known{}, false
}

// EndingIn returns the known paths whose last segments are suffix, such as "api/user.ts".
func (v *View) EndingIn(suffix string) (found []Known) {
	for _, spelling := range spellings("/" + suffix) {
		found = slices.AppendSeq(found, v.paths().startingWith(reversed(spelling)))
	}
	return found
}

// spellings adds a name's other Unicode form: git may hold an accent apart from its letter, and the text show them as one.
func spellings(name string) []string {
	found := []string{name}
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if other := form.String(name); !slices.Contains(found, other) {
			found = append(found, other)
		}
	}
	return found
}

// GlobState says whether a glob from the root has ever matched a known path, and whether one that HEAD has still exists.
func (v *View) GlobState(glob string) (ever, now bool) {
	const onlyInThePast = "-"
	sample := v.remember(func() (sample string) {
		for known := range v.Matching(glob) {
			if known.InHead {
				return string(known.Path)
			}
			sample = onlyInThePast
		}
		return sample
	}, "glob", glob, v.head().Commit)
	if sample == "" || sample == onlyInThePast || v.Exists(knowledge.Path(sample)) {
		return sample != "", strings.HasPrefix(sample, "/")
	}
	for known := range v.Matching(glob) {
		if known.InHead && v.Exists(known.Path) {
			return true, true
		}
	}
	return true, false
}

// LastMatch returns the path that a glob matched last. The glob must have matched one.
func (v *View) LastMatch(glob string) Known {
	return parseKnown(v.remember(func() string {
		return slices.MinFunc(append(slices.Collect(v.Matching(glob)), Known{}), LastToGoFirst).line()
	}, "last match", glob, v.head().Commit))
}

// LastToGoFirst orders missing paths by when they went. Those that HEAD still has went last.
func LastToGoFirst(a, b Known) int {
	wentAt := func(k Known) int64 {
		if k.InHead {
			return math.MaxInt64
		}
		return k.RemovedAt
	}
	return cmp.Compare(wentAt(b), wentAt(a))
}

// Matching yields the known paths that match a glob from the root.
func (v *View) Matching(glob string) iter.Seq[Known] {
	// Most lines are ruled out by the glob's longest stretch of plain text, which is far cheaper than matching.
	var longest string
	beforeChoices := glob[:strings.IndexAny(glob+"{", `{[\`)]
	isBreak := func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune("*?/", r) }
	for _, plain := range strings.FieldsFunc(norm.NFC.String(beforeChoices), isBreak) {
		if len(plain) > len(longest) {
			longest = plain
		}
	}
	return func(yield func(Known) bool) {
		matches := knowledge.CompileGlob(glob)
		for lines := v.paths().lines; ; {
			at := strings.Index(lines, longest)
			if at < 0 || lines == "" {
				return
			}
			start, end := markdown.LineStart(lines, at), markdown.LineEnd(lines, at)
			if known := parseKnown(lines[start:end]); matches(known.Path) && !yield(known) {
				return
			}
			lines = lines[end:]
		}
	}
}

func (v *View) isInSubmodule(file knowledge.Path) bool {
	for _, ancestor := range file.Lineage() {
		if known, _ := v.Lookup(ancestor); known.isSubmodule && known.InHead {
			return true
		}
	}
	return false
}

// MayHaveGoneWithin reports whether a known path may be one that went in the past that is being asked about. It runs no git.
func (v *View) MayHaveGoneWithin(known Known) bool {
	if known.InHead {
		return !v.Exists(known.Path)
	}
	return v.IsWithin(known.removedIn)
}

// EverMatching lists the files that match a glob from the root: those that history knows, and new ones.
func (v *View) EverMatching(glob string) (files []knowledge.Path) {
	for known := range v.Matching(glob) {
		if !known.IsDir {
			files = append(files, known.Path)
		}
	}
	matches := knowledge.CompileGlob(glob)
	for _, file := range v.status().added {
		if matches(file) {
			files = append(files, file)
		}
	}
	return files
}
