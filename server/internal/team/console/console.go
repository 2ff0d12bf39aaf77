// Package console is the team's web pages. They are rendered here, run no script, and load nothing from elsewhere.
package console

import (
	"cmp"
	"crypto/subtle"
	"embed"
	"errors"
	"net/http"
	"net/url"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/team"
)

//go:embed assets templates
var files embed.FS

const policy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Gate is the server's own way in, with its rate limits and log.
type Gate interface {
	Admit(r *http.Request, secret string, kinds ...knowledge.TokenKind) (service.Identity, error)
	StartSession(r *http.Request, secret string, kind knowledge.TokenKind) (api.Issued, error)
	As(service.Identity) api.Caller
}

// pages are the routes that need a session. A GET changes nothing.
var pages = map[string]func(*visit) error{
	"GET /{$}":                   showPlace,
	"GET /search":                showSearch,
	"GET /new":                   showNewEntry,
	"POST /new":                  createEntry,
	"GET /entries/{id}":          showEntry,
	"GET /entries/{id}/edit":     showEditor,
	"POST /entries/{id}/edit":    saveEntry,
	"GET /entries/{id}/history":  showHistory,
	"POST /entries/{id}/revert":  revertEntry,
	"POST /entries/{id}/flag":    flagEntry,
	"POST /entries/{id}/delete":  deleteEntry,
	"POST /entries/{id}/restore": restoreEntry,
	"GET /entries/{id}/purge":    confirmPurge,
	"POST /entries/{id}/purge":   purgeEntry,
	"GET /tasks":                 showQueue,
	"GET /tasks/{id}":            showTask,
	"POST /tasks/{id}":           resolveTask,
	"GET /settings":              showMembers,
	"POST /settings/invite":      inviteMember,
	"POST /settings/role":        setRole,
	"GET /settings/remove":       confirmRemoval,
	"POST /settings/remove":      removeMember,
	"GET /settings/tokens":       showTokens,
	"POST /settings/tokens":      createToken,
	"POST /settings/tokens/{id}": revokeToken,
	"GET /settings/archive":      showArchive,
	"POST /signout":              signOut,
	"/": func(*visit) error {
		return knowledge.Errorf(knowledge.NotFound, "There is no such page.")
	},
}

// New returns the console's routes.
func New(gate Gate) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /assets/{file}", http.FileServerFS(files))
	routes.HandleFunc("GET /signin", func(w http.ResponseWriter, r *http.Request) { (&visit{w: w, r: r}).showSignIn(nil) })
	routes.HandleFunc("POST /signin", signIn(gate, "token", knowledge.PersonalToken))
	routes.HandleFunc("GET "+team.LinkPath, signIn(gate, "code", knowledge.LinkToken))
	for pattern, page := range pages {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			v := &visit{w: w, r: r}
			if err := v.admit(gate); err != nil {
				v.showError(err)
				return
			}
			if err := page(v); err != nil {
				v.showError(err)
			}
		})
	}
	guarded := http.NewCrossOriginProtection().Handler(routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		r.Body = http.MaxBytesReader(w, r.Body, team.MaxBodyBytes)
		guarded.ServeHTTP(w, r)
	})
}

// visit is one request by somebody who is signed in. Its exported fields are for every template.
type visit struct {
	w      http.ResponseWriter
	r      *http.Request
	caller api.Caller
	who    service.Identity

	Team api.Team
	// FormToken comes from the cookie, which no other site can read.
	FormToken string
	OpenTasks int
	// Problem is why a form is shown again.
	Problem error
}

func (v *visit) admit(gate Gate) (err error) {
	secret := ""
	if cookie, err := v.r.Cookie(cookieName); err == nil {
		secret = cookie.Value
	}
	if v.who, err = gate.Admit(v.r, secret, knowledge.SessionToken); err != nil {
		return err
	}
	v.caller = gate.As(v.who)
	v.FormToken = knowledge.HashSecret("form " + secret)
	if v.Team, err = call(v, api.DescribeTeam, api.NoParams{}); err != nil {
		return err
	}
	open, err := call(v, api.ListRefreshes, api.ListRefreshesParams{Page: api.Page{Limit: 1}})
	if err != nil {
		return err
	}
	v.OpenTasks = open.Total
	if v.r.Method == http.MethodPost {
		return v.checkForm()
	}
	return nil
}

func (v *visit) checkForm() error {
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return knowledge.ContentTooLarge()
	}
	if subtle.ConstantTimeCompare([]byte(v.r.PostFormValue("form_token")), []byte(v.FormToken)) != 1 {
		return knowledge.Errorf(knowledge.PermissionDenied,
			"That form is from another session, and nothing was changed. Go back, copy your text and load the page again.")
	}
	return nil
}

func call[P, R any](v *visit, op api.Op[P, R], params P) (R, error) {
	return op.Call(v.r.Context(), v.caller, params)
}

func (v *visit) field(name string) string { return v.r.FormValue(name) }

func (v *visit) id() string { return v.r.PathValue("id") }

// redirect goes on to a page after a write. notice is a key of notices.
func (v *visit) redirect(path, notice string) error {
	target := url.URL{Path: path, RawQuery: "done=" + notice}
	http.Redirect(v.w, v.r, target.String(), http.StatusSeeOther)
	return nil
}

// noticeIf gives the notice for a write that may have changed nothing.
func noticeIf(changed bool, notice string) string {
	if changed {
		return notice
	}
	return "unchanged"
}

// showRefused shows a form's page once more, with what was typed and why it was refused.
func (v *visit) showRefused(err error, show func(*visit) error) error {
	v.Problem = err
	return show(v)
}

// showError is the one place where errors become pages.
func (v *visit) showError(err error) {
	switch {
	case knowledge.CodeOf(err) != knowledge.AuthRequired:
		v.Problem = err
		_ = v.render("problem", "That did not work", nil) // its template has no data to fail on
	case v.r.Method == http.MethodGet:
		http.Redirect(v.w, v.r, "/signin", http.StatusSeeOther)
	default:
		v.showSignIn(knowledge.Errorf(knowledge.AuthRequired,
			"You are signed out, and nothing was changed. Go back to copy what you typed, then sign in."))
	}
}

// Typed returns what a refused form had in a field.
func (v *visit) Typed(name, otherwise string) string {
	return cmp.Or(v.r.PostFormValue(name), otherwise)
}

// May reports whether the visitor's role includes another. It only hides controls: the service is what refuses.
func (v *visit) May(role knowledge.Role) bool { return v.Team.Role.Includes(role) }

// An address names its notice by key, so that nobody can put words on a page with a link.
var notices = map[string]string{
	"created":   "Created.",
	"saved":     "Saved as a new version.",
	"unchanged": "Nothing had changed.",
	"reverted":  "Reverted, as a new version.",
	"flagged":   "Flagged. The task is in the queue.",
	"restored":  "Restored.",
	"purged":    "Purged for good.",
	"applied":   "Marked as applied.",
	"rejected":  "Rejected.",
	"pending":   "Released to the queue.",
	"role":      "The role was changed.",
	"removed":   "The member was removed, with their tokens.",
	"revoked":   "The token no longer works.",
}

// Notice says what the last form did.
func (v *visit) Notice() string { return notices[v.r.URL.Query().Get("done")] }
