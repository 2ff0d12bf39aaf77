package console

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// nextCookie remembers the page that was asked for, while somebody fetches a link from their terminal.
const nextCookie = "freshet_next"

// signInPage asks for a token.
type signInPage struct {
	Action string
	// Next is the page to go on to. Held is the fields of a form to go back to.
	Next string
	Held url.Values
	// Workspaces are those that the browser is signed in to already.
	Workspaces []api.Team
}

func (v *visit) showSignIn(page signInPage, problem error) {
	v.Team = api.Team{}
	v.Problem = problem
	page.Action = cmp.Or(page.Action, "/signin")
	_ = v.render("signin", "Sign in", page) // its template has no data to fail on
}

// sendToSignIn keeps the notice of a form that ended the visitor's own session.
func (v *visit) sendToSignIn() {
	query := url.Values{}
	if address := v.Address(); address != "/" && address != "" {
		query.Set("next", address)
	}
	if v.Notice() != "" {
		query.Set("done", v.field("done"))
	}
	v.goTo(strings.TrimSuffix("/signin?"+query.Encode(), "?"))
}

func askToSignIn(v *visit) {
	page := signInPage{Next: localAddress(v.field("next"))}
	sessions, _ := v.sessions() // with none, the form is all there is to show
	for _, session := range sessions {
		if strings.HasPrefix(page.Next, homeOf(session.WorkspaceID)) {
			v.goTo(page.Next)
			return
		}
		team, err := api.DescribeTeam.Call(v.r.Context(), v.gate.As(session.Identity), api.NoParams{})
		if err == nil && !slices.Contains(page.Workspaces, team) {
			page.Workspaces = append(page.Workspaces, team)
		}
	}
	if page.Next != "" {
		v.setCookie(nextCookie, url.QueryEscape(page.Next), api.LinkLifetime)
	}
	v.showSignIn(page, nil)
}

// signIn starts a session with the secret in a field.
func (v *visit) signIn(field string, kind knowledge.TokenKind) (Session, error) {
	session, err := v.gate.StartSession(v.r, strings.TrimSpace(v.field(field)), kind)
	if err == nil {
		v.setCookie(cookieName(session.WorkspaceID), session.Secret, api.SessionLifetime)
	}
	return session, err
}

func signInWithToken(v *visit) {
	if err := v.parseForm(); err != nil {
		v.showSignIn(signInPage{}, err)
		return
	}
	next := localAddress(v.field("next"))
	session, err := v.signIn(signInField, knowledge.PersonalToken)
	if err != nil {
		v.showSignIn(signInPage{Next: next}, err)
		return
	}
	v.arrive(session, next)
}

func signInWithLink(v *visit) {
	// Mail scanners and chat previews look before a person does, and must not use the link up.
	if v.r.Method == http.MethodHead {
		return
	}
	next := ""
	if cookie, err := v.r.Cookie(nextCookie); err == nil {
		next, _ = url.QueryUnescape(cookie.Value) // a damaged one leads home
		next = localAddress(next)
	}
	session, err := v.signIn("code", knowledge.LinkToken)
	if knowledge.CodeOf(err) == knowledge.AuthRequired {
		err = knowledge.Errorf(knowledge.AuthRequired, "That link has been used, or has expired. Make another with `freshet team console`.")
	}
	if err != nil {
		v.showSignIn(signInPage{Next: next}, err)
		return
	}
	v.arrive(session, next)
}

// arrive goes on to the page that was asked for, in the new session's workspace.
func (v *visit) arrive(session Session, next string) {
	v.removeCookie(nextCookie)
	home := homeOf(session.WorkspaceID)
	switch {
	case strings.HasPrefix(next, home):
		v.goTo(next)
	case strings.HasPrefix(next, workspacesPath):
		v.goTo(home + "?done=other-workspace")
	default:
		v.goTo(home + strings.TrimPrefix(next, "/"))
	}
}

func signOut(v *visit) {
	err := v.parseForm()
	if err == nil {
		err = v.admitForm()
	}
	if err == nil {
		err = v.endSession()
	}
	// Somebody whose session has ended already has what they asked for.
	if err != nil && knowledge.CodeOf(err) != knowledge.AuthRequired {
		v.showProblem(err)
		return
	}
	v.goTo("/signin?done=signed-out")
}

func (v *visit) endSession() error {
	unmarked := api.WithRequestID(v.r.Context(), "")
	if _, err := api.RevokeToken.Call(unmarked, v.gate.As(v.session.Identity), api.TokenID{ID: v.session.TokenID}); err != nil {
		return err
	}
	v.removeCookie(cookieName(v.session.WorkspaceID))
	return nil
}
