package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team/replica"
)

func (a *application) teamCommand() *cobra.Command {
	return parent("team", "Share one workspace through a server",
		a.ownerCommand("create NAME", "On the server's machine, make a workspace and its owner",
			"freshet team create shop --owner owner@example.com", service.Teams.Create, true),
		a.joinCommand(),
		a.command("status", "Show which team this repository is in, and your role", "freshet team status", a.teamStatus),
		a.command("leave", "Return to the local workspace, and forget the token", "freshet team leave", a.leaveTeam),
		a.command("console", "Print a link that signs a browser in to the web console, once", "freshet team console", a.consoleLink),
		a.membersCommand(), a.inviteCommand(), a.roleCommand(), a.revokeCommand(), a.tokenCommand(),
		a.ownerCommand("recover WORKSPACE", "On the server's machine, give a locked-out team an owner",
			"freshet team recover shop --owner owner@example.com", service.Teams.Recover, false),
		a.backupCommand(),
	)
}

func (a *application) teamStatus(ctx context.Context, s *app.Session, _ []string) error {
	status, err := s.Workspace.TeamStatus(ctx, api.NoParams{})
	if err != nil {
		return err
	}
	if status.URL == "" {
		if _, err := s.WorkspaceID(ctx); err != nil {
			return err
		}
		return a.show(status, func(p *printer) {
			p.linef("This repository uses its local workspace.")
			p.teamOffer(status)
		})
	}
	described, err := api.DescribeTeam.Call(ctx, s, api.NoParams{})
	if err != nil {
		return fmt.Errorf("This repository is in %s. %w", status.Name, err)
	}
	setAside := s.Workspace.SetAside(ctx) // that call may just have found a restore
	return a.show(struct {
		api.Team
		URL      string             `json:"url"`
		SetAside []replica.SetAside `json:"set_aside,omitzero"`
	}{described, status.URL, setAside}, func(p *printer) {
		p.linef("This repository is in %s at %s, as %s (%s).", styled{bold, described.Name}, status.URL, described.Email, described.Role)
		p.setAside(setAside)
	})
}

func (p *printer) teamOffer(status workspace.TeamStatus) {
	if status.Offered != "" {
		p.linef("This repository names a team's server, %s. To use its entries, run: freshet team join", status.Offered)
	}
}

func (a *application) leaveTeam(ctx context.Context, s *app.Session, _ []string) error {
	left, err := s.Workspace.Leave(ctx, api.NoParams{})
	if err != nil {
		return err
	}
	return a.show(left, func(p *printer) {
		if left.URL != "" {
			p.linef("Left %s, and forgot its token. Joining again takes one.", styled{bold, left.Name})
		}
		if left.Queued > 0 {
			p.linef("%s not reached it yet, and will be sent if you join again.", knowledge.Count(left.Queued, "flag has", "flags have"))
		}
		for _, kept := range left.SetAside {
			p.linef("What its server lost in a restore is still in %s", kept.File)
		}
		p.linef("This repository uses its local workspace.")
	})
}

func (a *application) consoleLink(ctx context.Context, s *app.Session, _ []string) error {
	link, err := s.Workspace.ConsoleLink(ctx, api.NoParams{})
	if err != nil {
		return err
	}
	return a.show(link, func(p *printer) {
		newPrinter(a.Err).linef("Open this within %d minutes. It works once.", int(api.LinkLifetime.Minutes()))
		p.linef("%s", link.URL)
	})
}
