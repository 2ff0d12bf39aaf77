package console

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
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
	return v.render("task", task.SubjectTitle, struct {
		knowledge.Refresh
		Entry knowledge.Entry
	}{task, entry.Entry})
}

func taskPath(id string) string { return "tasks/" + url.PathEscape(id) }

// lastReport is the number of the newest report on a page, so that closing the task from there leaves later ones open.
func lastReport(reports []knowledge.Report) int {
	if len(reports) == 0 {
		return 0
	}
	return reports[len(reports)-1].Number
}

func resolveTask(v *visit) error {
	verdict := api.ResolveParams{
		RefreshID: v.id(), Status: knowledge.Status(v.field("status")), Note: textfile.UnixLines(strings.TrimSpace(v.field("note"))),
		Force: v.field("force") != "", LastReportRead: v.number("last_report"),
	}
	task, err := call(v, api.ResolveRefresh, verdict)
	// The service accepts a verdict that the task has already, and keeps the earlier one.
	keptAnother := err == nil && !task.Status.IsOpen() && (task.ClosedBy != v.session.Name() || task.Note != verdict.Note)
	switch code := knowledge.CodeOf(err); {
	case code == knowledge.Conflict || keptAnother:
		return knowledge.Errorf(knowledge.Conflict, "This task had been closed already, so nothing was changed.")
	case code == knowledge.Claimed:
		return knowledge.Errorf(code,
			"Somebody else has claimed this task, so nothing was changed. Wait for them, or have an admin take it over here.")
	case err != nil:
		return err
	case task.FollowUpID != "":
		return v.redirect(taskPath(task.FollowUpID), "unread")
	}
	return v.redirect("tasks", string(task.Status))
}

// chart is the queue's health in the units of its drawing.
type chart struct {
	Weeks          []weekBars
	Most           int
	Opened, Closed int
	Ages           []ageBar
	Waiting        int
}

type weekBars struct {
	api.Week
	X                          int
	OpenedHeight, ClosedHeight int
	IsLabelled                 bool
}

type ageBar struct {
	Label string
	Tasks int
}

func chartOf(health api.Health) chart {
	const weekWidth, height = 34, 80
	c := chart{Most: 1}
	for _, week := range health.Weeks {
		c.Most = max(c.Most, week.Opened, week.Closed)
		c.Opened += week.Opened
		c.Closed += week.Closed
	}
	// Rounding up keeps one task among many in sight.
	scale := func(count int) int { return (count*height + c.Most - 1) / c.Most }
	for i, week := range health.Weeks {
		c.Weeks = append(c.Weeks, weekBars{week, i * weekWidth, scale(week.Opened), scale(week.Closed), (len(health.Weeks)-i)%2 == 1})
	}
	for i, band := range health.Waiting {
		label := fmt.Sprintf("Over %d days", band.FromDays)
		if i == 0 {
			label = "Under a day"
		} else if i+1 < len(health.Waiting) {
			label = fmt.Sprintf("%d to %d days", band.FromDays, health.Waiting[i+1].FromDays)
		}
		c.Ages = append(c.Ages, ageBar{label, band.Tasks})
		c.Waiting += band.Tasks
	}
	return c
}
