package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
	"freshet/server/internal/team/console"
)

var (
	apiTokens  = []knowledge.TokenKind{knowledge.PersonalToken, knowledge.AssistantToken}
	errTooFast = knowledge.Errorf(knowledge.Busy,
		"You are over the server's rate limit, and nothing was changed. Try again in a moment.")
	errDatabaseDown = knowledge.Errorf(knowledge.Offline, "The server cannot reach its database")
)

// Admit finds whom a request's secret stands for, and counts the request against their rate limit.
func (s *Server) Admit(r *http.Request, secret string, kinds ...knowledge.TokenKind) (service.Identity, error) {
	who, err := s.Authenticate(r.Context(), secret, kinds...)
	if knowledge.CodeOf(err) == knowledge.AuthRequired && secret != "" && !s.allowsStranger(r) {
		err = errTooFast
	}
	if err != nil {
		return who, s.redact(err)
	}
	logFieldsOf(r.Context()).who = who
	if !s.members.allows(who.WorkspaceID+" "+who.Person, s.Clock()) {
		return who, errTooFast
	}
	return who, nil
}

// allowsStranger counts a request against its address. A member's never is, since behind a proxy everybody has the same one.
func (s *Server) allowsStranger(r *http.Request) bool {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return s.badTokens.allows(address, s.Clock())
}

// mark lets a machine whose token is refused tell a revocation from a restore. A mark cannot be guessed, so others learn nothing.
func (s *Server) mark(w http.ResponseWriter, r *http.Request) {
	if !s.allowsStranger(r) {
		fail(w, r, http.StatusTooManyRequests, errTooFast)
		return
	}
	query := r.URL.Query()
	end, _ := strconv.ParseInt(query.Get("end"), 10, 64) // no feed has a change 0
	isThere, err := s.HasMark(r.Context(), query.Get("workspace"), api.CopyPosition{End: end, Mark: query.Get("mark")})
	switch {
	case err != nil:
		refuse(w, r, s.redact(err))
	case isThere:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.WriteHeader(http.StatusGone)
	}
}

// StartSession exchanges a secret for that of a browser's session.
func (s *Server) StartSession(r *http.Request, secret string, kind knowledge.TokenKind) (console.Session, error) {
	who, err := s.Admit(r, secret, kind)
	if err != nil {
		return console.Session{}, err
	}
	issued, err := s.SignIn(r.Context(), secret, kind)
	who.TokenID = issued.ID
	return console.Session{Identity: who, Secret: issued.Secret}, s.redact(err)
}

// As returns a caller that acts as somebody. Its failures say nothing of the server's machine.
func (s *Server) As(who service.Identity) api.Caller { return redactingCaller{s, s.Teams.As(who)} }

type redactingCaller struct {
	server *Server
	caller api.Caller
}

func (c redactingCaller) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	result, err := c.caller.Do(ctx, op, params)
	return result, c.server.redact(err)
}

// redact logs a database's failure, which has paths and addresses in it, and returns one that has none.
// Other errors may quote entries, so they are never logged.
func (s *Server) redact(err error) error {
	code := knowledge.CodeOf(err)
	switch {
	case errors.Is(err, context.Canceled):
		return knowledge.Errorf(knowledge.Offline, "The request was cancelled")
	case code == knowledge.Offline:
		s.Log.Error("the database is not answering", "error", err)
		return errDatabaseDown
	case code == knowledge.Internal:
		s.Log.Error("the database or the disk failed", "error", err)
		return knowledge.Errorf(knowledge.Internal,
			"The team's server has a problem with its database or its disk. Tell its admin: the server's log says what to do.")
	}
	return err
}

func bearerOf(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

// withBearer admits a request before any of its body is read.
func (s *Server) withBearer(next func(http.ResponseWriter, *http.Request, service.Identity)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		who, err := s.Admit(r, bearerOf(r), apiTokens...)
		switch code := knowledge.CodeOf(err); code {
		case "":
			next(w, r, who)
		case knowledge.Busy:
			w.Header().Set("Retry-After", "1")
			fail(w, r, http.StatusTooManyRequests, err)
		case knowledge.Offline:
			fail(w, r, http.StatusServiceUnavailable, err)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="freshet"`)
			fail(w, r, team.StatusOf(code), err)
		}
	}
}
