package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

func (a *application) historyCommand() *cobra.Command {
	var params api.HistoryParams
	command := a.command("history ID", "List the versions of an entry or a section, newest first", "freshet history 7k2m",
		func(ctx context.Context, s *app.Session, args []string) error {
			params.ID = args[0]
			return callAndShow(ctx, a, s, api.GetHistory, params, func(p *printer, history api.History) {
				p.label(history.Current.Label(), string(history.Current.NodePath))
				var rows [][]styled
				for _, v := range history.Versions {
					rows = append(rows, []styled{
						{cyan, strconv.Itoa(v.Number)}, {plain, localTime(v.CreatedAt)}, {plain, changeOf(v)},
						{plain, cmp.Or(v.Name(), "(not committed)")},
						{plain, v.Branch}, {plain, v.RefreshID},
					})
				}
				p.table([]string{"VERSION", "WHEN", "CHANGE", "BY", "BRANCH", "TASK"}, rows)
				p.limitReached(history.NextCursor)
			})
		})
	limitFlag(command, &params.Limit)
	return command
}

// changeOf says how a version came to be.
func changeOf(v knowledge.Version) string {
	switch {
	case v.Committed:
		return "commit " + v.Commit[:8]
	case v.Action != knowledge.Revert:
		return string(v.Action)
	case v.RevertedTo == 0:
		return "undo" // it takes back one edit of a section, and names no version
	}
	return "revert to " + strconv.Itoa(v.RevertedTo)
}

type difference struct {
	ID       string              `json:"id"`
	From     int                 `json:"from"`
	To       int                 `json:"to"`
	Diff     string              `json:"diff"`
	Warnings []knowledge.Warning `json:"warnings,omitzero"`
}

func (a *application) diffCommand() *cobra.Command {
	return a.command("diff ID [N [M]]", "Compare two versions of an entry",
		"freshet diff 7k2m        # the last change\nfreshet diff 7k2m 1      # version 1 against the current one\nfreshet diff 7k2m 1 2",
		func(ctx context.Context, s *app.Session, args []string) error {
			current, err := exchange.EntryAt(ctx, s, args[0], nil)
			if err != nil {
				return err
			}
			numbers := [2]int{current.Version - 1, current.Version}
			var texts [2]string
			for i := range numbers {
				if i+1 < len(args) {
					if numbers[i], err = strconv.Atoi(args[i+1]); err != nil {
						return misuse(fmt.Sprintf("%q is not a version number.", args[i+1]))
					}
				} else if numbers[i] == 0 {
					continue // a first version is compared with nothing
				}
				version, err := exchange.ReadDocument(ctx, s, exchange.ReadDocumentParams{ID: current.ID, Version: &numbers[i]})
				if err != nil {
					return err
				}
				texts[i] = version.Text
			}
			result := difference{ID: current.ID, From: numbers[0], To: numbers[1], Warnings: current.Warnings}
			result.Diff = textfile.Diff(fmt.Sprint("version ", result.From), fmt.Sprint("version ", result.To), texts[0], texts[1])
			return a.show(result, func(p *printer) {
				p.warnings("", result.Warnings)
				p.diff(result.Diff)
				if result.Diff == "" {
					p.linef("Versions %d and %d say the same.", result.From, result.To)
				}
			})
		})
}

func (a *application) revertCommand() *cobra.Command {
	var to int
	var precondition api.Precondition
	var command *cobra.Command
	command = a.command("revert ID", "Bring back an earlier version, as a new one", "freshet revert 7k2m --to 1",
		func(ctx context.Context, s *app.Session, args []string) (err error) {
			if !command.Flags().Changed("to") {
				if to, err = versionBeforeLast(ctx, s, args[0]); err != nil {
					return err
				}
			}
			result, err := api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: args[0], RevertTo: &to, Precondition: precondition})
			return a.showWrite("Reverted", result, err)
		})
	command.Flags().IntVar(&to, "to", 0, "the version `N` to bring back (default: the one before the last change)")
	versionFlag(command, &precondition)
	return command
}

func versionBeforeLast(ctx context.Context, s *app.Session, id string) (int, error) {
	history, err := api.GetHistory.Call(ctx, s, api.HistoryParams{ID: id})
	if err != nil {
		return 0, err
	}
	if len(history.Versions) < 2 {
		return 0, knowledge.Errorf(knowledge.InvalidArgs, "It has only one version, so there is no change to take back.")
	}
	return history.Versions[1].Number, nil
}
