package cli

import (
	"context"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
)

func (a *application) linkCommand() *cobra.Command {
	return a.command("link", "Put freshet on your PATH, as a link that follows updates of the extension", "./freshet link",
		func(context.Context, *app.Session, []string) error {
			user, err := userPlace()
			if err != nil {
				return err
			}
			linked, err := a.program().Link(user.Home)
			if err != nil {
				return err
			}
			return a.show(linked, func(p *printer) {
				p.linef("freshet is in %s.", linked.Folder)
				if !linked.OnPath {
					p.linef("Add that folder to your PATH.")
				}
			})
		})
}
