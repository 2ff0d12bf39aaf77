package mcp

import (
	"context"
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Probed is what a server said of itself.
type Probed struct {
	Name, Version string
	Tools         int
	// Refusal is the server's answer if it could not read its folder's workspace.
	Refusal string
}

// Probe starts a server as a client would, and asks it for the tree. Asking for context would count as a delivery to an assistant.
func Probe(ctx context.Context, command *exec.Cmd, dir string) (Probed, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "freshet doctor"}, nil)
	connection, err := client.Connect(ctx, &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		return Probed{}, err
	}
	defer func() { _ = connection.Close() }()
	tools, err := connection.ListTools(ctx, nil)
	if err != nil {
		return Probed{}, err
	}
	probed := Probed{Tools: len(tools.Tools)}
	if info := connection.InitializeResult().ServerInfo; info != nil {
		probed.Name, probed.Version = info.Name, info.Version
	}
	result, err := connection.CallTool(ctx, &sdk.CallToolParams{Name: "pathrule_get_tree", Arguments: map[string]string{"cwd": dir}})
	if err == nil && result.IsError && len(result.Content) > 0 {
		if text, ok := result.Content[0].(*sdk.TextContent); ok {
			probed.Refusal = text.Text
		}
	}
	return probed, err
}
