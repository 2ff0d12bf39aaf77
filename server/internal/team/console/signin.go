package console

import (
	"net/http"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
)

const cookieName = "freshet_session"

func signIn(gate Gate, field string, kind knowledge.TokenKind) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{w: w, r: r}
		session, err := gate.StartSession(r, strings.TrimSpace(v.field(field)), kind)
		if kind == knowledge.LinkToken && knowledge.CodeOf(err) == knowledge.AuthRequired {
			err = knowledge.Errorf(knowledge.AuthRequired,
				"That link has been used, or has expired. Make another with `freshet team console`.")
		}
		if err != nil {
			v.showSignIn(err)
			return
		}
		v.setCookie(session.Secret, int(api.SessionLifetime.Seconds()))
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
}

func (v *visit) showSignIn(problem error) {
	v.Team = api.Team{}
	v.Problem = problem
	_ = v.render("signin", "Sign in", nil) // its template has no data to fail on
}

func signOut(v *visit) error {
	_, err := call(v, api.RevokeToken, api.TokenID{ID: v.who.TokenID})
	if err != nil {
		return err
	}
	v.setCookie("", -1)
	http.Redirect(v.w, v.r, "/signin", http.StatusSeeOther)
	return nil
}

func (v *visit) setCookie(secret string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: cookieName, Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.isHTTPS(),
	})
}

func (v *visit) isHTTPS() bool {
	return v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https"
}

// Origin is the server's address, as the browser reached it.
func (v *visit) Origin() string {
	if v.isHTTPS() {
		return "https://" + v.r.Host
	}
	return "http://" + v.r.Host
}
