package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// updatePlan is the edits that bring texts up to date with a rename that has been made.
type updatePlan struct {
	// fixes are for files and saved entries, and drafts for the entries whose tabs have unsaved text.
	fixes  [][]drift.Finding
	drafts []draftEdit
	// left is what cannot be rewritten.
	left []drift.Finding
}

// draftEdit is the whole text of a tab, on either side of an edit.
type draftEdit struct {
	address       uri.URI
	before, after string
}

// update is what was done for one rename.
type update struct {
	rename rename
	fixes  AppliedFixes
	drafts []draftEdit
}

func (plan updatePlan) isEmpty() bool { return len(plan.fixes)+len(plan.drafts) == 0 }

func (plan updatePlan) entries() int { return len(plan.fixes) - len(plan.files()) + len(plan.drafts) }

func (plan updatePlan) files() (names []string) {
	for _, group := range plan.fixes {
		if group[0].Subject.IsFile() {
			names = append(names, group[0].File)
		}
	}
	return names
}

func (s *Server) planUpdate(ctx context.Context, caller *app.Session, offer updateOffer) (plan updatePlan, err error) {
	var documents []*drift.Document
	if offer.withFiles {
		if documents, err = caller.Pipeline.FilesAsShown(ctx); err != nil {
			return plan, err
		}
	}
	var entries []knowledge.Entry
	var drafts []draft
	if offer.withEntries {
		if entries, err = caller.Pipeline.EntriesThatMayName(ctx, offer.oldPaths); err != nil {
			return plan, err
		}
		drafts = s.unsavedEntries(ctx, caller)
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(drafts, func(d draft) bool { return d.entry.ID == entry.ID }) {
			documents = append(documents, drift.EntryDocument(entry))
		}
	}
	fixable, left := splitFixable(caller.Pipeline.FollowMoves(ctx, documents, offer.oldPaths))
	plan.fixes, plan.left = bySubject(fixable), left
	for _, d := range drafts {
		fixable, left := splitFixable(caller.Pipeline.FollowMoves(ctx, []*drift.Document{drift.EntryDocument(d.entry)}, offer.oldPaths))
		plan.left = append(plan.left, left...)
		if after := d.fixed(fixable); after != d.text {
			plan.drafts = append(plan.drafts, draftEdit{address: d.uri, before: d.text, after: after})
		}
	}
	return plan, nil
}

// draft is the tab of an entry, with the entry as it has been typed there.
type draft struct {
	*document
	entry knowledge.Entry
}

func (s *Server) unsavedEntries(ctx context.Context, caller *app.Session) (drafts []draft) {
	s.mu.Lock()
	addresses := slices.Sorted(maps.Keys(s.documents))
	s.mu.Unlock()
	for _, address := range addresses {
		if _, isEntry := currentEntry(address); !isEntry {
			continue
		}
		d, err := s.openDocument(ctx, address)
		if err != nil || d.caller.Checkout != caller.Checkout {
			continue
		}
		saved, err := d.entry(ctx)
		if err != nil || saved.Archived || textfile.UnixLines(d.text) == textfile.UnixLines(exchange.Render(saved.Fields)) {
			continue
		}
		saved.Fields, _ = exchange.ParseDocument(d.text, saved.Fields) // a key that is at fault is left as it is
		if strings.HasSuffix(d.text, saved.Content) {
			drafts = append(drafts, draft{d, saved.Entry})
		}
	}
	return drafts
}

// fixed changes just the words of some findings, since the rest of the front matter is as the person typed it.
func (d draft) fixed(findings []drift.Finding) string {
	r := review{document: d.document}
	r.Findings = findings
	r.shift(len(d.text) - len(d.entry.Content))
	inTab, _ := splitFixable(r.Findings)
	for i := range inTab {
		inTab[i].Field = ""
	}
	slices.SortFunc(inTab, func(a, b drift.Finding) int { return a.Start - b.Start })
	return drift.Fix(d.text, inTab)
}

// update works the edits out afresh, since the question may have stood a long while.
func (s *Server) update(ctx context.Context, caller *app.Session, offer updateOffer) error {
	s.renames.updating.Lock()
	defer s.renames.updating.Unlock()
	plan, err := s.planUpdate(ctx, caller, offer)
	if err != nil {
		return err
	}
	if plan.isEmpty() {
		s.tell(ctx, protocol.MessageTypeInfo, "There is nothing to update any more.")
		return nil
	}
	done := update{rename: offer.rename}
	// What has been done is kept for an Undo even if the rest fails.
	defer func() { s.renames.updates = append(s.renames.updates, done) }()
	if done.fixes, err = (fixPlan{groups: plan.fixes}).apply(ctx, caller); err != nil {
		return err
	}
	for _, edit := range plan.drafts {
		if err := (tabs{s}).replace(ctx, edit.address, edit.before, edit.after); err != nil {
			return err
		}
		done.drafts = append(done.drafts, edit)
	}
	return nil
}

// takeBack gives the updates of a rename their part in its Undo, and reports whether every text is now as it was before.
// One that has changed again since is refused, and is then offered the old path like any other.
func (s *Server) takeBack(ctx context.Context, caller *app.Session, r rename) (isWhole bool) {
	s.renames.updating.Lock()
	defer s.renames.updating.Unlock()
	var undone []update
	s.renames.updates = slices.DeleteFunc(s.renames.updates, func(done update) bool {
		if r.undoes(done.rename) {
			undone = append(undone, done)
		}
		return r.undoes(done.rename)
	})
	if len(undone) == 0 {
		// A rename that gets no update has an Undo too, which needs none either.
		s.renames.updates = append(s.renames.updates, update{rename: r})
		return false
	}
	var refusals []error
	for _, done := range slices.Backward(undone) {
		refusals = append(refusals, s.undoUpdate(ctx, caller, done, r))
	}
	return errors.Join(refusals...) == nil
}

// undoUpdate takes each text back by itself, so that one refusal does not keep the others wrong.
func (s *Server) undoUpdate(ctx context.Context, caller *app.Session, done update, undo rename) error {
	var refusals []error
	for _, text := range done.fixes.Files {
		text.File = undo.place(knowledge.FromRoot(text.File)).Rel()
		_, err := undoFixes(caller, ctx, AppliedFixes{Files: []FixedText{text}})
		refusals = append(refusals, err)
	}
	for _, span := range done.fixes.Entries {
		_, err := undoFixes(caller, ctx, AppliedFixes{Entries: []api.Span{span}})
		refusals = append(refusals, err)
	}
	for _, edit := range done.drafts {
		refusals = append(refusals, tabs{s}.replace(ctx, edit.address, edit.after, edit.before))
	}
	return errors.Join(refusals...)
}
