package mcp

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
	. "freshet/server/internal/testkit"
)

const (
	greeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
		`"clientInfo":{"name":"test","version":"1"}}}` + "\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
	busyCall = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"pathrule_get_context","arguments":{}}}` + "\n"
)

// stuck is a workspace whose calls wait until they are cancelled, as they do behind a lock.
type stuck struct {
	started func()
	ended   chan error
}

func (s stuck) Do(ctx context.Context, _ *api.Operation, _ any) (any, error) {
	s.started()
	<-ctx.Done()
	s.ended <- ctx.Err()
	return nil, ctx.Err()
}

func TestABusyCallEndsWhenItIsCancelledOrTheProcessIsStopped(t *testing.T) {
	for _, how := range []string{"cancelled", "stopped", "input closed"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			in, client := io.Pipe()
			workspace := stuck{ended: make(chan error, 1), started: map[string]func(){
				"stopped":      stop,
				"input closed": func() { OK(t, client.Close()) },
				"cancelled": func() {
					Must(io.WriteString(client, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`+"\n"))
				},
			}[how]}
			server := &Server{Log: slog.Default()}
			server.Open = func(context.Context, string, string, string) (Workspace, error) {
				return remote{Caller: workspace}, nil
			}
			served := make(chan error)
			go func() { served <- server.Serve(ctx, in, io.Discard) }()
			Must(io.WriteString(client, greeting+busyCall))
			Equal(t, <-workspace.ended, context.Canceled)
			OK(t, client.Close())
			OK(t, <-served)
		})
	}
}

func TestABusyRemoteCallEndsWhenItsClientGoes(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	workspace := stuck{started: hangUp, ended: make(chan error, 1)}
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(busyCall))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	serve := (&Server{Log: slog.Default()}).Remote(1 << 20)
	serve(httptest.NewRecorder(), request, service.Identity{}, func(service.Identity) api.Caller { return workspace })
	Equal(t, <-workspace.ended, context.Canceled)
}
