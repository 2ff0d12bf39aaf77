package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// writeCited makes a write, and verifies the statements that it brings into its text.
// Citations that cannot be evidence refuse the write.
func (s *Session) writeCited(ctx context.Context, cites []string, write func() (api.WriteResult, error)) (api.WriteResult, error) {
	if len(cites) == 0 {
		return write()
	}
	before, err := s.startAudit(ctx)
	if err != nil {
		return api.WriteResult{}, err
	}
	defer before.view.Close()
	citations, err := before.cite(ctx, cites)
	if err != nil {
		return api.WriteResult{}, fmt.Errorf("Nothing was written. %w", err)
	}
	result, err := write()
	if err != nil {
		return result, err
	}
	if places, err := s.verifyNew(context.WithoutCancel(ctx), before, result.Entry, citations); err != nil {
		result.Notes = append(result.Notes, "It was written, and is not verified. "+err.Error())
	} else {
		result.Notes = append(result.Notes, "Verified: "+knowledge.Shorten(strings.Join(places, "; "), 200)+".")
	}
	return result, nil
}

// verifyNew returns the places of the statements that it has verified.
func (s *Session) verifyNew(ctx context.Context, before *auditing, written knowledge.Entry, citations []audit.Citation) ([]string, error) {
	a, err := s.startAudit(ctx)
	if err != nil {
		return nil, err
	}
	defer a.view.Close()
	subject := a.subjectOf(written)
	had := audit.StatementsOf(before.subjectOf(written))
	var places []string
	for _, statement := range audit.StatementsOf(subject) {
		if at := slices.IndexFunc(had, statement.SaysTheSame); at >= 0 {
			had = slices.Delete(had, at, at+1)
			continue
		}
		a.Give(statement, audit.True, citations, a.isLocal(ctx, subject), s.Home.Now())
		places = append(places, statement.Place())
	}
	if len(places) == 0 {
		return nil, errors.New("It has no new statement: give a verdict on the one that the citations are for.")
	}
	return places, a.Save(ctx, a.subjects)
}

// subjectOf returns the entry, or the section's file, as this audit read it. One that it did not find has no text.
func (a *auditing) subjectOf(text knowledge.Entry) knowledge.Subject {
	absent := knowledge.EntrySubject(knowledge.Entry{ID: text.ID})
	if text.IsSection() {
		absent = knowledge.FileSubject(text.Origin.File, "")
	}
	if at := slices.IndexFunc(a.subjects, func(s knowledge.Subject) bool { return s.Name() == absent.Name() }); at >= 0 {
		return a.subjects[at]
	}
	return absent
}

// carryVerdicts keeps the verdicts of texts that have moved. The move stands without them, so a failure is only told.
func (s *Session) carryVerdicts(ctx context.Context, moves []MovedText) (notes []string) {
	if len(moves) == 0 {
		return nil
	}
	a, err := s.startAudit(ctx)
	if err == nil {
		defer a.view.Close()
		for _, move := range moves {
			to := a.subjectOf(move.To)
			a.Carry(a.subjectOf(move.From), to, a.isLocal(ctx, to))
		}
		err = a.Save(ctx, nil)
	}
	if err != nil {
		return []string{"Its statements may have to be verified again. " + err.Error()}
	}
	return nil
}

// stillFalse names the statements that a repair has left flagged, which no task now stands for.
func (s *Session) stillFalse(ctx context.Context, repaired knowledge.Entry) (notes []string) {
	subject, section := knowledge.EntrySubject(repaired), (*sections.Section)(nil)
	if repaired.IsSection() {
		var err error
		if section, err = s.Pipeline.Library().Live(ctx, repaired.ID); section == nil || err != nil {
			return nil
		}
		subject = knowledge.FileSubject(section.File.Path, section.File.Text)
	}
	for _, flagged := range s.flaggedIn(ctx, subject, section) {
		notes = append(notes,
			fmt.Sprintf("The task is closed, but line %d was found false too. Mend it, or verify %s.", flagged.Line, flagged.ID))
	}
	return notes
}
