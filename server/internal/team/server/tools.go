package server

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/mcp"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

// tools serves MCP to remote assistants.
func (s *Server) tools() http.HandlerFunc {
	serve := (&mcp.Server{Version: s.Version, Log: s.Log}).Remote(team.MaxBodyBytes)
	admitted := s.withBearer(func(w http.ResponseWriter, r *http.Request, who service.Identity) {
		var message []byte
		leave, err := s.turns.takeToSend(w, r, who)
		if err == nil {
			defer leave()
			message, err = io.ReadAll(bodyOf(w, r, team.MaxBodyBytes))
		}
		// The SDK answers malformed JSON in its own way.
		if excess := mcp.MessageLimits.Check(bytes.NewReader(message)); err == nil && knowledge.CodeOf(excess) == knowledge.TooLarge {
			err = excess
		}
		if err != nil {
			refuse(w, r, s.redact(err))
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(message))
		serve(w, r, who, s.As)
	})
	return func(w http.ResponseWriter, r *http.Request) {
		if !isFromOwnOrigin(r) {
			refuse(w, r, knowledge.Errorf(knowledge.PermissionDenied,
				"A web page of another origin may not call these tools. Call them from a program, which sends no Origin header."))
			return
		}
		admitted(w, r)
	}
}

// isFromOwnOrigin is the check that MCP requires of a server. A proxy may have changed the scheme, so only the host counts.
func isFromOwnOrigin(r *http.Request) bool {
	if _, isFromPage := r.Header["Origin"]; !isFromPage {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && origin.Host != "" && strings.EqualFold(origin.Host, r.Host)
}
