package turn

import (
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/repo/checkout"
)

// Caused keeps the findings that the work itself brought about, among those of the whole change since its base.
func (w Work) Caused(in checkout.Checkout, findings []drift.Finding) []drift.Finding {
	if len(findings) == 0 {
		return nil
	}
	lost := w.wordsLost(in)
	return slices.DeleteFunc(slices.Clone(findings), func(f drift.Finding) bool {
		switch {
		case f.IsOfTheChange || w.wrote(in, f):
			return false
		case f.OldPath != "":
			return !w.removed(in, f)
		}
		isOfTheCode := f.Uncommitted || f.RemovedIn != ""
		return !isOfTheCode || !slices.ContainsFunc(wordsOf(f.Ref), func(word string) bool { return lost[word] })
	})
}

// wrote reports whether the work added the stale words. Rewording the rest of their line is not enough.
func (w Work) wrote(in checkout.Checkout, f drift.Finding) bool {
	before, isEdited := w.Before[f.Subject.File]
	if !isEdited || !f.Subject.IsFile() || strings.Contains(before, strings.TrimSpace(f.LineText)) {
		return false
	}
	return strings.Count(current(in, f.Subject.File).text, f.Ref) > strings.Count(before, f.Ref)
}

func (w Work) removed(in checkout.Checkout, f drift.Finding) bool {
	for path := range w.Before {
		if f.OldPath.Covers(path) && !in.Has(path) {
			return true
		}
	}
	return false
}

// wordsLost returns the words that some edited file now has fewer of.
func (w Work) wordsLost(in checkout.Checkout) map[string]bool {
	lost := map[string]bool{}
	for path, before := range w.Before {
		if before == "" {
			continue
		}
		left := map[string]int{}
		for _, word := range wordsOf(current(in, path).text) {
			left[word]++
		}
		for _, word := range wordsOf(before) {
			left[word]--
			if left[word] < 0 {
				lost[word] = true
			}
		}
	}
	return lost
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
