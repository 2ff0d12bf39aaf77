// Package team is how a machine reaches a team's server: the protocol that both ends speak, and its client.
package team

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"freshet/server/internal/knowledge"
)

// The server's routes. An operation is a POST to APIPath and its name.
const (
	APIPath    = "/api/v1/"
	HealthPath = "/healthz"
	LinkPath   = "/signin/link"
	// MarkPath says whether a workspace's feed still has the change at a copy's position: 204 if so, and 410 if not.
	MarkPath = "/api/mark"
)

// Protocol is raised whenever Freshet's own client and server of two releases could misunderstand each other.
// A client states it in the body, where a server that does not know it refuses the request before it does anything.
// A server states it in ProtocolHeader.
const (
	Protocol       = 3
	ProtocolHeader = "Freshet-Protocol"
)

// CheckProtocol says which side to upgrade. Every release treats the code alike: it keeps its queued flags, stops answering
// from its copy, and has its hooks pass the message on.
func CheckProtocol(client, server int) error {
	switch {
	case client < server:
		return errNewerServer
	case client > server:
		return errOlderServer
	}
	return nil
}

var (
	errNewerServer = knowledge.Errorf(knowledge.AuthRequired,
		"The team's server runs a newer release of Freshet, and nothing was changed. Upgrade Freshet on this machine.")
	errOlderServer = knowledge.Errorf(knowledge.AuthRequired,
		"The team's server runs an older release of Freshet, and nothing was changed. Ask its admin to upgrade the server.")
)

// IsOtherRelease tells a refusal by CheckProtocol from that of a token.
func IsOtherRelease(err error) bool {
	return errors.Is(err, errNewerServer) || errors.Is(err, errOlderServer)
}

// The limits of a request's body.
const (
	MaxBodyBytes = 4 << 20
	MaxBulkBytes = 256 << 20
	// maxHeldBytes is for a bulk request that has no records, and so is decoded at once.
	maxHeldBytes = 32 << 20
)

// LongestWait is how long the server holds a Wait. It is within the idle timeout of common proxies.
const LongestWait = 25 * time.Second

// Request is the body of an operation. The person is not in it: the token says who that is.
type Request struct {
	Params json.RawMessage `json:"params,omitzero"`
	Context
}

// Context is what a request says beside its params.
type Context struct {
	// Protocol is left out by a script, which is served whatever the release.
	Protocol int `json:"protocol,omitzero"`
	// WorkspaceID, if given, must be the token's.
	WorkspaceID string `json:"workspace_id,omitzero"`
	// RequestID makes a repeated write return its first result.
	RequestID string `json:"request_id,omitzero"`
	Assistant string `json:"assistant,omitzero"`
	Process   string `json:"process,omitzero"`
	Branch    string `json:"branch,omitzero"`
	Commit    string `json:"commit,omitzero"`
	// Wait holds a listChanges back until the feed has moved from its cursor.
	Wait bool `json:"wait,omitzero"`
}

// StatusOf is the one place where error codes become HTTP's.
func StatusOf(code knowledge.Code) int {
	switch code {
	case knowledge.InvalidArgs:
		return http.StatusBadRequest
	case knowledge.AuthRequired:
		return http.StatusUnauthorized
	case knowledge.PermissionDenied:
		return http.StatusForbidden
	case knowledge.NotFound, knowledge.NoWorkspace:
		return http.StatusNotFound
	case knowledge.Duplicate, knowledge.Conflict, knowledge.Claimed:
		return http.StatusConflict
	case knowledge.TooLarge:
		return http.StatusRequestEntityTooLarge
	case knowledge.Busy:
		return http.StatusLocked
	case knowledge.Offline:
		// As from a proxy, this leaves open whether a write was made. Its own 503 says that it was not.
		return http.StatusBadGateway
	}
	return http.StatusInternalServerError
}

// TooLarge refuses a body that is over a limit.
func TooLarge(limit int64) error {
	return knowledge.Errorf(knowledge.TooLarge,
		"The request is over the server's limit of %d MiB, and nothing was changed. Send it in smaller parts.", limit>>20)
}
