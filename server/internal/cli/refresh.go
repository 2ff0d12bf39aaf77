package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) refreshCommand() *cobra.Command {
	return parent("refresh", "Flag stale entries and sections, and work the tasks",
		a.requestCommand(), a.listTasksCommand(), a.showTaskCommand(), a.claimCommand(), a.releaseCommand(), a.resolveCommand(),
		a.reopenCommand())
}

func claimFlags(command *cobra.Command, token *string, force *bool) {
	command.Flags().StringVar(token, "token", "", "the claim's token")
	command.Flags().BoolVar(force, "force", false, "go ahead though somebody else holds the task")
}

func (a *application) requestCommand() *cobra.Command {
	var params api.FlagParams
	command := a.command("request ID", "Flag an entry or a section as stale, by its id or as FILE:LINE",
		`freshet refresh request AGENTS.md:12 --reason "We use pnpm now"
freshet refresh request 7k2m --reason "src/auth.ts moved to src/auth/session.ts"`,
		func(ctx context.Context, s *app.Session, args []string) error {
			nameSubject(&params, args[0])
			flagged, err := s.Flag(ctx, params)
			if err != nil {
				return err
			}
			return a.show(flagged, func(p *printer) {
				if flagged.AlreadyPending {
					p.linef("\"%s\" already has task %s, which now has your reason.", flagged.SubjectTitle, styled{cyan, flagged.ID})
				} else {
					p.flagged(flagged)
				}
			})
		})
	command.Flags().StringVar(&params.Reason, "reason", "", "what looks wrong, in plain words and with no code")
	enumFlag(command, &params.Kind, "kind", "what sort of doubt it is", params.Kind.Values())
	require(command, "reason")
	return command
}

func (p *printer) flagged(task api.Flagged) {
	name := "\"" + task.SubjectTitle + "\""
	if task.File != "" {
		name += " in " + task.File
	}
	switch {
	case task.Status == knowledge.Applied:
		p.wrapf(2, "%s needs no new task. %s", name, task.RepairWarning().Message)
	case task.AlreadyPending:
		p.wrapf(2, "%s already has task %s.", name, styled{cyan, task.ID})
	default:
		p.wrapf(2, "Flagged %s as task %s.", name, styled{cyan, task.ID})
	}
}

func (a *application) listTasksCommand() *cobra.Command {
	var params api.ListRefreshesParams
	var status knowledge.Status
	var all bool
	command := a.command("list [PATH]", "List the open tasks, oldest first", "freshet refresh list\nfreshet refresh list --status rejected",
		func(ctx context.Context, s *app.Session, args []string) (err error) {
			for _, value := range status.Values() {
				if all {
					params.Statuses = append(params.Statuses, knowledge.Status(value))
				}
			}
			if status != "" {
				params.Statuses = []knowledge.Status{status}
			}
			if params.Path, err = s.Resolve(ctx, argOr(args, 0, "")); err != nil {
				return err
			}
			return callAndShow(ctx, a, s, api.ListRefreshes, params, (*printer).taskTable)
		})
	enumFlag(command, &status, "status", "only this status", status.Values())
	command.Flags().BoolVar(&all, "all", false, "closed tasks too")
	exclusive(command, "status", "all")
	limitFlag(command, &params.Limit)
	return command
}

func (p *printer) taskTable(list api.RefreshList) {
	if len(list.Refreshes) == 0 {
		p.linef("No refresh tasks.")
		return
	}
	colours := map[knowledge.Status]style{knowledge.Pending: yellow, knowledge.Applied: green}
	var rows [][]styled
	for _, task := range list.Refreshes {
		rows = append(rows, []styled{
			{cyan, task.ID}, {colours[task.Status], string(task.Status)}, {plain, subjectPlace(task)}, {plain, task.SubjectTitle},
			{plain, knowledge.Shorten(task.Reason, 120)},
		})
	}
	p.table([]string{"TASK", "STATUS", "WHERE", "TITLE", "REASON"}, rows)
	p.limitReached(list.NextCursor)
}

func subjectPlace(task knowledge.Refresh) string {
	switch {
	case task.Source != knowledge.FromFile:
		return task.SubjectID
	case task.Missing:
		return task.File + " (not here)"
	}
	return placeIn(task.File, task.Line)
}

func (a *application) showTaskCommand() *cobra.Command {
	return a.command("show TASK", "Show a task and its reports, without claiming it", "freshet refresh show q9x4",
		func(ctx context.Context, s *app.Session, args []string) error {
			return callAndShow(ctx, a, s, api.GetRefresh, api.GetRefreshParams{RefreshID: args[0]}, (*printer).task)
		})
}

func (p *printer) task(t knowledge.Refresh) {
	p.linef("%s", styled{bold, "Task " + t.ID})
	p.field("status", string(t.Status))
	if t.Source == knowledge.FromFile {
		p.field("section", fmt.Sprintf("%s \"%s\" in %s", t.SubjectID, t.SubjectTitle, placeIn(t.File, t.Line)))
	} else {
		p.field("entry", fmt.Sprintf("%s \"%s\", a %s at %s", t.SubjectID, t.SubjectTitle, t.SubjectType, t.NodePath))
	}
	if t.Section != nil && t.Section.Repair != nil {
		p.field("repaired on", t.Section.Repair.Branch)
	}
	switch {
	case t.Missing:
		p.field("here", "this checkout lacks the section")
	case t.EditedSinceFlagged && t.File != "":
		p.field("edited", "this checkout has other text than was flagged")
	case t.EditedSinceFlagged:
		p.field("edited", fmt.Sprintf("since it was flagged: see `freshet diff %s %d`", t.SubjectID, t.FlaggedVersion))
	}
	if t.Status == knowledge.InProgress {
		p.field("claimed by", t.ClaimedBy+", until "+localTime(t.LeaseEndsAt))
	}
	if t.ClosedBy != "" {
		p.field("closed by", t.ClosedBy+", "+localTime(t.ClosedAt))
	}
	p.field("note", t.Note)
	if len(t.Reports) == 0 || t.Reports[0].Number != 1 {
		p.field("first reason", t.Reason)
	}
	for _, report := range t.Reports {
		from := fmt.Sprintf("%s, from %s, %s", report.Kind, report.Name(), localTime(report.CreatedAt))
		if report.Branch != "" {
			from += ", on " + report.Branch
		}
		p.linef("\n%s\n%s", styled{dim, from}, block(indent(report.Reason)))
	}
	for _, note := range t.Notes {
		p.linef("\n%s", styled{dim, fmt.Sprintf("%s by %s, %s", note.Action, note.By, localTime(note.CreatedAt))})
		if note.Text != "" {
			p.linef("%s", block(indent(note.Text)))
		}
	}
}

func (a *application) claimCommand() *cobra.Command {
	var params api.ClaimParams
	command := a.command("claim TASK", "Take a task for 30 minutes, and print its brief",
		"freshet refresh claim q9x4\nfreshet refresh claim q9x4 --token TOKEN   # renews the claim",
		func(ctx context.Context, s *app.Session, args []string) error {
			params.RefreshID = args[0]
			return callAndShow(ctx, a, s, api.ClaimRefresh, params, (*printer).brief)
		})
	claimFlags(command, &params.ClaimToken, &params.Force)
	return command
}

func (p *printer) brief(b api.Brief) {
	p.task(b.Refresh)
	for _, earlier := range b.EarlierVerdicts {
		heading := fmt.Sprintf("earlier, %s by %s", earlier.Status, earlier.ClosedBy)
		p.linef("\n%s\n%s", styled{dim, heading}, block(indent(earlier.Reason+"\n"+earlier.Note)))
	}
	subject := b.Subject.Entry
	subject.Content = b.Subject.Body
	p.linef("")
	p.entry(subject)
	p.linef("\n%s\n%s", styled{dim, "For an assistant:"}, block(indent(b.AIInstructions)))
	p.linef("")
	p.field("claim token", b.ClaimToken)
	p.field("to repair", fmt.Sprintf("freshet edit %s --refresh %s", b.SubjectID, b.ID))
	p.field("still true", fmt.Sprintf("freshet refresh resolve %s --status rejected", b.ID))
	p.field("to give up", "freshet refresh release "+b.ID)
}

func (a *application) releaseCommand() *cobra.Command {
	params := api.ResolveParams{Status: knowledge.Pending}
	command := a.command("release TASK", "Give a claimed task back", "freshet refresh release q9x4", a.resolve(&params))
	command.Flags().StringVar(&params.Note, "note", "", "what you learned, for whoever takes it next")
	claimFlags(command, &params.ClaimToken, &params.Force)
	return command
}

func (a *application) resolveCommand() *cobra.Command {
	var params api.ResolveParams
	command := a.command("resolve TASK", "Close a task without editing its text",
		`freshet refresh resolve q9x4 --status rejected --note "Still true: only the test file moved"`, a.resolve(&params))
	enumFlag(command, &params.Status, "status", "the verdict", knowledge.Names(knowledge.Applied, knowledge.Rejected))
	command.Flags().StringVar(&params.Note, "note", "", "why, for whoever flags it next")
	claimFlags(command, &params.ClaimToken, &params.Force)
	require(command, "status")
	return command
}

func (a *application) reopenCommand() *cobra.Command {
	return a.command("reopen TASK", "Open a closed task again, as when its repair was abandoned", "freshet refresh reopen q9x4",
		func(ctx context.Context, s *app.Session, args []string) error {
			params := api.ReopenParams{RefreshID: args[0]}
			return callAndShow(ctx, a, s, api.ReopenRefresh, params, func(p *printer, task knowledge.Refresh) {
				p.linef("Task %s on \"%s\" is %s.", styled{cyan, task.ID}, task.SubjectTitle, task.Status)
			})
		})
}

func (a *application) resolve(params *api.ResolveParams) action {
	return func(ctx context.Context, s *app.Session, args []string) error {
		params.RefreshID = args[0]
		return callAndShow(ctx, a, s, api.ResolveRefresh, *params, func(p *printer, resolved api.Resolved) {
			p.linef("Task %s on \"%s\" is %s.", styled{cyan, resolved.ID}, resolved.SubjectTitle, resolved.Status)
			if resolved.Status == knowledge.Rejected && resolved.IsOnSection() {
				p.wrapf(2, "That settles its findings in this workspace only. For CI and other clones, use `freshet check --dismiss ID`.")
			}
			p.followUp(resolved.FollowUpID)
		})
	}
}

func (p *printer) followUp(refreshID string) {
	if refreshID != "" {
		p.linef("A report came in after your brief, and is now task %s.", styled{cyan, refreshID})
	}
}
