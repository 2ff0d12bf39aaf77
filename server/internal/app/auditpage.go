package app

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/check"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/codename"
	"freshet/server/internal/text/lazy"
)

// mostOnPage is as many as a model can read the code for before it answers.
const mostOnPage = 25

// AuditPage gives an assistant the next statements that need reading, with what is already known about each.
func (s *Session) AuditPage(ctx context.Context, paths []string, cursor string) (delivery.AuditPage, error) {
	after, err := strconv.Atoi(cmp.Or(cursor, "0"))
	if err != nil || after < 0 {
		return delivery.AuditPage{}, api.BadCursor(cursor)
	}
	audited, err := s.auditInOrder(ctx, paths)
	if err != nil {
		return delivery.AuditPage{}, err
	}
	page := delivery.AuditPage{Statements: []delivery.AuditItem{}, Progress: audited.Counts.Progress(), Unchecked: audited.Unchecked}
	page.Counts, page.ToRead = audited.Counts, audited.Counts.Changed+audited.Counts.Unverified
	// A cursor is a place in an order that verdicts leave alone: every statement as if changed, and then as if unverified.
	var statements []audit.Statement
	for place := after; place < 2*len(audited.Statements) && len(statements) <= mostOnPage; place++ {
		statement, wanted := audited.Statements[place%len(audited.Statements)], []knowledge.StatementState{knowledge.Changed, knowledge.Unverified}
		if statement.State == wanted[place/len(audited.Statements)] {
			statements = append(statements, statement)
			page.Statements = append(page.Statements, delivery.AuditItem{Statement: statement.Statement, Cursor: strconv.Itoa(place + 1)})
		}
	}
	if len(statements) > mostOnPage {
		statements, page.Statements, page.NextCursor = statements[:mostOnPage], page.Statements[:mostOnPage], page.Statements[mostOnPage-1].Cursor
	}
	findings, occurrences := s.findingsOn(ctx, statements), s.whereNamed(ctx, statements)
	for i, statement := range statements {
		page.Statements[i].Findings = findings[statement.ID]
		for _, name := range namesIn(statement) {
			if files := occurrences[name]; len(files) > 0 {
				page.Statements[i].NamesIn = append(page.Statements[i].NamesIn, name+": "+strings.Join(files, ", "))
			}
		}
	}
	return page, ctx.Err()
}

// findingsOn returns what a check says of some statements' lines, by id. They are hints, so a check that fails gives none.
func (s *Session) findingsOn(ctx context.Context, statements []audit.Statement) map[string][]string {
	var files []string
	for _, statement := range statements {
		// An entry is checked with the folder that it applies in.
		files = append(files, "/"+statement.File)
	}
	if len(files) == 0 {
		return nil
	}
	checked, _ := s.Pipeline.Check(ctx, check.CheckParams{Paths: slices.Compact(files), All: true})
	messages := map[string][]string{}
	for _, statement := range statements {
		for _, f := range checked.Findings {
			if f.Field == "" && f.Subject.Name() == statement.Subject.Name() && statement.Line <= f.Line && f.Line <= statement.EndLine {
				messages[statement.ID] = append(messages[statement.ID], f.Message)
			}
		}
	}
	return messages
}

var nameInCode = lazy.Regexp("`([A-Za-z_][\\w.-]{3,60})(?:\\(\\))?`")

// namesIn returns the first few names that a statement has as code.
func namesIn(statement audit.Statement) (names []string) {
	const most = 4
	for _, match := range nameInCode().FindAllStringSubmatch(statement.Text, -1) {
		if len(names) < most && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// whereNamed returns a few files of code for each name in some statements. A name that is everywhere gets none.
func (s *Session) whereNamed(ctx context.Context, statements []audit.Statement) map[string][]string {
	const mostShown, mostHolders = 3, 25
	args := []string{"grep", "-z", "--only-matching", "--word-regexp", "--fixed-strings", "-I", "--no-color", "--no-line-number", "--no-column"}
	fixed := len(args)
	for _, statement := range statements {
		for _, name := range namesIn(statement) {
			args = append(args, "-e", name)
		}
	}
	if len(args) == fixed || !s.Checkout.HasGit() {
		return nil
	}
	found, _ := s.Checkout.Git(ctx, args...) // it fails when nothing matches
	holders := map[string][]knowledge.Path{}
	for line := range strings.Lines(found) {
		file, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		path := knowledge.FromRoot(file)
		if known := holders[name]; len(known) <= mostHolders && !slices.Contains(known, path) && codename.IsCode(path) && !codename.IsAside(path) {
			holders[name] = append(known, path)
		}
	}
	shown := map[string][]string{}
	for name, paths := range holders {
		for i := 0; i < min(len(paths), mostShown) && len(paths) <= mostHolders; i++ {
			shown[name] = append(shown[name], paths[i].Rel())
		}
	}
	return shown
}
