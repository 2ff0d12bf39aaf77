package mcp

import (
	"cmp"
	"context"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
)

// RemoteHandler serves one HTTP request for somebody who has been admitted, through the caller that as gives.
type RemoteHandler func(w http.ResponseWriter, r *http.Request, who service.Identity, as func(service.Identity) api.Caller)

type (
	openerKey  struct{}
	requestKey struct{}
)

// Remote serves the tools over streamable HTTP. It keeps no sessions, so any server can answer any request.
func (s *Server) Remote(maxBodyBytes int64) RemoteHandler {
	server := s.sdkServer(allTools(), func(ctx context.Context, assistant string, common commonArguments) (Workspace, error) {
		return ctx.Value(openerKey{}).(opener)(ctx, assistant, common)
	})
	// The SDK would let a call go on after its client has hung up.
	server.AddReceivingMiddleware(endingWith(func(ctx context.Context) context.Context {
		return ctx.Value(requestKey{}).(context.Context)
	}))
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes,
		// It would refuse a proxy on the same machine, and a page that rebinds its name has no token.
		DisableLocalhostProtection: true,
	})
	return func(w http.ResponseWriter, r *http.Request, who service.Identity, as func(service.Identity) api.Caller) {
		open := opener(func(_ context.Context, assistant string, common commonArguments) (Workspace, error) {
			if common.workspaceID != "" && common.workspaceID != who.WorkspaceID {
				return nil, knowledge.Errorf(knowledge.InvalidArgs, "workspace_id names another workspace than this token's. Leave it out.")
			}
			acting := who
			acting.Assistant = cmp.Or(who.Assistant, assistant)
			return remote{Caller: as(acting), id: who.WorkspaceID}, nil
		})
		ctx := context.WithValue(r.Context(), openerKey{}, open)
		ctx = context.WithValue(ctx, requestKey{}, r.Context())
		handler.ServeHTTP(w, r.WithContext(ctx))
	}
}

// remote is a workspace with no checkout. Paths are from the root, and results say that their references were not checked.
type remote struct {
	api.Caller
	id string
}

func (r remote) WorkspaceID(context.Context) (string, error) { return r.id, nil }

func (remote) Resolve(_ context.Context, path string) (knowledge.Path, error) {
	if path == "" {
		return "", nil
	}
	return knowledge.CleanPath(path)
}

func (r remote) Flag(ctx context.Context, p api.FlagParams) (api.Flagged, error) {
	return api.RequestRefresh.Call(ctx, r, p)
}

func (r remote) Context(ctx context.Context, p delivery.ContextParams) (delivery.Context, error) {
	return delivery.For(ctx, r, knowledge.AsPaths(p.Paths), p.Intent)
}
