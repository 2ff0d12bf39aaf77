package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) workspaceCommand() *cobra.Command {
	var params workspace.InitParams
	initialize := a.command("init", "Give this folder a workspace; in git, the first write does that",
		"freshet workspace init\nfreshet workspace init --new   # part a copied folder from the original's workspace",
		func(ctx context.Context, s *app.Session, _ []string) error {
			attached, err := s.Workspace.Init(ctx, params)
			return a.showAttached(attached, err)
		})
	initialize.Flags().BoolVar(&params.New, "new", false, "start an empty workspace even if there is one, which is kept")
	use := a.command("use WORKSPACE", "Attach this clone to a workspace on this machine",
		"freshet workspace list\nfreshet workspace use 3fd8",
		func(ctx context.Context, s *app.Session, args []string) error {
			attached, err := s.Workspace.Use(ctx, args[0])
			return a.showAttached(attached, err)
		})
	list := a.command("list", "List the workspaces on this machine", "freshet workspace list", a.listWorkspaces)
	return parent("workspace", "Choose which knowledge a folder has", initialize, list, use)
}

func (a *application) showAttached(attached workspace.Attached, err error) error {
	if err != nil {
		return err
	}
	return a.show(attached, func(p *printer) {
		if attached.Created {
			p.linef("Started workspace %s for %s.", styled{cyan, attached.ID}, attached.Root)
		} else {
			p.linef("%s uses workspace %s, which has %s.", attached.Root, styled{cyan, attached.ID},
				knowledge.Count(attached.Entries, "entry", "entries"))
		}
		if attached.Previous != "" {
			p.linef("The one it had is kept. Go back with: freshet workspace use %s", attached.Previous)
		}
	})
}

func (a *application) listWorkspaces(ctx context.Context, s *app.Session, _ []string) error {
	workspaces, err := s.Workspace.List(ctx)
	if err != nil {
		return err
	}
	return a.show(map[string]any{"workspaces": workspaces}, func(p *printer) {
		if len(workspaces) == 0 {
			p.linef("No workspaces yet. In a git repository the first write makes one; elsewhere, `freshet workspace init` does.")
			return
		}
		var rows [][]styled
		for _, w := range workspaces {
			state := styled{red, w.Problem}
			if w.Current && w.Problem == "" {
				state = styled{green, "current"}
			}
			rows = append(rows, []styled{{cyan, w.ID}, {plain, w.Name}, {plain, strconv.Itoa(w.Entries)}, {plain, w.Folder}, state})
		}
		p.table([]string{"ID", "NAME", "ENTRIES", "MADE IN", ""}, rows)
	})
}

// offerWorkspace tells a person in a fresh clone where its entries and tasks are: with a team, or in another clone's workspace.
func (a *application) offerWorkspace(ctx context.Context, s *app.Session) {
	if id, _ := s.WorkspaceID(ctx); id != "" || a.asJSON {
		return
	}
	if status, _ := s.Workspace.TeamStatus(ctx, api.NoParams{}); status.Offered != "" { // the command itself reports a problem
		newPrinter(a.Err).teamOffer(status)
	} else if other := s.Workspace.OfAnotherClone(ctx); other.ID != "" {
		newPrinter(a.Err).linef("%s", other.UseAdvice())
	}
}
