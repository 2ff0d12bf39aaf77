package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) listCommand() *cobra.Command {
	var params api.ListEntriesParams
	command := a.command("list [PATH]", "List the entries and sections at or below a path",
		"freshet list\nfreshet list apps/web --kind rule\nfreshet list --archived",
		func(ctx context.Context, s *app.Session, args []string) (err error) {
			s.Workspace.NeedServer() // scripts take a list for all that there is
			if params.Path, err = s.Resolve(ctx, argOr(args, 0, "")); err != nil {
				return err
			}
			return callAndShow(ctx, a, s, api.ListEntries, params, func(p *printer, list api.EntryList) {
				switch {
				case len(list.Entries)+len(list.Sections) > 0:
					p.entryTable(list.Entries)
					if len(list.Entries) > 0 && len(list.Sections) > 0 {
						p.linef("")
					}
					p.sectionTable(list.Sections)
					p.limitReached(list.NextCursor)
				case params == api.ListEntriesParams{}:
					p.linef("No instructions yet. Write them in a file such as AGENTS.md, or as an entry with `freshet add`.")
				default:
					p.linef("Nothing matches.")
				}
				p.unread(list.Unread)
			})
		})
	enumFlag(command, &params.Kind, "kind", "only this kind", params.Kind.Values())
	command.Flags().BoolVar(&params.Archived, "archived", false, "list deleted entries instead")
	command.Flags().BoolVar(&params.Flagged, "flagged", false, "only entries with an open refresh task")
	limitFlag(command, &params.Limit)
	return command
}

func (p *printer) entryTable(entries []knowledge.Entry) {
	var rows [][]styled
	for _, e := range entries {
		rows = append(rows, []styled{
			{cyan, e.ID}, {plain, kindLabel(e.Kind, e.Priority)}, {plain, string(e.NodePath)}, {plain, e.Title}, {yellow, doubtLabel(e)},
		})
	}
	if len(rows) > 0 {
		p.table([]string{"ID", "KIND", "PATH", "TITLE", ""}, rows)
	}
}

func (p *printer) sectionTable(sections []api.FileSection) {
	var rows [][]styled
	for _, s := range sections {
		rows = append(rows, []styled{
			{cyan, s.ID}, {plain, string(s.Kind)}, {plain, placeIn(s.File, s.Line)}, {plain, s.Title},
			{yellow, doubtLabel(knowledge.Entry{Warnings: s.Warnings})},
		})
	}
	if len(rows) > 0 {
		p.table([]string{"SECTION", "KIND", "FILE", "TITLE", ""}, rows)
	}
}

// placeIn writes a place as terminals link it, and as `refresh request` takes it. A deleted section has no line.
func placeIn(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

func (p *printer) unread(problems []string) {
	for _, problem := range problems {
		p.linef("%s %s", styled{yellow, "Not read:"}, problem)
	}
}

func kindLabel(kind knowledge.Kind, priority knowledge.Priority) string {
	if priority == knowledge.High || priority == knowledge.Low {
		return string(kind) + " (" + string(priority) + ")"
	}
	return string(kind)
}

func doubtLabel(entry knowledge.Entry) string {
	switch {
	case entry.OpenTaskID() != "":
		return "flagged"
	case len(entry.Warnings) > 0:
		return "stale"
	}
	return ""
}

func (p *printer) limitReached(nextCursor string) {
	if nextCursor != "" {
		p.linef("%s", styled{dim, "There are more. Raise --limit to see them."})
	}
}

func (p *printer) warnings(indent string, warnings []knowledge.Warning) {
	for _, warning := range warnings {
		if warning.RefreshID != "" {
			warning.Message += " (task " + warning.RefreshID + ")"
		}
		p.linef("%s%s", indent, styled{yellow, "! " + warning.Message})
	}
}

// field prints a labelled value, unless it is empty.
func (p *printer) field(label, value string) {
	if value != "" {
		p.linef("%s%s", styled{dim, label + strings.Repeat(" ", 13-len(label))}, value)
	}
}

func (a *application) showCommand() *cobra.Command {
	var version int
	var command *cobra.Command
	command = a.command("show ID", "Show an entry or a section", "freshet show 7k2m\nfreshet show 7k2m --version 1",
		func(ctx context.Context, s *app.Session, args []string) error {
			entry, err := exchange.EntryAt(ctx, s, args[0], ifGiven(command, "version", version))
			if err != nil {
				return err
			}
			return a.show(entry, func(p *printer) { p.entry(entry.Entry) })
		})
	command.Flags().IntVar(&version, "version", 0, "show it as it was at version `N`")
	return command
}

func (p *printer) entry(e knowledge.Entry) {
	p.linef("%s", styled{bold, e.Title})
	p.field("id", e.ID)
	p.field("kind", string(e.Kind))
	p.field("priority", string(e.Priority))
	p.field("path", string(e.NodePath))
	p.field("globs", strings.Join(e.Globs, "  "))
	p.field("related", strings.Join(knowledge.Names(e.RelatedPaths...), "  "))
	if e.Activation != knowledge.Auto {
		p.field("activation", string(e.Activation))
	}
	p.field("description", e.Description)
	switch {
	case e.IsSection():
		p.field("file", placeIn(e.Origin.File.Rel(), e.Line))
	case e.Origin != nil:
		p.field("origin", e.Origin.String())
	}
	p.field("version", strconv.Itoa(e.Version)+", "+localTime(e.UpdatedAt))
	if e.Archived {
		p.field("archived", "yes; `freshet restore "+e.ID+"` brings it back")
	}
	p.warnings("", e.Warnings)
	p.linef("\n%s", block(e.Content))
}

func (a *application) searchCommand() *cobra.Command {
	var params api.SearchParams
	command := a.command("search QUERY...", "Find entries and sections by the words in them",
		"freshet search retry policy\nfreshet search redis --kind memory --path apps/web",
		func(ctx context.Context, s *app.Session, args []string) (err error) {
			if params.Path, err = s.Resolve(ctx, string(params.Path)); err != nil {
				return err
			}
			params.Query = strings.Join(args, " ")
			return callAndShow(ctx, a, s, api.Search, params, func(p *printer, result api.SearchResult) {
				if len(result.Entries)+len(result.Sections) == 0 {
					p.linef("Nothing has all of those words.")
				}
				if len(result.Near) > 0 {
					p.linef("These have some of them:\n")
				}
				for _, match := range result.Near {
					p.label(match.Label(), cmp.Or(match.Label().File, string(match.NodePath)))
					p.linef("    %s", match.Snippet)
				}
				for _, match := range result.Entries {
					p.label(match.Label(), string(match.NodePath))
					p.linef("    %s", match.Snippet)
				}
				for _, section := range result.Sections {
					p.label(section.Label(), placeIn(section.File, section.Line))
					p.linef("    %s", section.Snippet)
				}
				p.limitReached(result.NextCursor)
				p.unread(result.Unread)
			})
		})
	enumFlag(command, &params.Kind, "kind", "only this kind", params.Kind.Values())
	command.Flags().StringVar((*string)(&params.Path), "path", "", "only at or below `PATH`")
	limitFlag(command, &params.Limit)
	return command
}

func (p *printer) label(l knowledge.Label, detail string) {
	if l.Kind != "" {
		detail = kindLabel(l.Kind, l.Priority) + ", " + detail
	}
	p.linef("%s  %s  %s", styled{cyan, l.ID}, styled{bold, l.Title}, styled{dim, detail})
	p.warnings("    ", l.Warnings)
}

func (a *application) contextCommand() *cobra.Command {
	var intent string
	command := a.command("context [PATH...]", "Show what an assistant is told about some files, and why",
		"freshet context apps/web/login.tsx\nfreshet context src/api --intent \"add retries to the client\"",
		func(ctx context.Context, s *app.Session, args []string) error {
			result, err := s.Context(ctx, delivery.ContextParams{Paths: args, Intent: intent})
			if err != nil {
				return err
			}
			return a.show(result, func(p *printer) { p.context(result) })
		})
	command.Flags().StringVar(&intent, "intent", "", "what the assistant is about to do")
	return command
}

func (p *printer) context(c delivery.Context) {
	if c.IsEmpty() {
		p.linef("Nothing applies to %s.", strings.Join(knowledge.Names(c.Paths...), ", "))
	} else {
		p.linef("%s", styled{dim, "For " + strings.Join(knowledge.Names(c.Paths...), ", ")})
	}
	for _, entry := range c.Entries {
		p.linef("")
		p.label(entry.Label(), entry.Why)
		p.linef("%s", block(indent(entry.Content)))
	}
	for _, section := range c.Sections {
		p.linef("")
		place := placeIn(section.File, section.Line)
		if section.Part {
			place += ", in part"
		}
		p.label(section.Label(), place)
		p.linef("%s", block(indent(section.Content)))
	}
	if len(c.More) > 0 {
		p.linef("\n%s", styled{dim, "By title only:"})
	}
	for _, listed := range c.More {
		p.label(listed.Label, cmp.Or(listed.File, listed.Why))
	}
	if omitted := c.Omitted; omitted.Total() > 0 {
		p.linef("\nLeft out for lack of room: %s, %s and %s.",
			knowledge.Count(omitted.Rules, "rule", "rules"), knowledge.Count(omitted.Memories, "memory", "memories"),
			knowledge.Count(omitted.Skills, "skill", "skills"))
	}
	if c.Note != "" {
		p.linef("\nThe assistant is also told: %s", c.Note)
	}
	p.unread(c.Unread)
	if c.OpenRefreshes > 0 {
		p.linef("\n%s open: see `freshet refresh list`.", knowledge.Count(c.OpenRefreshes, "refresh task is", "refresh tasks are"))
	}
}

func indent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			out.WriteString("    ")
		}
		out.WriteString(line)
	}
	return out.String()
}
