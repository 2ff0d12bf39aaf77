package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/home/usage"
	"freshet/server/internal/knowledge"
)

// mostStatusRows keeps the status to one screen. Its JSON has every row.
const mostStatusRows = 5

func (a *application) statusCommand() *cobra.Command {
	return a.command("status", "Sum up what is stale, what waits, what is always on and what goes unused", "freshet status",
		func(ctx context.Context, s *app.Session, _ []string) error {
			stopWaiting := showWait(a.Err)
			summary, err := s.Status(ctx)
			stopWaiting()
			if err != nil {
				return err
			}
			return a.show(summary, func(p *printer) { p.status(summary, isConnected(s)) })
		})
}

// isConnected reports whether some assistant has Freshet's server: from a plugin, or in the user's or the repository's settings.
func isConnected(s *app.Session) bool {
	user, err := userPlace()
	if err != nil {
		return false
	}
	for _, client := range connect.All() {
		if _, hasPlugin := client.FindPlugin(user.Home, s.Checkout.Root); hasPlugin {
			return true
		}
		for _, place := range []connect.Place{user, {Project: s.Checkout.Root}} {
			if found, _ := client.Registered(place); len(found.Servers) > 0 { // doctor tells of settings that cannot be read
				return true
			}
		}
	}
	return false
}

func (p *printer) status(s app.Summary, isConnected bool) {
	p.statusLine("Instructions", fmt.Sprintf("%s with %s, and %s in Freshet", knowledge.Count(s.Files, "file", "files"),
		knowledge.Count(s.Sections, "section", "sections"), knowledge.Count(s.Entries, "entry", "entries")))
	p.statusLine("Findings", findingsSummary(s))
	p.statusLine("Statements", s.Statements.Progress())
	p.statusLine("Tasks", tasksSummary(s))

	var loads []string
	withRepeats := 0
	for _, load := range s.AlwaysOn {
		withRepeats += load.Bytes
		loads = append(loads, fmt.Sprintf("%9s  %s", byteSize(load.Bytes), cmp.Or(load.File, "(entries in Freshet)")))
	}
	summary := byteSize(s.AlwaysOnBytes) + " applies to every conversation"
	if withRepeats > s.AlwaysOnBytes {
		summary += ", counting once what the files repeat"
	}
	p.statusLine("Always on", summary)
	p.statusRows(loads)

	if s.ActiveDays == 0 {
		advice := "Run `freshet connect`."
		if isConnected {
			advice = "One is connected, so this fills in as it works."
		}
		p.statusLine("Not delivered", fmt.Sprintf("Unknown: no assistant has used Freshet here in %d days. %s", usage.Days, advice))
	} else {
		p.statusLine("Not delivered", fmt.Sprintf(
			"%s on this machine in the last %d days, which had %s of use", knowledge.Count(len(s.Undelivered), "text", "texts"),
			usage.Days, knowledge.Count(s.ActiveDays, "day", "days")))
	}
	p.statusRows(undeliveredRows(s.Undelivered))
	p.gaps(s.Unchecked)
	p.setAside(s.SetAside)
}

func (p *printer) statusLine(title, text string) {
	p.wrapf(15, "%s  %s", styled{bold, fmt.Sprintf("%-13s", title)}, text)
}

func (p *printer) statusRows(rows []string) {
	for _, row := range rows[:min(len(rows), mostStatusRows)] {
		p.statusLine("", row)
	}
	if extra := len(rows) - mostStatusRows; extra > 0 {
		p.statusLine("", fmt.Sprintf("%9s  and %d more; --json has them all", "", extra))
	}
}

func findingsSummary(s app.Summary) string {
	switch {
	case s.SureFindings+s.PossibleFindings == 0:
		return "None"
	case s.PossibleFindings == 0:
		return fmt.Sprintf("%d sure: see `freshet check`", s.SureFindings)
	}
	return fmt.Sprintf("%d sure and %d possible: see `freshet check --all`", s.SureFindings, s.PossibleFindings)
}

func tasksSummary(s app.Summary) string {
	if s.OpenTasks == 0 {
		return "None open"
	}
	age := "less than a day"
	if s.OldestTaskDays > 0 {
		age = knowledge.Count(s.OldestTaskDays, "day", "days")
	}
	return fmt.Sprintf("%d open, %d of them being repaired; the oldest has waited %s", s.OpenTasks, s.ClaimedTasks, age)
}

// undeliveredRows counts the texts of each file, and puts the file with most first.
func undeliveredRows(texts []app.Undelivered) (rows []string) {
	counts := map[string]int{}
	for _, text := range texts {
		counts[cmp.Or(text.File, "(entries in Freshet)")]++
	}
	mostFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, file := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		rows = append(rows, fmt.Sprintf("%9d  %s", counts[file], file))
	}
	return rows
}

func byteSize(bytes int) string {
	if bytes < 1000 {
		return knowledge.Count(bytes, "byte", "bytes")
	}
	return fmt.Sprintf("%.1f KB", float64(bytes)/1000)
}
