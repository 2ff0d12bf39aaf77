package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

func (a *app) listCommand() *cobra.Command {
	var params api.ListEntriesParams
	command := a.command("list [PATH]", "List the entries at or below a path",
		"freshet list\nfreshet list apps/web --kind rule\nfreshet list --archived",
		func(ctx context.Context, s *session.Session, args []string) (err error) {
			if params.Path, err = s.Resolve(ctx, argOr(args, 0, "")); err != nil {
				return err
			}
			return callAndShow(ctx, a, s, api.ListEntries, params, func(p *printer, list api.EntryList) {
				switch {
				case len(list.Entries) > 0:
					p.entryTable(list.Entries)
					p.limitReached(list.NextCursor)
				case params == api.ListEntriesParams{}:
					p.linef("No entries yet. Bring in your instruction files with `freshet import`, or write one with `freshet add`.")
				default:
					p.linef("No entries match.")
				}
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
	p.table([]string{"ID", "KIND", "PATH", "TITLE", ""}, rows)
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
		return "drifted"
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

func (a *app) showCommand() *cobra.Command {
	var version int
	var command *cobra.Command
	command = a.command("show ID", "Show an entry", "freshet show 7k2m\nfreshet show 7k2m --version 1",
		func(ctx context.Context, s *session.Session, args []string) error {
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
	if e.Origin != nil {
		p.field("origin", e.Origin.String())
	}
	p.field("version", strconv.Itoa(e.Version)+", "+localTime(e.UpdatedAt))
	if e.Archived {
		p.field("archived", "yes; `freshet restore "+e.ID+"` brings it back")
	}
	p.warnings("", e.Warnings)
	p.linef("\n%s", block(e.Content))
}

func (a *app) searchCommand() *cobra.Command {
	var params api.SearchParams
	command := a.command("search QUERY...", "Find entries by the words in them",
		"freshet search retry policy\nfreshet search redis --kind memory --path apps/web",
		func(ctx context.Context, s *session.Session, args []string) (err error) {
			if params.Path, err = s.Resolve(ctx, string(params.Path)); err != nil {
				return err
			}
			params.Query = strings.Join(args, " ")
			return callAndShow(ctx, a, s, api.Search, params, func(p *printer, result api.SearchResult) {
				if len(result.Entries) == 0 {
					p.linef("No entry has all of those words.")
				}
				for _, match := range result.Entries {
					p.label(match.Label(), string(match.NodePath))
					p.linef("    %s", match.Snippet)
				}
				p.limitReached(result.NextCursor)
			})
		})
	enumFlag(command, &params.Kind, "kind", "only this kind", params.Kind.Values())
	command.Flags().StringVar((*string)(&params.Path), "path", "", "only at or below `PATH`")
	limitFlag(command, &params.Limit)
	return command
}

func (p *printer) label(l knowledge.Label, detail string) {
	p.linef("%s  %s  %s", styled{cyan, l.ID}, styled{bold, l.Title}, styled{dim, kindLabel(l.Kind, l.Priority) + ", " + detail})
	p.warnings("    ", l.Warnings)
}

func (a *app) contextCommand() *cobra.Command {
	var intent string
	command := a.command("context [PATH...]", "Show what an assistant is told about some files, and why",
		"freshet context apps/web/login.tsx\nfreshet context src/api --intent \"add retries to the client\"",
		func(ctx context.Context, s *session.Session, args []string) error {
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
	if len(c.Entries)+len(c.More) == 0 {
		p.linef("Nothing applies to %s.", strings.Join(knowledge.Names(c.Paths...), ", "))
	} else {
		p.linef("%s", styled{dim, "For " + strings.Join(knowledge.Names(c.Paths...), ", ")})
	}
	for _, entry := range c.Entries {
		p.linef("")
		p.label(entry.Label(), entry.Why)
		p.linef("%s", block(indent(entry.Content)))
	}
	if len(c.More) > 0 {
		p.linef("\n%s", styled{dim, "By title only:"})
	}
	for _, listed := range c.More {
		p.label(listed.Label, listed.Why)
	}
	if omitted := c.Omitted; omitted.Total() > 0 {
		p.linef("\nLeft out for lack of room: %s, %s and %s.",
			count(omitted.Rules, "rule", "rules"), count(omitted.Memories, "memory", "memories"), count(omitted.Skills, "skill", "skills"))
	}
	if c.Note != "" {
		p.linef("\nThe assistant is also told: %s", c.Note)
	}
	if c.OpenRefreshes > 0 {
		p.linef("\n%s open: see `freshet refresh list`.", count(c.OpenRefreshes, "refresh task is", "refresh tasks are"))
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
