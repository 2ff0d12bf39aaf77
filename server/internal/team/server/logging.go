package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

// logFields is all that is logged of a request. It has no room for a URL, a header or a body, where tokens and content are.
type logFields struct {
	who       service.Identity
	operation string
	code      knowledge.Code
}

type logFieldsKey struct{}

func logFieldsOf(ctx context.Context) *logFields { return ctx.Value(logFieldsKey{}).(*logFields) }

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// logged writes a line for each request, and turns a panic into an answer.
func (s *Server) logged(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		fields := &logFields{}
		recorder := &statusRecorder{w, http.StatusOK}
		r = r.WithContext(context.WithValue(r.Context(), logFieldsKey{}, fields))
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		defer func() {
			if recovered := recover(); recovered != nil {
				s.Log.Error("panic", "stack", string(debug.Stack()))
				fail(recorder, r, http.StatusInternalServerError, knowledge.PanicError("on the team's server"))
			}
			if r.URL.Path != team.HealthPath {
				s.Log.LogAttrs(r.Context(), slog.LevelInfo, "request",
					slog.String("route", cmp.Or(fields.operation, r.Pattern)),
					slog.Int("status", recorder.status),
					slog.String("code", string(fields.code)),
					slog.Int64("ms", time.Since(started).Milliseconds()),
					slog.String("workspace", fields.who.WorkspaceID),
					slog.String("member", fields.who.Person),
					slog.String("from", r.RemoteAddr))
			}
		}()
		next.ServeHTTP(recorder, r)
	}
}
