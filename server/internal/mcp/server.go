// Package mcp is the door for assistants: Freshet's tools over the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

const instructions = `Freshet holds this team's memories (facts), rules (constraints) and skills (procedures), each scoped to paths in the repository.

Before you work on files, call pathrule_get_context with their paths and what you intend. Follow the rules that it returns. An entry with warnings may be stale: check it against the code before you rely on it.

When, while working, you meet an entry that no longer holds (a moved path, a finished milestone, a changed version, a rule that the code contradicts), flag it with pathrule_request_refresh and carry on. Do not go hunting for drift. Give the reason in plain words, naming paths; put no code in it.

When asked to repair, take one task at a time: pathrule_list_pending_refreshes, then pathrule_get_refresh_brief, which claims it. Read the code with your own tools. Fix the entry with the update or delete tool for its kind, passing refresh_id and claim_token, which closes the task. If the entry is still true, reject the task with pathrule_resolve_refresh.

Write, edit or delete entries only when the user asks, or to repair a task. Every change is kept as a version that people can review and undo.`

// Server serves the tools to one client.
type Server struct {
	// Open starts a request by an assistant in a folder.
	Open func(ctx context.Context, dir, assistant, process string) (Workspace, error)
	// Dir is the folder for calls that give no cwd.
	Dir     string
	Version string
	Log     *slog.Logger

	// process lets an assistant use its own claims without the token.
	process string
}

// Serve speaks MCP on a pair of streams until the client closes its end.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.serve(ctx, in, out, allTools())
}

func (s *Server) serve(ctx context.Context, in io.Reader, out io.Writer, tools []tool) error {
	s.process = knowledge.NewToken()
	if err := s.sdkServer(tools, s.openFolder).Run(ctx, newTransport(in, out)); err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Workspace is what the tools work on: a checkout's, or over HTTP a team's alone.
type Workspace interface {
	api.Caller
	WorkspaceID(context.Context) (string, error)
	Resolve(ctx context.Context, path string) (knowledge.Path, error)
	Flag(context.Context, api.FlagParams) (api.Flagged, error)
	Context(context.Context, delivery.ContextParams) (delivery.Context, error)
}

// opener finds the workspace that a call is for.
type opener func(ctx context.Context, assistant string, common commonArguments) (Workspace, error)

func (s *Server) sdkServer(tools []tool, open opener) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "freshet", Title: "Freshet", Version: s.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}}})
	for _, t := range tools {
		server.AddTool(t.definition(), s.handler(t, open))
	}
	server.AddPrompt(&sdk.Prompt{
		Name: "repair_refreshes", Title: "Repair stale knowledge", Description: "Work through Freshet's refresh tasks, one at a time.",
		Arguments: []*sdk.PromptArgument{{Name: "refresh_id", Description: "Work only this task."}},
	}, repairPrompt)
	return server
}

func repairPrompt(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	text, err := delivery.RepairPrompt(request.Params.Arguments["refresh_id"])
	if err != nil {
		return nil, invalidParams(err)
	}
	return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}}}, nil
}

// handler gives every outcome, a panic included, as one text block of JSON.
func (s *Server) handler(t tool, open opener) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, _ error) {
		defer func() {
			if recovered := recover(); recovered != nil {
				s.Log.Error("panic", "tool", t.name, "cause", recovered, "stack", string(debug.Stack()))
				result = failure(knowledge.PanicError(recovered))
			}
		}()
		value, err := t.call(ctx, request, open)
		if err != nil {
			return failure(err), nil
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(wire.Success(value))}}}, nil
	}
}

func failure(err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: string(wire.Failure(err))}}}
}

func (t tool) call(ctx context.Context, request *sdk.CallToolRequest, open opener) (any, error) {
	args, common, err := t.readArguments(request.Params.Arguments)
	if err != nil {
		return nil, err
	}
	caller, err := open(ctx, assistantName(request.ClientInfo()), common)
	if err != nil {
		return nil, err
	}
	return t.run(ctx, caller, args)
}

func (s *Server) openFolder(ctx context.Context, assistant string, common commonArguments) (Workspace, error) {
	dir := common.cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.Dir, dir)
	}
	caller, err := s.Open(ctx, dir, assistant, s.process)
	if err != nil || common.workspaceID == "" {
		return caller, err
	}
	id, err := caller.WorkspaceID(ctx)
	if err == nil && id != common.workspaceID {
		err = knowledge.Errorf(knowledge.InvalidArgs,
			"workspace_id names another workspace than that of %s. Leave it out, and use cwd to choose one.", dir)
	}
	return caller, err
}

func assistantName(client *sdk.Implementation) string {
	if client != nil {
		if name, err := knowledge.CleanLine("name", cmp.Or(client.Title, client.Name)); err == nil && name != "" {
			return name
		}
	}
	return "assistant"
}
