package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const workspacesPath = "/w/"

// visit is one request. Its exported fields are for every template.
type visit struct {
	w    http.ResponseWriter
	r    *http.Request
	gate Gate
	// These are set once the visitor has entered a workspace.
	session Session
	caller  api.Caller
	// notice is set where the request's own address does not give it.
	notice string

	Team      api.Team
	OpenTasks int
	// Problem is why a form is shown again.
	Problem error
}

// browse shows a page from the first of the browser's workspaces that has it.
func (v *visit) browse(show func(*visit) error) {
	sessions, err := v.sessions()
	for _, session := range sessions {
		if err = v.enter(session); err != nil {
			break
		}
		if err = show(v); knowledge.CodeOf(err) != knowledge.NotFound {
			break
		}
	}
	switch {
	case knowledge.CodeOf(err) == knowledge.AuthRequired:
		v.sendToSignIn()
	case err != nil:
		v.showProblem(err)
	}
}

func (v *visit) enter(session Session) (err error) {
	v.session = session
	v.caller = v.gate.As(session.Identity)
	if v.Team, err = call(v, api.DescribeTeam, api.NoParams{}); err != nil {
		return err
	}
	open, err := call(v, api.ListRefreshes, api.ListRefreshesParams{Page: api.Page{Limit: 1}})
	v.OpenTasks = open.Total
	return err
}

func call[P, R any](v *visit, op api.Op[P, R], params P) (R, error) {
	return op.Call(v.r.Context(), v.caller, params)
}

func (v *visit) field(name string) string { return v.r.FormValue(name) }

func (v *visit) id() string { return v.r.PathValue("id") }

// Base is the workspace's home, which the links of every page start from.
func (v *visit) Base() string {
	return homeOf(cmp.Or(v.session.WorkspaceID, v.r.PathValue("workspace")))
}

func homeOf(workspaceID string) string {
	if workspaceID == "" {
		return "/"
	}
	return workspacesPath + url.PathEscape(workspaceID) + "/"
}

// path is the request's path, from Base.
func (v *visit) path() string {
	return strings.TrimPrefix(v.r.URL.EscapedPath(), homeOf(v.r.PathValue("workspace")))
}

// Address is where a GET finds this page again, without its notice. For a form that is shown again, that is where it was filled in.
func (v *visit) Address() string {
	if v.r.Method == http.MethodPost {
		return localAddress(v.field("page"))
	}
	query := v.r.URL.Query()
	query.Del("done")
	return strings.TrimSuffix(v.Base()+v.path()+"?"+query.Encode(), "?")
}

// Requested is the address that the browser asked for.
func (v *visit) Requested() string { return v.r.URL.RequestURI() }

// localAddress returns an address if it is on this server, and otherwise "".
func localAddress(address string) string {
	_, err := url.Parse(address)
	// A browser reads a backslash as a slash.
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return ""
	}
	return address
}

func (v *visit) goTo(address string) { http.Redirect(v.w, v.r, address, http.StatusSeeOther) }

// redirect goes on to a page after a write. path is from Base, and notice is a key of notices.
func (v *visit) redirect(path, notice string) error {
	v.goTo(v.Base() + path + "?done=" + notice)
	return nil
}

func (v *visit) showProblem(err error) {
	v.Problem = err
	_ = v.render("problem", "That did not work", nil) // its template has no data to fail on
}

// May reports whether the visitor's role includes another. It only hides controls: the service is what refuses.
func (v *visit) May(role knowledge.Role) bool { return v.Team.Role.Includes(role) }
