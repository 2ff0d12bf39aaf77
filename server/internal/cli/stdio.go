package cli

import (
	"context"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/lsp"
	"freshet/server/internal/mcp"
)

func (a *application) mcpCommand() *cobra.Command {
	var plugin startedBy
	command := a.command("mcp", "Serve the tools to an assistant, over standard input and output", "freshet mcp",
		func(ctx context.Context, s *app.Session, _ []string) error {
			joined, _ := s.Checkout.Team() // a call says what is wrong with it
			server := mcp.Server{Open: a.openForAssistant, Dir: s.Dir, InTeam: joined.URL != "", Version: Version, Log: a.logger()}
			client, home, isPlugin := plugin.client()
			if isPlugin {
				a.updateProgramCopy()
			}
			if isPlugin && client.StartsServer(home, s.Checkout.Root) {
				return server.ServeNothing(ctx, a.In, a.Out)
			}
			server.AsksForDir = client.Plugin.StartsServerInside
			return server.Serve(ctx, a.In, a.Out)
		})
	plugin.declare(command)
	return command
}

func (a *application) updateProgramCopy() {
	if err := a.program().UpdateCopy(); err != nil {
		a.logger().Warn("assistants still run an older freshet", "error", err)
	}
}

func (a *application) openForAssistant(ctx context.Context, dir, assistant, process string) (mcp.Workspace, error) {
	return app.Open(ctx, a.home, dir, workspace.Options{Assistant: assistant, Process: process})
}

func (a *application) lspCommand() *cobra.Command {
	command := a.command("lsp", "Serve an editor, over standard input and output", "freshet lsp",
		func(ctx context.Context, s *app.Session, _ []string) error {
			a.updateProgramCopy()
			server := lsp.Server{Home: a.home, Dir: s.Dir, Version: Version, Log: a.logger()}
			return server.Serve(ctx, a.In, a.Out)
		})
	command.Flags().Bool("stdio", true, "accepted because editors pass it; there is no other transport")
	return command
}
