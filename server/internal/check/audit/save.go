package audit

import (
	"context"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Save writes the verdicts that were given into each record as that is by then, so that none of another process's is lost.
// read is the texts that the request has read, whose lost statements it drops.
func (r *Record) Save(ctx context.Context, read []knowledge.Subject) error {
	isLost := r.lostFrom(read)
	if r.concerns(r.shared, false) {
		in := r.code.view.Checkout()
		file, err := in.ForWriting(knowledge.FromRoot(RecordFile))
		if err != nil {
			return err
		}
		if err := r.rewrite(ctx, file, r.shared, false, isLost); err != nil {
			return err
		}
		if err := mergeByUnion(ctx, in); err != nil {
			return err
		}
	}
	if !r.concerns(r.local, true) {
		return nil
	}
	r.code.view.Checkout().KeepName()
	return r.rewrite(ctx, textfile.At(r.localFile, textfile.Private), r.local, true, isLost)
}

// concerns reports whether some verdict goes into a ledger, or takes the place of one there.
func (r *Record) concerns(l ledger, isLocal bool) bool {
	had := r.index(l.entries)
	return slices.ContainsFunc(r.given, func(g given) bool {
		_, isThere := had[g.key]
		return isThere || (g.isLocal == isLocal && g.entry.Verdict != Forget)
	})
}

// lostFrom returns the test of a verdict that has no statement: its text was read and lacks it, or a commit deleted its file.
func (r *Record) lostFrom(read []knowledge.Subject) func(key) bool {
	wasRead, has := map[owner]bool{}, map[key]bool{}
	for k := range r.latest() {
		wasRead[k.owner] = false
	}
	for _, subject := range read {
		if _, hasVerdicts := wasRead[ownerOf(subject)]; hasVerdicts {
			wasRead[ownerOf(subject)] = true
			for _, s := range StatementsOf(subject) {
				has[s.key] = true
			}
		}
	}
	return func(k key) bool {
		return !has[k] && (wasRead[k.owner] || (k.File != "" && r.code.view.WasDeleted(k.File)))
	}
}

func (r *Record) rewrite(ctx context.Context, file textfile.File, opened ledger, isLocal bool, isLost func(key) bool) error {
	wasSeen := map[string]bool{}
	for _, e := range opened.entries {
		wasSeen[e.line] = true
	}
	return file.Update(ctx, func(current string) (string, error) {
		l := parseLedger(file.Name, current)
		if l.isNewer {
			return "", knowledge.Errorf(knowledge.Conflict,
				"%s was written by a newer Freshet, and was left alone. Update Freshet.", file.Name)
		}
		entries := r.index(l.entries)
		for k, e := range entries {
			// A verdict that has come since may be on a statement that has too.
			if wasSeen[e.line] && isLost(k) {
				delete(entries, k)
			} else {
				entries[k] = r.withPresentPaths(k, e)
			}
		}
		for _, g := range r.given {
			delete(entries, g.key)
			if g.isLocal == isLocal && g.entry.Verdict != Forget {
				entries[g.key] = g.entry
			}
		}
		return textfile.KeepLineEnds(current, format(entries, l.damaged)), nil
	})
}

// withPresentPaths brings the names in a verdict up to date, so that a clone with no history finds its files.
func (r *Record) withPresentPaths(k key, e entry) entry {
	if e.File != k.File.Rel() {
		e.File, e.line = k.File.Rel(), ""
	}
	for i, cited := range e.Cites {
		if place := r.code.placeOf(cited.path()); place != "" && place != cited.path() {
			e.Cites[i], e.line = cited.at(place), ""
		}
	}
	return e
}

// mergeByUnion has git keep both branches' lines, of which the reader takes the later.
func mergeByUnion(ctx context.Context, in checkout.Checkout) error {
	name := path.Base(RecordFile)
	file, err := in.ForWriting(ownFolder.Join(".gitattributes"))
	if text, _ := textfile.Read(file.Location); err != nil || strings.Contains(text.Content, name) {
		return nil // the verdict stands: the reader copes with a conflict too
	}
	return file.Update(ctx, func(current string) (string, error) {
		if strings.Contains(current, name) {
			return current, nil
		}
		return strings.TrimLeft(strings.TrimRight(current, "\r\n")+"\n", "\n") + name + " merge=union\n", nil
	})
}
