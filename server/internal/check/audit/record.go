package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// Record is a checkout's verdicts beside its code, for one request. Verdicts that are given wait in it until Save.
type Record struct {
	code *code
	// localFile has the verdicts on texts that only this machine has.
	localFile     string
	shared, local ledger
	// latest has the verdict that counts for each statement, under the present name of its file.
	latest func() map[key]entry
	given  []given
}

// Open reads the records. It must come before the texts are read, so that Save takes no newer verdict for that of a lost statement.
func Open(ctx context.Context, view *evidence.View, localFile string) *Record {
	r := &Record{code: newCode(ctx, view), localFile: localFile, local: readLedger(localFile, localFile)}
	path := knowledge.FromRoot(RecordFile)
	if staged, differs := view.StagedText(path); differs {
		r.shared = parseLedger(RecordFile, staged)
	} else if target, isInside := view.Checkout().Follow(path); isInside {
		r.shared = readLedger(RecordFile, view.Checkout().File(target))
	}
	r.latest = sync.OnceValue(func() map[key]entry { return r.index(slices.Concat(r.shared.entries, r.local.entries)) })
	return r
}

// Problems names the lines that were skipped.
func (r *Record) Problems() []string { return slices.Concat(r.shared.problems, r.local.problems) }

// IsEmpty reports whether no statement has a verdict.
func (r *Record) IsEmpty() bool { return len(r.shared.entries)+len(r.local.entries) == 0 }

// index keeps the later of two verdicts on one statement, as a merge leaves them.
func (r *Record) index(entries []entry) map[key]entry {
	latest := make(map[key]entry, len(entries))
	places := map[knowledge.Path]knowledge.Path{"": ""}
	for _, e := range entries {
		k := e.key()
		if _, isKnown := places[k.File]; !isKnown {
			places[k.File] = r.realPlaceOf(k.File)
		}
		k.File = places[k.File]
		// Every clone must settle a tie the same way.
		if other, has := latest[k]; !has || cmp.Or(e.At.Compare(other.At), strings.Compare(e.line, other.line)) > 0 {
			latest[k] = e
		}
	}
	return latest
}

// realPlaceOf follows an instruction file through renames, and through a link that was left in its place.
func (r *Record) realPlaceOf(file knowledge.Path) knowledge.Path {
	place := cmp.Or(r.code.placeOf(file), file)
	target, _ := r.code.view.Checkout().Follow(place)
	return cmp.Or(target, place)
}

// Statements lists those of a text, each with its state.
func (r *Record) Statements(subject knowledge.Subject) []Statement {
	statements := StatementsOf(subject)
	for i := range statements {
		r.describe(&statements[i])
	}
	return statements
}

var stateAfter = map[Verdict]knowledge.StatementState{
	"": knowledge.Unverified, True: knowledge.Verified, False: knowledge.Flagged, IsAdvice: knowledge.Advice,
}

func (r *Record) describe(s *Statement) {
	e := r.latest()[s.key]
	s.State = stateAfter[e.Verdict]
	s.Cites, s.ChangedCites, s.JudgedAt = nil, nil, e.At
	for _, cited := range e.Cites {
		now, holds := r.code.check(cited)
		s.Cites = append(s.Cites, now.String())
		if !holds {
			s.State, s.ChangedCites = knowledge.Changed, append(s.ChangedCites, now.String())
		}
	}
}

// Described returns a statement with its state.
func (r *Record) Described(s Statement) Statement {
	r.describe(&s)
	return s
}

// HasVerdict reports whether a statement has one, without reading any code.
func (r *Record) HasVerdict(s Statement) bool { return r.latest()[s.key].Verdict != "" }

// Citing returns the statements of some texts that cite a file, or its folder.
func (r *Record) Citing(file knowledge.Path, subjects []knowledge.Subject) []Statement {
	return r.among(subjects, func(e entry) bool {
		return slices.ContainsFunc(e.Cites, func(c Citation) bool {
			place := r.code.placeOf(c.path())
			return place == file || (c.isFolder() && place == file.Dir())
		})
	})
}

// among returns the statements of some texts whose verdicts pass a test. It parses no text that has none of them.
func (r *Record) among(subjects []knowledge.Subject, isWanted func(entry) bool) (statements []Statement) {
	wanted, owners := map[key]bool{}, map[owner]bool{}
	for k, e := range r.latest() {
		if isWanted(e) {
			wanted[k], owners[k.owner] = true, true
		}
	}
	for _, subject := range subjects {
		if !owners[ownerOf(subject)] {
			continue
		}
		for _, s := range StatementsOf(subject) {
			if wanted[s.key] {
				r.describe(&s)
				statements = append(statements, s)
			}
		}
	}
	return statements
}

// CitedChange is what a citation showed when it was made, and what stands there now. A folder's text is its names.
type CitedChange struct {
	Cite string `json:"cite"`
	// Before is empty if git's history does not have it, and After if it is gone.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Changes shows each of a statement's citations that no longer holds.
func (r *Record) Changes(s Statement) []CitedChange {
	changes := []CitedChange{}
	for _, cited := range r.latest()[s.key].Cites {
		now, holds := r.code.check(cited)
		if holds {
			continue
		}
		change := CitedChange{Cite: now.String()}
		if now.isFolder() {
			change.After = strings.Join(namesIn(now.path(), r.code.filesBelow(now.path()), r.code.isThere), "\n")
		} else if text, then, found := r.code.past(cited); found {
			was := lines{then.From, then.To}
			became, _ := newSource(text).follow(was, r.code.source(now.path()))
			change.Before, change.After = linesOf(text, was), linesOf(r.code.view.CurrentText(now.path()), became)
		} else {
			change.After = linesOf(r.code.view.CurrentText(now.path()), lines{now.From, now.To})
		}
		changes = append(changes, change)
	}
	return changes
}

func linesOf(text string, r lines) string {
	all := slices.Collect(strings.Lines(text))
	to := max(0, min(r.to, len(all)))
	return strings.Join(all[min(max(0, r.from-1), to):to], "")
}
