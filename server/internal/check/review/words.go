package review

import (
	"cmp"
	"iter"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/codename"
)

// word is one word of a text, in lower case and with no plural.
type word struct {
	key, written string
	offset       int
	// isCompound is set for a name of several words, and isPart for one of those words.
	isCompound, isPart bool
}

// commonWords are in every change, or every text.
var commonWords = knowledge.SetOf(`
	the and for with from that this not are was has have will can you your all any into when then than but its
	use used using new get set let var const func function def return import export type class interface string int bool boolean true
	false nil null none err error else self async await public private default value name should must only also each via see add run`)

// wordsOf yields a name such as retryCount or retry-count as one word, the same for both, and then each of its parts.
func wordsOf(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && codename.IsInName(text[at]) {
				at++
			}
			written := strings.TrimRight(text[start:at], "-_")
			if len(written) < 3 || len(written) > 80 {
				continue
			}
			parts := codename.Words(written)
			if len(parts) > 1 && !yield(word{key: singular(strings.Join(parts, "")), written: written, offset: start, isCompound: true}) {
				return
			}
			for _, part := range parts {
				isTelling := len(part) >= 3 && !commonWords[part]
				if isTelling && !yield(word{key: singular(part), written: written, offset: start, isPart: len(parts) > 1}) {
					return
				}
			}
		}
	}
}

func singular(word string) string {
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// touch is what a change did with a word, and one file in which it did so.
type touch struct {
	// removed and added count it in the lines that changed.
	removed, added int
	isInFileName   bool
	// leftAFile is set if some file had it, and no longer does.
	leftAFile bool
	file      knowledge.Path
}

// weight is highest for a word that the change took away, since a text that still has it is then likeliest to be wrong.
func (t touch) weight() float64 {
	weight := 0.6
	switch {
	case t.leftAFile && t.added == 0:
		weight = 2
	case t.leftAFile:
		weight = 1.6
	case t.removed > 0 && t.added == 0:
		weight = 1.3
	case t.removed > 0 && t.removed == t.added:
		// It only stood beside what changed.
		weight = 0.4
	case t.removed > 0:
		weight = 1
	}
	if t.isInFileName {
		weight += 0.3
	}
	return weight
}

// wordsTouchedBy reads the lines that a change removed and added. A line that only moved within its file is neither.
func wordsTouchedBy(files []File) map[string]touch {
	touched := map[string]touch{}
	mark := func(text string, file knowledge.Path, change func(key string, t *touch)) {
		for w := range wordsOf(text) {
			t := touched[w.key]
			change(w.key, &t)
			t.file = cmp.Or(t.file, file)
			touched[w.key] = t
		}
	}
	for _, file := range files {
		removed, added := linesOnlyIn(file.Before, file.After), linesOnlyIn(file.After, file.Before)
		kept := map[string]bool{}
		if removed != "" {
			for w := range wordsOf(file.After) {
				kept[w.key] = true
			}
		}
		mark(removed, file.Path, func(key string, t *touch) {
			if !kept[key] && !t.leftAFile {
				t.leftAFile, t.file = true, file.Path
			}
			t.removed++
		})
		mark(added, file.Path, func(_ string, t *touch) { t.added++ })
		stem, _, _ := strings.Cut(strings.TrimPrefix(file.Path.Base(), "."), ".")
		mark(stem, file.Path, func(_ string, t *touch) { t.isInFileName = true })
	}
	return touched
}

func linesOnlyIn(text, other string) string {
	counts := map[string]int{}
	for line := range strings.Lines(other) {
		counts[strings.TrimSpace(line)]++
	}
	var only strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if counts[line]--; counts[line] < 0 {
			only.WriteString(line + "\n")
		}
	}
	return only.String()
}
