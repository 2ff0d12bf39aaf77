package mcp

import (
	"cmp"
	"context"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/session"
)

// RemoteHandler serves one HTTP request for somebody who has been admitted, through the caller that as gives.
type RemoteHandler func(w http.ResponseWriter, r *http.Request, who service.Identity, as func(service.Identity) api.Caller)

type openerKey struct{}

// Remote serves the tools over streamable HTTP. It keeps no sessions, so any server can answer any request.
func (s *Server) Remote(maxBodyBytes int64) RemoteHandler {
	server := s.sdkServer(allTools(), func(ctx context.Context, assistant string, common commonArguments) (workspace, error) {
		return ctx.Value(openerKey{}).(opener)(ctx, assistant, common)
	})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes,
		// It would refuse a proxy on the same machine, and a page that rebinds its name has no token.
		DisableLocalhostProtection: true,
	})
	return func(w http.ResponseWriter, r *http.Request, who service.Identity, as func(service.Identity) api.Caller) {
		open := opener(func(_ context.Context, assistant string, common commonArguments) (workspace, error) {
			if common.workspaceID != "" && common.workspaceID != who.WorkspaceID {
				return nil, knowledge.Errorf(knowledge.InvalidArgs, "workspace_id names another workspace than this token's. Leave it out.")
			}
			acting := who
			acting.Assistant = cmp.Or(who.Assistant, assistant)
			return remote{as(acting)}, nil
		})
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), openerKey{}, open)))
	}
}

// remote is a workspace with no checkout. Paths are from the root, and results say that their references were not checked.
type remote struct{ caller api.Caller }

func (r remote) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	result, err := r.caller.Do(ctx, op, params)
	if entries, ok := result.(api.Delivery); ok && err == nil {
		*entries.ReferenceCheck() = api.References{}
	}
	return result, err
}

func (remote) Resolve(_ context.Context, path string) (knowledge.Path, error) {
	if path == "" {
		return "", nil
	}
	return knowledge.CleanPath(path)
}

func (r remote) Flag(ctx context.Context, p api.FlagParams) (api.Flagged, error) {
	return api.RequestRefresh.Call(ctx, r, p)
}

func (r remote) Context(ctx context.Context, p session.ContextParams) (delivery.Context, error) {
	gathered, err := api.GatherContext.Call(ctx, r, api.GatherParams{Paths: knowledge.AsPaths(p.Paths), Intent: p.Intent, Limit: delivery.MostEntries})
	return delivery.Fit(gathered, delivery.Budget), err
}
