package ecosystem

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Word is one argument. Start and End enclose it as written, and Value is what the program gets.
type Word struct {
	Start, End int
	Value      string
}

// Call is what one command line asks of a project.
type Call struct {
	Runner  *Runner
	Program string
	// Folder is where it runs. IsElsewhere is set when it picks its package or its manifest in some other way.
	Folder      string
	IsElsewhere bool
	// Files are the manifests that it names, from Folder.
	Files []string
	// Targets are what it runs, each with its name in the manifest as its Value. Packages are the workspaces that it picks.
	Targets, Packages []Word
	// Manages is the last word of a call that only the project's own package manager should be given.
	Manages Word
	// Rest is a command line that it runs in turn.
	Rest []Word
}

// argument is a flag with its value, if it takes one, or with no flag a plain word.
type argument struct {
	flag string
	Word
	// rest is the words from this one on.
	rest []Word
}

func (a argument) is(flags ...string) bool { return slices.Contains(flags, a.flag) }

// arguments yields the arguments before any "--". valued are the flags that take a value.
func arguments(words []Word, valued ...string) iter.Seq[argument] {
	return func(yield func(argument) bool) {
		for i := 0; i < len(words) && words[i].Value != "--"; i++ {
			a := argument{Word: words[i], rest: words[i:]}
			flag, value, hasValue := strings.Cut(a.Value, "=")
			switch {
			case hasValue:
				a.flag, a.Start, a.Value = flag, min(a.End, a.Start+len(flag)+1), value
			case slices.Contains(valued, flag) && i+1 < len(words):
				i++
				a.flag, a.Word = flag, words[i]
			case strings.HasPrefix(flag, "-"):
				a.flag = flag
			}
			if !yield(a) {
				return
			}
		}
	}
}

func (c *Call) enter(folder Word) { c.Folder = path.Join(c.Folder, folder.Value) }

// split cuts a list such as lint,test into its words.
func (w Word) split(separator string) (words []Word) {
	if w.End-w.Start != len(w.Value) {
		return []Word{w} // it has quotes, so the parts' places are not known
	}
	start := w.Start
	for part := range strings.SplitSeq(w.Value, separator) {
		words = append(words, Word{Start: start, End: start + len(part), Value: part})
		start += len(part) + len(separator)
	}
	return words
}
