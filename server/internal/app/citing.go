package app

import (
	"context"
	"slices"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// FindStatementsParams narrows the statements to those that cite a file or its folder, and to the changed ones.
type FindStatementsParams struct {
	Citing      string `json:"citing,omitzero"`
	OnlyChanged bool   `json:"only_changed,omitzero"`
}

// FoundStatements lists statements in the order of an audit.
type FoundStatements struct {
	Statements []FoundStatement `json:"statements"`
	// Counts is of all the statements that cite the file, changed or not.
	Counts knowledge.Tally `json:"counts"`
	// Unchecked names the lines of the record that were skipped.
	Unchecked []string `json:"unchecked"`
}

// FoundStatement has what a person knows an entry's statement by.
type FoundStatement struct {
	knowledge.Statement
	EntryTitle string `json:"entry_title,omitzero"`
}

// FindStatements is for an editor's lists, which ask often. With no verdicts, a narrowed search reads no text.
func (s *Session) FindStatements(ctx context.Context, p FindStatementsParams) (FoundStatements, error) {
	a := &auditing{session: s, view: s.Home.Evidence(s.Checkout).View(ctx), library: s.Pipeline.Library()}
	defer a.view.Close()
	a.Record = audit.Open(ctx, a.view, s.Home.VerdictsFile(s.Checkout))
	found := FoundStatements{Statements: []FoundStatement{}, Unchecked: append([]string{}, a.Problems()...)}
	if a.IsEmpty() && (p.Citing != "" || p.OnlyChanged) {
		return found, nil
	}
	if err := a.readTexts(ctx); err != nil {
		return found, err
	}
	statements, err := a.citing(ctx, p.Citing)
	slices.SortStableFunc(statements, changedFirst)
	found.Counts = audit.Count(statements)
	for _, statement := range statements {
		if p.OnlyChanged && statement.State != knowledge.Changed {
			break
		}
		titled := FoundStatement{Statement: statement.Statement}
		if !statement.Subject.IsFile() {
			titled.EntryTitle = statement.Subject.Entry.Title
		}
		found.Statements = append(found.Statements, titled)
	}
	return found, err
}

// citing returns the statements that cite a file, or with none all.
func (a *auditing) citing(ctx context.Context, file string) ([]audit.Statement, error) {
	if file == "" {
		return a.statementsOf(a.subjects), nil
	}
	path, err := a.session.ResolveFile(ctx, file)
	if err != nil {
		return nil, err
	}
	return a.Citing(path, a.subjects), nil
}

// StatementAt returns the statement at an offset of a text that may not be saved. A verdict goes by words, so it is found there too.
func (s *Session) StatementAt(ctx context.Context, subject knowledge.Subject, offset int) (_ audit.Statement, found bool) {
	statements := audit.StatementsOf(subject)
	at := slices.IndexFunc(statements, func(each audit.Statement) bool { return each.Covers(offset) })
	if at < 0 {
		return audit.Statement{}, false
	}
	view := s.Home.Evidence(s.Checkout).View(ctx)
	defer view.Close()
	return audit.Open(ctx, view, s.Home.VerdictsFile(s.Checkout)).Described(statements[at]), true
}

// HoldingCites returns the citations of a statement that still hold. One of them may have moved to where a changed one was.
func HoldingCites(statement audit.Statement) []string {
	holding := slices.Clone(statement.Cites)
	for _, changed := range statement.ChangedCites {
		at := slices.Index(holding, changed)
		holding = slices.Delete(holding, at, at+1)
	}
	return holding
}

// AddCitationsParams names a statement, and more code that shows it to be true.
type AddCitationsParams struct {
	ID    string   `json:"id"`
	Cites []string `json:"cites"`
}

// AddCitations verifies a statement with some citations, and those of its own that still hold.
func (s *Session) AddCitations(ctx context.Context, p AddCitationsParams) (api.VerdictResult, error) {
	if len(p.Cites) == 0 {
		return api.VerdictResult{}, knowledge.Errorf(knowledge.InvalidArgs, "Give at least one citation, as PATH:FROM-TO or FOLDER/.")
	}
	a, err := s.startAudit(ctx)
	if err != nil {
		return api.VerdictResult{}, err
	}
	defer a.view.Close()
	statement, err := a.withID(p.ID)
	if err != nil {
		return api.VerdictResult{}, err
	}
	kept := slices.DeleteFunc(HoldingCites(statement), func(cite string) bool { return slices.Contains(p.Cites, cite) })
	outcome, err := a.judge(ctx, api.GivenVerdict{ID: statement.ID, Verdict: string(audit.True), Cites: append(kept, p.Cites...)})
	if err != nil {
		return outcome, err
	}
	return outcome, a.Save(ctx, a.subjects)
}
