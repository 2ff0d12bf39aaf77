package app

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/evidence"
)

// AuditParams chooses the statements of the files and entries at or below Paths. Without All, only those that need reading.
type AuditParams struct {
	Paths []string `json:"paths,omitzero"`
	All   bool     `json:"all,omitzero"`
}

// Audited lists statements: the changed ones first, and then those that reach most conversations. Counts covers all under Paths.
type Audited struct {
	Statements []audit.Statement `json:"statements"`
	Counts     knowledge.Tally   `json:"counts"`
	// Unchecked says what could not be read, and why.
	Unchecked []string `json:"unchecked"`
}

// auditing is the texts of a checkout beside their verdicts, for one request.
type auditing struct {
	*audit.Record
	session *Session
	view    *evidence.View
	library *sections.Library
	// subjects are in the order of an audit.
	subjects  []knowledge.Subject
	unchecked []string
	// all has every statement, once it has been needed.
	all []audit.Statement
}

// startAudit reads the record, and then every text. The caller closes the view.
func (s *Session) startAudit(ctx context.Context) (*auditing, error) {
	a := &auditing{session: s, view: s.Home.Evidence(s.Checkout).View(ctx), library: s.Pipeline.Library()}
	a.Record = audit.Open(ctx, a.view, s.Home.VerdictsFile(s.Checkout))
	if err := a.readTexts(ctx); err != nil {
		a.view.Close()
		return nil, err
	}
	return a, nil
}

func (a *auditing) readTexts(ctx context.Context) error {
	// A folder that is no checkout is not searched for files. In one that is, they can be audited with no store.
	if _, err := a.session.Workspace.ID(ctx); !a.session.IsMarked && err != nil {
		return err
	}
	files, _ := a.library.All(ctx)
	stored, err := a.session.storedEntries(ctx)
	if err != nil {
		a.unchecked = append(a.unchecked, "The entries were not read. "+err.Error())
	}
	reach := map[string]knowledge.Fields{}
	for _, file := range files {
		if len(file.Sections) > 0 {
			a.subjects = append(a.subjects, knowledge.FileSubject(file.Path, file.Text))
			reach[file.Path.Rel()] = file.Sections[0].Fields
		}
	}
	for _, entry := range stored {
		a.subjects = append(a.subjects, knowledge.EntrySubject(entry))
		reach[entry.ID] = entry.Fields
	}
	slices.SortStableFunc(a.subjects, func(x, y knowledge.Subject) int { return narrowness(reach[x.Key()]) - narrowness(reach[y.Key()]) })
	a.unchecked = slices.Concat(a.library.Unread, a.unchecked, a.Problems())
	return ctx.Err()
}

func (s *Session) storedEntries(ctx context.Context) ([]knowledge.Entry, error) {
	if id, err := s.Workspace.ID(ctx); id == "" {
		return nil, err
	}
	list, err := api.ListEntries.Call(ctx, s.Workspace, api.ListEntriesParams{})
	return list.Entries, err
}

// narrowness is 0 for a text that every conversation gets, and grows as fewer do.
func narrowness(fields knowledge.Fields) int {
	const onRequest = 1000
	narrowness := 2*fields.NodePath.Depth() + min(1, len(fields.Globs))
	if fields.Activation == knowledge.OnRequest {
		narrowness += onRequest
	}
	return narrowness
}

// under returns the subjects at or below some paths, or with none all.
func (a *auditing) under(ctx context.Context, names []string) ([]knowledge.Subject, error) {
	if len(names) == 0 {
		return a.subjects, nil
	}
	var paths []knowledge.Path
	for _, name := range names {
		path, err := a.session.ResolveFile(ctx, cmp.Or(name, "/"))
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	covers := func(path knowledge.Path, subject knowledge.Subject) bool {
		if subject.IsFile() {
			return path.Covers(subject.File)
		}
		return path.Covers(subject.Entry.NodePath)
	}
	for _, path := range paths {
		// A mistyped path must not pass for one that is all verified.
		if !a.session.Checkout.Has(path) && !slices.ContainsFunc(a.subjects, func(s knowledge.Subject) bool { return covers(path, s) }) {
			return nil, knowledge.Errorf(knowledge.NotFound, "This checkout has no %s. Give a path from the repository's root.", path.Rel())
		}
	}
	return slices.DeleteFunc(slices.Clone(a.subjects), func(subject knowledge.Subject) bool {
		return !slices.ContainsFunc(paths, func(path knowledge.Path) bool { return covers(path, subject) })
	}), nil
}

func (a *auditing) statementsOf(subjects []knowledge.Subject) []audit.Statement {
	statements := []audit.Statement{}
	for _, subject := range subjects {
		statements = append(statements, a.Statements(subject)...)
	}
	return statements
}

// Audit lists statements with their states. It changes nothing.
func (s *Session) Audit(ctx context.Context, p AuditParams) (Audited, error) {
	audited, err := s.auditInOrder(ctx, p.Paths)
	if !p.All {
		audited.Statements = slices.DeleteFunc(audited.Statements, func(s audit.Statement) bool { return !s.NeedsReading() })
	}
	slices.SortStableFunc(audited.Statements, changedFirst)
	return audited, err
}

func changedFirst(a, b audit.Statement) int {
	rank := map[bool]int{true: 0, false: 1}
	return rank[a.State == knowledge.Changed] - rank[b.State == knowledge.Changed]
}

// auditInOrder gives every statement under some paths, in an order that no verdict changes.
func (s *Session) auditInOrder(ctx context.Context, paths []string) (Audited, error) {
	a, err := s.startAudit(ctx)
	if err != nil {
		return Audited{}, err
	}
	defer a.view.Close()
	subjects, err := a.under(ctx, paths)
	if err != nil {
		return Audited{}, err
	}
	statements := a.statementsOf(subjects)
	return Audited{statements, audit.Count(statements), append([]string{}, slices.Concat(a.unchecked, a.view.Gaps)...)}, ctx.Err()
}

// StatementParams names one statement.
type StatementParams struct {
	ID string `json:"id"`
}

// CitedChanges is a statement, and what has become of the citations that no longer hold.
type CitedChanges struct {
	Statement audit.Statement     `json:"statement"`
	Changes   []audit.CitedChange `json:"changes"`
}

// CitedChanges reads the cited lines from the checkout and its history. No record has them.
func (s *Session) CitedChanges(ctx context.Context, p StatementParams) (CitedChanges, error) {
	a, err := s.startAudit(ctx)
	if err != nil {
		return CitedChanges{}, err
	}
	defer a.view.Close()
	statement, err := a.withID(p.ID)
	if err != nil {
		return CitedChanges{}, err
	}
	return CitedChanges{statement, a.Changes(statement)}, nil
}

// flaggedIn lists the statements of a section or an entry that were found false.
func (s *Session) flaggedIn(ctx context.Context, subject knowledge.Subject, section *sections.Section) (flagged []api.FlaggedStatement) {
	view := s.Home.Evidence(s.Checkout).View(ctx)
	defer view.Close()
	for _, found := range audit.Open(ctx, view, s.Home.VerdictsFile(s.Checkout)).Statements(subject) {
		if found.State == knowledge.Flagged && (section == nil || section.File.SectionAt(found.Start) == section) {
			flagged = append(flagged, api.FlaggedStatement{ID: found.ID, Line: found.Line, EndLine: found.EndLine, Text: found.Text})
		}
	}
	return flagged
}
