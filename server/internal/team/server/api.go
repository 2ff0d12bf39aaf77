package server

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

func (s *Server) operation(w http.ResponseWriter, r *http.Request, who service.Identity) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		fail(w, r, http.StatusMethodNotAllowed, knowledge.Errorf(knowledge.InvalidArgs, "Call an operation with POST, and a JSON body."))
		return
	}
	result, err := s.call(w, r, who)
	if err != nil {
		refuse(w, r, err)
		return
	}
	succeed(w, api.Encode(result))
}

func (s *Server) call(w http.ResponseWriter, r *http.Request, who service.Identity) (any, error) {
	name := r.PathValue("operation")
	at := slices.IndexFunc(api.Operations, func(op *api.Operation) bool { return op.Name == name })
	if at < 0 {
		var stated team.Context
		_ = json.NewDecoder(io.LimitReader(r.Body, team.MaxBodyBytes)).Decode(&stated) // it is refused either way
		return nil, cmp.Or(checkRelease(r, who, stated), knowledge.Errorf(knowledge.NotFound,
			"This server, version %s, has no operation %s. Check the name, or ask its admin to update it.",
			s.Version, knowledge.Quote(name)))
	}
	op := api.Operations[at]
	logFieldsOf(r.Context()).operation = op.Name
	if err := op.Permit(who.Actor); err != nil {
		return nil, err
	}
	return s.receiveAndRun(w, r, who, op)
}

func (s *Server) receiveAndRun(w http.ResponseWriter, r *http.Request, who service.Identity, op *api.Operation) (any, error) {
	leaveOwnQueue, err := s.turns.takeToSend(w, r, who)
	if err != nil {
		return nil, s.redact(err)
	}
	defer leaveOwnQueue()
	if op.Bulk {
		allowTime(w, bulkTimeout, bulkTimeout)
	}
	if op.Params == reflect.TypeFor[api.RecordsParams]() {
		return s.receiveAndRunUpload(w, r, who, op)
	}
	body, err := io.ReadAll(bodyOf(w, r, team.BodyLimit(op)))
	if err != nil {
		return nil, err
	}
	return s.run(r, who, op, func() (team.Context, any, error) { return decodeRequest(body, op) })
}

func (s *Server) receiveAndRunUpload(w http.ResponseWriter, r *http.Request, who service.Identity, op *api.Operation) (any, error) {
	body, err := textfile.NewTemporary()
	if err != nil {
		return nil, s.redact(err)
	}
	defer body.Discard()
	// A long pass over the body ends with its request.
	defer context.AfterFunc(r.Context(), body.Discard)()
	decode, err := receiveUpload(bodyOf(w, r, team.BodyLimit(op)), body)
	if err != nil {
		return nil, s.redact(err)
	}
	return s.run(r, who, op, decode)
}

// run decodes and runs one bulk request at a time.
func (s *Server) run(r *http.Request, who service.Identity, op *api.Operation, decode decoder) (any, error) {
	if op.Bulk {
		leave, err := s.turns.take(r.Context(), bulkQueue)
		if err != nil {
			return nil, s.redact(err)
		}
		defer leave()
	}
	request, params, err := decode()
	if err := cmp.Or(checkRelease(r, who, request), err); err != nil {
		return nil, s.redact(err)
	}
	who, err = describeCaller(who, request)
	if err != nil {
		return nil, err
	}
	if changes, ok := params.(*api.ChangesParams); ok && request.Wait && changes.After != nil {
		s.feeds.await(r.Context(), s.Teams, who.WorkspaceID, *changes.After)
		// The token may have been revoked meanwhile.
		if _, err := s.Authenticate(r.Context(), bearerOf(r), apiTokens...); err != nil {
			return nil, s.redact(err)
		}
	}
	return s.As(who).Do(api.WithRequestID(r.Context(), request.RequestID), op, params)
}

// checkRelease refuses a Freshet of another protocol, and serves any script. Releases before 0.3.0 state no protocol,
// as a script does not, and are known by naming their workspace under Go's default user agent.
func checkRelease(r *http.Request, who service.Identity, stated team.Context) error {
	isEarlyRelease := stated.WorkspaceID == who.WorkspaceID && strings.HasPrefix(r.UserAgent(), "Go-http-client/")
	if stated.Protocol == 0 && !isEarlyRelease {
		return nil
	}
	return team.CheckProtocol(stated.Protocol, team.Protocol)
}

// describeCaller adds what a client says of itself, none of which can raise its rights.
func describeCaller(who service.Identity, stated team.Context) (_ service.Identity, err error) {
	if stated.WorkspaceID != "" && stated.WorkspaceID != who.WorkspaceID {
		return who, knowledge.Errorf(knowledge.PermissionDenied,
			"This token is for another workspace. Join again, with a token of this one.")
	}
	line := func(field, text string) string {
		cleaned, problem := knowledge.CleanLine(field, knowledge.Shorten(text, knowledge.MaxTitleChars))
		err = cmp.Or(err, problem)
		return cleaned
	}
	err = api.Validate(&stated)
	who.Assistant = cmp.Or(who.Assistant, line("assistant", stated.Assistant))
	who.Process = line("process", stated.Process)
	who.Branch = line("branch", stated.Branch)
	who.Commit = line("commit", stated.Commit)
	return who, err
}

func succeed(w http.ResponseWriter, result any) { reply(w, http.StatusOK, wire.Success(result)) }

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	fail(w, r, team.StatusOf(knowledge.CodeOf(err)), err)
}

func fail(w http.ResponseWriter, r *http.Request, status int, err error) {
	logFieldsOf(r.Context()).code = knowledge.CodeOf(err)
	reply(w, status, wire.Failure(err))
}

func reply(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(team.ProtocolHeader, strconv.Itoa(team.Protocol))
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone will ask again
}
