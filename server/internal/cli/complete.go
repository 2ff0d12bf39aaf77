package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const maxCompletions = 2000

// completeArguments completes each argument by its name in the use line.
func (a *application) completeArguments(use string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		expected := strings.Fields(use)[1:]
		if len(expected) == 0 || (len(args) >= len(expected) && !strings.Contains(use, "...")) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		word := strings.Trim(expected[min(len(args), len(expected)-1)], "[].")
		if word == "PATH" {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var choices []cobra.Completion
		if strings.Contains(word, "|") {
			choices = strings.Split(word, "|")
		} else if word == "CLIENT" {
			choices = connect.IDs()
		} else if s, err := a.openSession(command.Context()); err == nil {
			s.CheckTimeout = 0
			choices = idsFor(command.Context(), s, word, command.Name() == "restore" || command.Name() == "purge")
		}
		choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, typed) })
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}

// idsFor lists ids with their titles. A failure is no completions: a shell has nowhere to show it.
func idsFor(ctx context.Context, s *app.Session, word string, archived bool) (choices []cobra.Completion) {
	page := api.Page{Limit: maxCompletions}
	add := func(id, title string) {
		choices = append(choices, cobra.CompletionWithDesc(id, inline(knowledge.Shorten(title, 60))))
	}
	switch word {
	case "ID":
		list, _ := api.ListEntries.Call(ctx, s, api.ListEntriesParams{Archived: archived, Page: page})
		for _, entry := range list.Entries {
			add(entry.ID, entry.Title)
		}
		for _, section := range list.Sections {
			add(section.ID, section.Title)
		}
	case "TASK":
		list, _ := api.ListRefreshes.Call(ctx, s, api.ListRefreshesParams{Page: page})
		for _, task := range list.Refreshes {
			add(task.ID, task.SubjectTitle)
		}
	case "WORKSPACE":
		workspaces, _ := s.Workspace.List(ctx)
		for _, workspace := range workspaces {
			add(workspace.ID, workspace.Name)
		}
	}
	return choices
}
