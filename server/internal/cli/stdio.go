package cli

import (
	"context"

	"github.com/spf13/cobra"

	"freshet/server/internal/lsp"
	"freshet/server/internal/mcp"
	"freshet/server/internal/session"
	"freshet/server/internal/workspace"
)

func (a *app) mcpCommand() *cobra.Command {
	return a.command("mcp", "Serve the tools to an assistant, over standard input and output", "freshet mcp",
		func(ctx context.Context, s *session.Session, _ []string) error {
			server := mcp.Server{Open: a.openForAssistant, Dir: s.Dir, Version: Version, Log: a.logger()}
			return server.Serve(ctx, a.In, a.Out)
		})
}

func (a *app) openForAssistant(ctx context.Context, dir, assistant, process string) (mcp.Workspace, error) {
	return session.Open(ctx, a.home, dir, workspace.Options{Assistant: assistant, Process: process})
}

func (a *app) lspCommand() *cobra.Command {
	command := a.command("lsp", "Serve an editor, over standard input and output", "freshet lsp",
		func(ctx context.Context, s *session.Session, _ []string) error {
			if err := a.program().UpdateCopy(); err != nil {
				a.logger().Warn("assistants still run an older freshet", "error", err)
			}
			server := lsp.Server{Home: a.home, Dir: s.Dir, Version: Version, Log: a.logger()}
			return server.Serve(ctx, a.In, a.Out)
		})
	command.Flags().Bool("stdio", true, "accepted because editors pass it; there is no other transport")
	return command
}
