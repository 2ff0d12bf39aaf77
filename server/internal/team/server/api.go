package server

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/team"
	"freshet/server/internal/wire"
)

const bulkTimeout = 30 * time.Minute

func (s *Server) operation(w http.ResponseWriter, r *http.Request, who service.Identity) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		fail(w, r, http.StatusMethodNotAllowed, knowledge.Errorf(knowledge.InvalidArgs, "Call an operation with POST, and a JSON body."))
		return
	}
	result, err := s.call(w, r, who)
	if err != nil {
		fail(w, r, team.StatusOf(knowledge.CodeOf(err)), err)
		return
	}
	succeed(w, api.Encode(result))
}

func (s *Server) call(w http.ResponseWriter, r *http.Request, who service.Identity) (any, error) {
	name := r.PathValue("operation")
	at := slices.IndexFunc(api.Operations, func(op *api.Operation) bool { return op.Name == name })
	if at < 0 {
		return nil, knowledge.Errorf(knowledge.NotFound,
			"This server, version %s, has no operation %s. Check the name, or ask its admin to update it.",
			s.Version, knowledge.Quote(name))
	}
	op := api.Operations[at]
	logFieldsOf(r.Context()).operation = op.Name
	if err := op.Permit(who.Actor); err != nil {
		return nil, err
	}
	request, params, err := readRequest(w, r, op)
	if err != nil {
		return nil, err
	}
	who, err = describeCaller(who, request)
	if err != nil {
		return nil, err
	}
	who.PredatesSections = r.Header.Get(team.ProtocolHeader) == ""
	if changes, ok := params.(*api.ChangesParams); ok && request.Wait && changes.After != nil {
		s.feeds.await(r.Context(), s.Teams, who.WorkspaceID, *changes.After)
		// The token may have been revoked meanwhile.
		if _, err := s.Authenticate(r.Context(), bearerOf(r), apiTokens...); err != nil {
			return nil, s.redact(err)
		}
	}
	return s.As(who).Do(api.WithRequestID(r.Context(), request.RequestID), op, params)
}

func readRequest(w http.ResponseWriter, r *http.Request, op *api.Operation) (_ team.Context, params any, err error) {
	body, err := readBody(w, r, op)
	if err != nil {
		return team.Context{}, nil, err
	}
	var request team.Request
	if len(body) > 0 {
		if err := wire.Unmarshal(body, &request); err != nil {
			return team.Context{}, nil, err
		}
	}
	params = reflect.New(op.Params).Interface()
	if len(request.Params) > 0 {
		err = wire.Unmarshal(request.Params, params)
	}
	return request.Context, params, err
}

func readBody(w http.ResponseWriter, r *http.Request, op *api.Operation) ([]byte, error) {
	if op.Bulk {
		// If these fail, the server's usual deadlines hold.
		controller := http.NewResponseController(w)
		_ = controller.SetReadDeadline(time.Now().Add(bulkTimeout))
		_ = controller.SetWriteDeadline(time.Now().Add(bulkTimeout))
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, team.BodyLimit(op)))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, team.TooLarge(tooLarge.Limit)
	}
	if err != nil {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "The request's body did not arrive whole. Send it again.")
	}
	return body, nil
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
	who.Assistant = cmp.Or(who.Assistant, line("assistant", stated.Assistant))
	who.Process = line("process", stated.Process)
	who.Branch = line("branch", stated.Branch)
	who.Commit = line("commit", stated.Commit)
	return who, err
}

func succeed(w http.ResponseWriter, result any) { reply(w, http.StatusOK, wire.Success(result)) }

func fail(w http.ResponseWriter, r *http.Request, status int, err error) {
	logFieldsOf(r.Context()).code = knowledge.CodeOf(err)
	reply(w, status, wire.Failure(err))
}

func reply(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone will ask again
}
