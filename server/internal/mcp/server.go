// Package mcp serves Freshet's tools to assistants, over the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// instructions is what a client is told of the server when it connects.
//
//go:embed instructions.txt
var instructions string

// Server serves the tools to one client.
type Server struct {
	// Open starts a request by an assistant in a folder.
	Open func(ctx context.Context, dir, assistant, process string) (Workspace, error)
	// Dir is the folder for calls that give no cwd.
	Dir string
	// AsksForDir is set if the client started it somewhere else than the work, so that each call must say where that is.
	AsksForDir bool
	// InTeam is set if that folder has joined a team, which gets its entries.
	InTeam  bool
	Version string
	Log     *slog.Logger

	// process lets an assistant use its own claims without the token.
	process string
}

// Serve speaks MCP on a pair of streams until the client closes its end.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.serve(ctx, in, out, localTools(s.InTeam))
}

func (s *Server) serve(ctx context.Context, in io.Reader, out io.Writer, tools []tool) error {
	s.process = knowledge.NewToken()
	server := s.sdkServer(tools, s.openFolder)
	// Once ctx has ended the SDK waits for the calls under way, and does not tell them.
	server.AddReceivingMiddleware(endingWith(func(context.Context) context.Context { return ctx }))
	return run(ctx, server, in, out)
}

func run(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	if err := server.Run(ctx, newTransport(in, out)); err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// endingWith cancels each call when the context that lifetimeOf gives for it ends.
func endingWith(lifetimeOf func(context.Context) context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			forget := context.AfterFunc(lifetimeOf(ctx), cancel)
			defer forget()
			return next(ctx, method, request)
		}
	}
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
		&sdk.ServerOptions{
			Instructions: strings.TrimSpace(instructions),
			Capabilities: s.capabilities(),
		})
	for _, t := range tools {
		server.AddTool(t.definition(), s.handler(t, open))
	}
	server.AddReceivingMiddleware(shorteningList)
	hasCheckout := slices.ContainsFunc(tools, func(t tool) bool { return t.name == "freshet_check" })
	server.AddPrompt(&sdk.Prompt{
		Name: "repair_refreshes", Title: "Repair stale knowledge", Description: "Find what is stale, and mend it one task at a time.",
		Arguments: []*sdk.PromptArgument{{Name: "refresh_id", Description: "Work only this task."}},
	}, repairPrompt(hasCheckout))
	if hasCheckout {
		server.AddPrompt(&sdk.Prompt{
			Name: "audit_instructions", Title: "Audit the instructions",
			Description: "Verify each statement against the code, and cite it.",
			Arguments:   []*sdk.PromptArgument{{Name: "paths", Description: "Audit only these files or folders, with spaces between."}},
		}, auditPrompt)
	}
	return server
}

func repairPrompt(hasCheckout bool) sdk.PromptHandler {
	return func(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		refreshID := request.Params.Arguments["refresh_id"]
		if refreshID == "" && !hasCheckout {
			return promptOf(delivery.QueuePrompt), nil
		}
		text, err := delivery.RepairPrompt(refreshID)
		if err != nil {
			return nil, invalidParams(err)
		}
		return promptOf(text), nil
	}
}

func promptOf(text string) *sdk.GetPromptResult {
	return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}}}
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
	common.callersDir = callersDir(request)
	caller, err := open(ctx, assistantName(request.ClientInfo()), common)
	if err != nil {
		return nil, err
	}
	result, err := t.run(ctx, caller, args)
	// Only a checkout has a copy of its team's workspace.
	if local, hasCopy := caller.(interface{ Freshness() api.Freshness }); hasCopy && err == nil {
		result = local.Freshness().AddTo(result)
	}
	return result, err
}

func (s *Server) openFolder(ctx context.Context, assistant string, common commonArguments) (Workspace, error) {
	dir, base := common.cwd, s.Dir
	if s.AsksForDir {
		base = common.callersDir
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(base, dir)
	}
	if s.AsksForDir && !filepath.IsAbs(dir) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "Pass cwd: the absolute path of the folder that you are working in.")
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
