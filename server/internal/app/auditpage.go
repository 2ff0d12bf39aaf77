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
	wanted := []knowledge.StatementState{knowledge.Changed, knowledge.Unverified}
	for place := after; place < 2*len(audited.Statements) && len(statements) <= mostOnPage; place++ {
		statement := audited.Statements[place%len(audited.Statements)]
		if statement.State == wanted[place/len(audited.Statements)] {
			statements = append(statements, statement)
			page.Statements = append(page.Statements, delivery.AuditItem{Statement: statement.Statement, Cursor: strconv.Itoa(place + 1)})
		}
	}
	if len(statements) > mostOnPage {
		statements, page.Statements = statements[:mostOnPage], page.Statements[:mostOnPage]
		page.NextCursor = page.Statements[mostOnPage-1].Cursor
	}
	findings, occurrences := s.findingsOn(ctx, statements), s.whereNamed(ctx, statements)
	for i, statement := range statements {
		page.Statements[i].Findings = findings[statement.ID]
		for _, name := range namesIn(statement) {
			if where := occurrences[name]; where != "" {
				page.Statements[i].NamesIn = append(page.Statements[i].NamesIn, name+": "+where)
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

// nameInCode wants two words in one, as in chargeCard or charge_card, since a plain word is in too many files to lead anywhere.
var nameInCode = lazy.Regexp("`(\\w*(?:[a-z][A-Z]|[A-Za-z\\d]_[A-Za-z])\\w*)(?:\\([^`]*\\))?`")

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

// whereNamed names a few files of code for each name in some statements. A name that is everywhere gets none.
func (s *Session) whereNamed(ctx context.Context, statements []audit.Statement) map[string]string {
	const mostShown, mostHolders = 3, 25
	var patterns []string
	for _, statement := range statements {
		for _, name := range namesIn(statement) {
			patterns = append(patterns, "-e", name)
		}
	}
	if len(patterns) == 0 || !s.Checkout.HasGit() {
		return nil
	}
	grep := []string{"grep", "-zowFI", "--no-color", "--no-line-number", "--no-column"}
	found, _ := s.Checkout.Git(ctx, append(grep, patterns...)...) // it fails when nothing matches
	holders, where := map[string][]string{}, map[string]string{}
	for line := range strings.Lines(found) {
		file, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		path, known := knowledge.FromRoot(file), holders[name]
		if codename.IsCode(path) && !codename.IsAside(path) && len(known) <= mostHolders && !slices.Contains(known, file) {
			known = append(known, file)
		}
		holders[name] = known
	}
	for name, files := range holders {
		if len(files) <= mostHolders {
			where[name] = cmp.Or(strings.Join(files[:min(len(files), mostShown)], ", "), "in no file of code")
		}
	}
	return where
}
