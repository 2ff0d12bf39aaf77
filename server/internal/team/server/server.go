// Package server serves teammates and browsers: the service over HTTP. It keeps nothing
// that matters in memory, so any number can share one PostgreSQL.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
	"freshet/server/internal/team/console"
)

const (
	readTimeout     = 30 * time.Second
	writeTimeout    = 2 * store.LockWait
	bulkTimeout     = 30 * time.Minute
	shutdownTimeout = 30 * time.Second
)

// Server serves every workspace of one database.
type Server struct {
	service.Teams
	Version string
	Log     *slog.Logger
	// RateLimit is the requests a second that each member may make of this process. 0 means any number.
	RateLimit int

	members, badTokens *limiter
	feeds              feeds
	turns              turns
}

// Handler returns the server's routes. Once stopping is done, requests that only wait are answered.
func (s *Server) Handler(stopping context.Context) http.Handler {
	s.members = newLimiter(s.RateLimit)
	s.badTokens = newLimiter(min(s.RateLimit, badTokenRate))
	s.feeds.stopping = stopping
	s.turns.stopping = stopping
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+team.HealthPath, s.health)
	routes.HandleFunc("POST "+team.MarkPath, s.mark)
	routes.Handle(team.APIPath+"{operation}", s.withBearer(s.operation))
	routes.Handle("/mcp", s.tools())
	routes.Handle("/", console.New(s))
	return s.logged(routes)
}

// Serve answers on a listener until ctx is done, and then lets the requests under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.Handler(ctx),
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.Log.Info("stopping")
	shutdownCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(shutdownCtx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// allowTime sets a request's deadlines from now. If that fails, the earlier ones hold.
func allowTime(w http.ResponseWriter, toRead, toWrite time.Duration) {
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(toRead))
	_ = controller.SetWriteDeadline(time.Now().Add(toWrite))
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := s.DB.Ping(ctx); err != nil {
		s.Log.Error("the database is not ready", "error", err)
		fail(w, r, http.StatusServiceUnavailable, errDatabaseDown)
		return
	}
	succeed(w, map[string]string{"version": s.Version})
}
