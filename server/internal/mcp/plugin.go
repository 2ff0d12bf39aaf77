package mcp

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// codexState is a capability. Codex gives a server that declares it the conversation's folder with each call.
const codexState = "codex/sandbox-state-meta"

func (s *Server) capabilities() *sdk.ServerCapabilities {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}}
	if s.AsksForDir {
		capabilities.Experimental = map[string]any{codexState: map[string]any{}}
	}
	return capabilities
}

// callersDir is the folder that a client says it is working in, or "".
func callersDir(request *sdk.CallToolRequest) string {
	state, _ := request.Params.Meta[codexState].(map[string]any)
	dir, _ := state["sandboxCwd"].(string)
	if address, err := url.Parse(dir); err == nil && address.Scheme == "file" {
		dir = address.Path
		if drive := strings.TrimPrefix(dir, "/"); filepath.VolumeName(drive) != "" {
			dir = drive
		}
	}
	return filepath.FromSlash(dir)
}

// ServeNothing stands in for a server that the client has already. One that only ended would be shown as broken.
func (s *Server) ServeNothing(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "freshet", Title: "Freshet", Version: s.Version}, nil)
	return run(ctx, server, in, out)
}
