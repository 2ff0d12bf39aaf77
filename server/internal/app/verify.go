package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Verify records some verdicts. One that is refused does not lose the others. A false one flags its section or entry.
func (s *Session) Verify(ctx context.Context, p api.VerifyParams) (api.Verified, error) {
	result := api.Verified{Results: []api.VerdictResult{}}
	if err := api.Validate(&p); err != nil {
		return result, err
	}
	a, err := s.startAudit(ctx)
	if err != nil {
		return result, err
	}
	defer a.view.Close()
	for _, verdict := range p.Verdicts {
		outcome, err := a.judge(ctx, verdict)
		if err != nil {
			outcome.ID, outcome.Error = cmp.Or(outcome.ID, verdict.ID), knowledge.AsError(err)
			result.Refused++
		}
		result.Results = append(result.Results, outcome)
	}
	if err := a.Save(ctx, a.subjects); err != nil {
		return result, err
	}
	result.Progress = a.progressIn(result.Results)
	return result, nil
}

// progressIn counts the texts that some verdicts are on, since an audit may be of one file among hundreds.
func (a *auditing) progressIn(results []api.VerdictResult) string {
	isJudged := map[string]bool{}
	for _, result := range results {
		isJudged[result.ID] = true
	}
	var subjects []knowledge.Subject
	for _, s := range a.statements() {
		if isJudged[s.ID] && (len(subjects) == 0 || subjects[len(subjects)-1].Name() != s.Subject.Name()) {
			subjects = append(subjects, s.Subject)
		}
	}
	name := fmt.Sprintf("These %d texts", len(subjects))
	switch {
	case len(subjects) == 0:
		return ""
	case len(subjects) == 1 && subjects[0].IsFile():
		name = subjects[0].File.Rel()
	case len(subjects) == 1:
		name = knowledge.Quote(subjects[0].Entry.Title)
	}
	return name + ": " + audit.Count(a.statementsOf(subjects)).Progress()
}

func (a *auditing) judge(ctx context.Context, given api.GivenVerdict) (outcome api.VerdictResult, err error) {
	statement, err := a.named(ctx, given)
	if err != nil {
		return outcome, err
	}
	outcome.ID, outcome.Place = statement.ID, statement.Place()
	verdict := audit.Verdict(given.Verdict)
	var cites []audit.Citation
	switch {
	case verdict == audit.True && len(given.Cites) > 0:
		cites, err = a.cite(ctx, given.Cites)
	case verdict == audit.True:
		cites, err = a.Renew(statement)
	case verdict == audit.False:
		outcome.RefreshID, err = a.flag(ctx, statement, given.Reason)
	case verdict != audit.IsAdvice && verdict != audit.Forget:
		err = knowledge.Errorf(knowledge.InvalidArgs,
			`%s is not a verdict. Use "true", "false" or "advice".`, knowledge.Quote(given.Verdict))
	}
	if err != nil {
		return outcome, err
	}
	statement = a.Give(statement, verdict, cites, a.isLocal(ctx, statement.Subject), a.session.Home.Now())
	outcome.State, outcome.Cites = string(statement.State), statement.Cites
	return outcome, nil
}

func (a *auditing) named(ctx context.Context, given api.GivenVerdict) (audit.Statement, error) {
	if given.ID != "" {
		return a.withID(given.ID)
	}
	if given.File == "" || given.Line < 1 {
		return audit.Statement{}, knowledge.Errorf(knowledge.InvalidArgs, "Name the statement by its id, or by its file and a line of it.")
	}
	path, err := a.session.ResolveFile(ctx, given.File)
	if err != nil {
		return audit.Statement{}, err
	}
	file, err := a.library.Named(ctx, path)
	if err != nil {
		return audit.Statement{}, err
	}
	var ids []string
	for _, s := range a.statements() {
		if s.Subject.File == file.Path && s.Line <= given.Line && given.Line <= s.EndLine {
			ids = append(ids, s.ID)
		}
	}
	switch len(ids) {
	case 0:
		return audit.Statement{}, knowledge.Errorf(knowledge.NotFound,
			"Line %d of %s has no statement. A heading, a comment and a blank line are none.", given.Line, path.Rel())
	case 1:
		return a.withID(ids[0])
	}
	return audit.Statement{}, knowledge.Errorf(knowledge.InvalidArgs,
		"Line %d of %s is long, and has several statements. Give the id of one: %s.", given.Line, path.Rel(), strings.Join(ids, ", "))
}

// statements lists them all without their states, which take reading the cited code.
func (a *auditing) statements() []audit.Statement {
	if a.all == nil {
		for _, subject := range a.subjects {
			a.all = append(a.all, audit.StatementsOf(subject)...)
		}
	}
	return a.all
}

func (a *auditing) withID(id string) (audit.Statement, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if at := slices.IndexFunc(a.statements(), func(s audit.Statement) bool { return s.ID == id }); at >= 0 {
		return a.Described(a.all[at]), nil
	}
	if audit.IsID(id) {
		return audit.Statement{}, knowledge.Errorf(knowledge.Conflict,
			"Statement %s has been edited or removed since it was listed. Audit again, and judge what the text says now.", id)
	}
	return audit.Statement{}, knowledge.Errorf(knowledge.NotFound,
		"%s is not a statement's id. An audit lists them; or give a file and a line.", knowledge.Quote(id))
}

func (a *auditing) cite(ctx context.Context, given []string) ([]audit.Citation, error) {
	// A citation is from the root wherever its giver stands, since the record is.
	root := a.session.Folder
	root.Dir = root.Checkout.Root
	files := a.library.Files()
	resolve := func(name string) (knowledge.Path, error) { return root.Resolve(ctx, name) }
	return a.Cite(given, resolve, func(file knowledge.Path) bool {
		_, isRecognized := instructions.Recognize(file)
		return isRecognized || (files[file] != nil && !files[file].IsUnread)
	})
}

// isLocal reports whether only this machine has a text.
func (a *auditing) isLocal(ctx context.Context, subject knowledge.Subject) bool {
	if subject.IsFile() {
		return a.session.Checkout.HasGit() && a.library.Audience(ctx, subject.File) == knowledge.Machine
	}
	joined, _ := a.session.Checkout.Team() // reading the entry would have failed
	return joined.URL == ""
}

// flag opens or joins the task of the statement's section or entry. A personal file in a team has none, and keeps the verdict alone.
func (a *auditing) flag(ctx context.Context, statement audit.Statement, reason string) (refreshID string, err error) {
	if reason, err = knowledge.CleanRemark("reason", reason); err != nil || reason == "" {
		return "", cmp.Or(err, knowledge.Errorf(knowledge.InvalidArgs, "A false verdict needs a reason: say what the code does instead."))
	}
	flag := api.FlagParams{SubjectID: statement.EntryID, Kind: knowledge.ContradictsCode}
	flag.Reason = knowledge.Shorten(fmt.Sprintf("Line %d: %s", statement.Line, reason), knowledge.MaxRemarkChars)
	if statement.Subject.IsFile() {
		flag.File, flag.Line = statement.Subject.File, statement.Line
	}
	flagged, err := api.RequestRefresh.Call(api.WithRequestID(ctx, ""), a.session, flag)
	if errors.Is(err, sections.ErrPrivate) {
		return "", nil
	}
	return flagged.ID, err
}
