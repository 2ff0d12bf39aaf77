package console

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

func showQueue(v *visit) error {
	params := api.ListRefreshesParams{Page: v.page()}
	showsClosed := v.field("show") == "closed"
	if showsClosed {
		params.Statuses = []knowledge.Status{knowledge.Applied, knowledge.Rejected, knowledge.Superseded}
	}
	list, listErr := call(v, api.ListRefreshes, params)
	health, healthErr := call(v, api.GetHealth, api.NoParams{})
	if err := cmp.Or(listErr, healthErr); err != nil {
		return err
	}
	return v.render("queue", "Refresh tasks", struct {
		api.RefreshList
		ShowsClosed bool
		Chart       chart
	}{list, showsClosed, chartOf(health)})
}

func showTask(v *visit) error {
	task, err := call(v, api.GetRefresh, api.GetRefreshParams{RefreshID: v.id()})
	if err != nil {
		return err
	}
	// Only a checkout has a section's text.
	var entry api.EntryResult
	if !task.IsOnSection() {
		if entry, err = call(v, api.GetEntry, api.GetEntryParams{ID: task.SubjectID}); err != nil {
			return err
		}
	}
	return v.render("task", task.SubjectTitle, taskPage{task, entry.Entry})
}

type taskPage struct {
	knowledge.Refresh
	Entry knowledge.Entry
}

// Heading is the path of headings down to the task's section, as a checkout last had it.
func (p taskPage) Heading() (names []string) {
	for _, heading := range p.Section.Latest().Heading {
		names = append(names, markdown.PlainText(heading))
	}
	return names
}

// MayReopen is false for a task that was merged into another, and for one whose entry is in the archive.
func (p taskPage) MayReopen() bool {
	return (p.Status == knowledge.Applied || p.Status == knowledge.Rejected) && !p.Entry.Archived
}

// placeOf is where a task's section is, by the newest report that says.
func placeOf(task knowledge.Refresh) string {
	for _, report := range slices.Backward(task.Reports) {
		if at := report.Location; at != nil && at.File.Rel() == task.File {
			return fmt.Sprintf("%s:%d", task.File, at.Line)
		}
	}
	return task.File
}

func taskPath(id string) string { return "tasks/" + url.PathEscape(id) }

// lastReport is the number of the newest report on a page, so that closing the task from there leaves later ones open.
func lastReport(reports []knowledge.Report) int {
	if len(reports) == 0 {
		return 0
	}
	return reports[len(reports)-1].Number
}

var errTaskClosed = knowledge.Errorf(knowledge.Conflict, "This task had been closed already, so nothing was changed.")

func (v *visit) typedNote() string { return textfile.UnixLines(strings.TrimSpace(v.field("note"))) }

func agreeWithTask(v *visit) error {
	_, err := call(v, api.AgreeRefresh, api.AgreeParams{RefreshID: v.id(), Note: v.typedNote()})
	if knowledge.CodeOf(err) == knowledge.Conflict {
		return errTaskClosed
	}
	if err != nil {
		return err
	}
	return v.redirect(taskPath(v.id()), "agreed")
}

func reopenTask(v *visit) error {
	open, err := call(v, api.ReopenRefresh, api.ReopenParams{RefreshID: v.id()})
	if err != nil {
		return err
	}
	if !strings.HasPrefix(open.ID, v.id()) {
		return v.redirect(taskPath(open.ID), "reopened-into")
	}
	return v.redirect(taskPath(open.ID), "reopened")
}

// resolveTask stays on the task's page, which shows the note and offers the way back.
func resolveTask(v *visit) error {
	if v.field("status") == string(knowledge.Agreed) {
		return agreeWithTask(v)
	}
	verdict := api.ResolveParams{
		RefreshID: v.id(), Status: knowledge.Status(v.field("status")), Note: v.typedNote(),
		Force: v.field("force") != "", LastReportRead: v.number("last_report"),
	}
	task, err := call(v, api.ResolveRefresh, verdict)
	// The service accepts a verdict that the task has already, and keeps the earlier one.
	keptAnother := err == nil && !task.Status.IsOpen() && (task.ClosedBy != v.session.Name() || task.Note != verdict.Note)
	switch code := knowledge.CodeOf(err); {
	case code == knowledge.Conflict || keptAnother:
		return errTaskClosed
	case code == knowledge.Claimed:
		return knowledge.Errorf(code,
			"Somebody else has claimed this task, so nothing was changed. Wait for them, or have an admin take it over here.")
	case err != nil:
		return err
	case task.FollowUpID != "":
		return v.redirect(taskPath(task.FollowUpID), "unread")
	}
	return v.redirect(taskPath(task.ID), string(task.Status))
}
