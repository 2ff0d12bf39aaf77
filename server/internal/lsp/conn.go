// Package lsp serves editors: standard LSP where it has a word for something, and freshet/* for the rest.
package lsp

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// ErrNoShutdown is how Serve ends when the editor exits without asking for a shutdown first. LSP gives that the exit code 1.
var ErrNoShutdown = errors.New("the editor sent exit with no shutdown before it")

// Serve speaks LSP on a pair of streams until the editor exits or closes its end, or ctx is done.
//
// The connection is wired by hand because protocol.NewServer runs notifications
// out of order, and closes the connection at the first one that fails.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	s.start(ctx, stop)
	defer s.endWork()
	s.conn = jsonrpc2.NewConn(newStream(in, out, func() { stop(nil) }), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.guard(protocol.CancelHandler(s.route(protocol.ServerHandler(s, nil)))))
	var err error
	select {
	case <-ctx.Done():
	case <-s.conn.Done():
		err = s.conn.Err()
	}
	if cause := context.Cause(ctx); errors.Is(cause, ErrNoShutdown) {
		return cause
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// guard keeps a failed notification from closing the connection, and ends a call when the server ends.
func (s *Server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		isCall, method := request.IsCall(), strings.Clone(request.Method())
		// The request's context is pooled. A child that watched it from a goroutine could wake after its reuse, and crash.
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(s.serving, cancel)()
		result, err := next(ctx, request)
		if err == nil || isCall {
			return result, rpcError(err)
		}
		if !strings.HasPrefix(method, "$/") && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.Log.Warn("notification failed", "method", method, "error", err)
		}
		return nil, nil
	}
}

// route lets calls overlap, while notifications stay in order on the read loop.
func (s *Server) route(standard jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer s.survivePanic(&err)
		if err := s.admit(request.Method()); err != nil {
			return nil, err
		}
		if !s.working.TryRLock() {
			return nil, context.Canceled
		}
		defer s.working.RUnlock()
		// Every later message depends on initialize, so it is not overtaken.
		if request.IsCall() && request.Method() != protocol.MethodInitialize {
			jsonrpc2.Async(ctx)
		}
		defer func() {
			// However a call that was cut short has failed, the cancellation is why.
			if err != nil && ctx.Err() != nil {
				err = ctx.Err()
			}
		}()
		if method, ok := s.methods[request.Method()]; ok {
			return s.callMethod(ctx, method, request.Params())
		}
		if strings.HasPrefix(request.Method(), "freshet/") {
			return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound,
				"There is no method %s. The editor may need a newer freshet.", knowledge.Quote(request.Method()))
		}
		return standard(ctx, request)
	}
}

func (s *Server) survivePanic(err *error) {
	if recovered := recover(); recovered != nil {
		s.Log.Error("panic", "cause", recovered, "stack", string(debug.Stack()))
		*err = knowledge.PanicError(recovered)
	}
}

// rpcError is the one place where errors become JSON-RPC's. Freshet's own code travels in data.
func rpcError(err error) error {
	_, isRPC := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return protocol.ErrRequestCancelled
	case errors.Is(err, jsonrpc2.ErrParse):
		// The library's word for params of the wrong shape.
		err = knowledge.Errorf(knowledge.InvalidArgs, "The params do not fit this method: %v", err)
	case isRPC:
		return err
	}
	const requestFailed = -32803
	failure, code := knowledge.AsError(err), jsonrpc2.Code(requestFailed)
	switch failure.Code {
	case knowledge.InvalidArgs, knowledge.TooLarge:
		code = jsonrpc2.InvalidParams
	case knowledge.Internal:
		code = jsonrpc2.InternalError
	}
	return &jsonrpc2.Error{Code: code, Message: failure.Message, Data: wire.Marshal(failure)}
}

// codec encodes the protocol's union types, and passes Freshet's own JSON through.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if raw, ok := value.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, target any) error { return protocol.Unmarshal(data, target) }
