package lsp

import (
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// phase is how far the editor has taken the server through LSP's lifecycle.
type phase int

const (
	uninitialized phase = iota
	// initializing is from the initialize request until the editor's notice that it has the answer.
	initializing
	running
	shutDown
)

// longestFarewell is how long work that does not heed its cancellation can hold up the exit.
const longestFarewell = 2 * time.Second

// admit refuses a message that is out of its turn. It runs on the read loop, so the next message meets the phase that this one leaves.
func (s *Server) admit(method string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case method == protocol.MethodExit:
	case s.phase == shutDown:
		return jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "The server has been shut down. Send exit.")
	case s.phase == uninitialized && method != protocol.MethodInitialize:
		return jsonrpc2.Errorf(jsonrpc2.ServerNotInitialized, "Send initialize first.")
	case s.phase != uninitialized && method == protocol.MethodInitialize:
		return jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "The server has been initialized already.")
	case method == protocol.MethodShutdown:
		s.phase = shutDown
	}
	return nil
}

// Initialized implements protocol.Server.
func (s *Server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.mu.Lock()
	isRepeated := s.phase == running
	s.phase = running
	s.mu.Unlock()
	if !isRepeated {
		s.watchFolders()
		go s.reviewWhenDue(s.lifetime)
	}
	return nil
}

// Shutdown implements protocol.Server. Every write is already on disk, so there is only the watching to stop.
func (s *Server) Shutdown(context.Context) error {
	s.endLifetime()
	return nil
}

// Exit implements protocol.Server.
func (s *Server) Exit(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == shutDown {
		s.stop(nil)
	} else {
		s.stop(ErrNoShutdown)
	}
	return nil
}

// endWork cancels every call and all background work, and waits until none is running git or writing the cache. No more is started.
func (s *Server) endWork() {
	s.stop(nil)
	ended := make(chan struct{})
	go func() {
		s.working.Lock()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(longestFarewell):
	}
}
