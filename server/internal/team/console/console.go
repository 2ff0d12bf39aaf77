// Package console is the team's web pages. They are rendered here, and load nothing from elsewhere.
// Every form works with no script: the one script keeps drafts and copies tokens.
package console

import (
	"context"
	"net/http"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

// Gate is the server's own way in, with its rate limits and log.
type Gate interface {
	Admit(r *http.Request, secret string, kinds ...knowledge.TokenKind) (service.Identity, error)
	Authenticate(ctx context.Context, secret string, kinds ...knowledge.TokenKind) (service.Identity, error)
	StartSession(r *http.Request, secret string, kind knowledge.TokenKind) (Session, error)
	As(service.Identity) api.Caller
}

// pages are the GET routes that need a session. They change nothing.
var pages = map[string]func(*visit) error{
	"/{$}":                  showHome,
	"/knowledge":            showPlace,
	"/search":               showSearch,
	"/new":                  showNewEntry,
	"/entries/{id}":         showEntry,
	"/entries/{id}/edit":    showEditor,
	"/entries/{id}/history": showHistory,
	"/entries/{id}/purge":   confirmPurge,
	"/tasks":                showQueue,
	"/tasks/{id}":           showTask,
	"/settings":             showMembers,
	"/settings/remove":      confirmRemoval,
	"/settings/tokens":      showTokens,
	"/settings/tokens/{id}": confirmRevocation,
	"/settings/secret":      showSecret,
	"/settings/archive":     showArchive,
}

// forms are the POST routes that need a session.
var forms = map[string]form{
	"/new":                   {createEntry, showNewEntry},
	"/entries/{id}/edit":     {saveEntry, showTypedEdit},
	"/entries/{id}/revert":   {revertEntry, showHistory},
	"/entries/{id}/flag":     {flagEntry, showEntry},
	"/entries/{id}/delete":   {deleteEntry, showEntry},
	"/entries/{id}/restore":  {restoreEntry, showEntry},
	"/entries/{id}/purge":    {purgeEntry, confirmPurge},
	"/tasks/{id}":            {resolveTask, showTask},
	"/tasks/{id}/reopen":     {reopenTask, showTask},
	"/settings/invite":       {inviteMember, showMembers},
	"/settings/role":         {setRole, showMembers},
	"/settings/remove":       {removeMember, confirmRemoval},
	"/settings/tokens":       {createToken, showTokens},
	"/settings/tokens/{id}":  {revokeToken, confirmRevocation},
	"/settings/archive/{id}": {restoreEntry, showArchive},
}

// New returns the console's routes.
func New(gate Gate) http.Handler {
	routes := http.NewServeMux()
	handle := func(pattern string, serve func(*visit)) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { serve(&visit{w: w, r: r, gate: gate}) })
	}
	routes.HandleFunc("GET /assets/{file}", serveAsset)
	handle("GET /signin", askToSignIn)
	handle("POST /signin", signInWithToken)
	handle("GET "+team.LinkPath, signInWithLink)
	// An address names its workspace, so that each tab keeps to its own. One that does not is for any that the browser is signed in to.
	for _, prefix := range []string{workspacesPath + "{workspace}", ""} {
		for path, show := range pages {
			handle("GET "+prefix+path, func(v *visit) { v.browse(show) })
		}
		for path, form := range forms {
			handle("POST "+prefix+path, form.receive)
		}
		handle("POST "+prefix+"/signout", signOut)
		handle(prefix+"/", func(v *visit) { v.browse(showNoPage) })
	}
	guarded := http.NewCrossOriginProtection().Handler(routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		r.Body = http.MaxBytesReader(w, r.Body, team.MaxBodyBytes)
		guarded.ServeHTTP(w, r)
	})
}

func showNoPage(*visit) error { return knowledge.Errorf(knowledge.NotFound, "There is no such page.") }
