package evidence

import (
	"slices"

	"freshet/server/internal/knowledge"
)

// How a file has lived says what sort of file it is, in any language.

// These are in seconds, as commits' times are.
const week, month = 7 * 24 * 60 * 60, 30 * 24 * 60 * 60

// AddedBriefly returns the commit that first added a path which a commit removed within some weeks, or else "".
func (v *View) AddedBriefly(known Known) string {
	if known.removedIn == "" {
		return ""
	}
	return v.remember(func() string {
		var first edit
		for _, e := range v.edits().all {
			if known.Path.Covers(e.file) {
				first = e
			}
		}
		if known.RemovedAt-first.at >= month {
			return ""
		}
		return first.commit
	}, "added briefly", string(known.Path), known.removedIn)
}

// ComesAndGoes reports whether a path has been removed again and again, as a place for passing notes is.
func (v *View) ComesAndGoes(known Known) bool {
	// Two may be one removal that was reverted, or made on two branches.
	const leastRemovals = 3
	return known.removedIn != "" && v.rememberIf(func() bool {
		files, removals := map[knowledge.Path]bool{}, map[string]bool{}
		for _, e := range slices.Backward(v.edits().all) {
			switch {
			case !known.Path.Covers(e.file):
			case e.status != "D":
				files[e.file] = true
				delete(removals, e.commit)
			case files[e.file]:
				delete(files, e.file)
				if len(files) == 0 {
					removals[e.commit] = true
				}
			}
		}
		return len(removals) >= leastRemovals
	}, "comes and goes", string(known.Path), known.removedIn)
}

// IsAbandoned reports whether a document was written within a week, and then left for a month of commits, as a report is.
func (v *View) IsAbandoned(document knowledge.Path) bool {
	return v.rememberIf(func() bool {
		edits := v.edits().of(document)
		if len(edits) == 0 {
			return false
		}
		last, first := edits[0].at, edits[len(edits)-1].at
		return last-first < week && v.edits().all[0].at-last > month
	}, "abandoned", string(document), v.head().Commit)
}
