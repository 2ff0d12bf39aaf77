package console

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store/service"
)

// A browser has a cookie for each workspace, named by cookiePrefix and the workspace's id.
const cookiePrefix = "freshet_session_"

// Each session costs a query, so a request cannot bring any number.
const maxSessions = 20

var errSignedOut = knowledge.Errorf(knowledge.AuthRequired, "You are not signed in.")

// Session is a browser's sign-in to one workspace.
type Session struct {
	service.Identity
	Secret string
}

func cookieName(workspaceID string) string { return cookiePrefix + workspaceID }

// formToken comes from the cookie, which no other site can read.
func (s Session) formToken() string { return knowledge.HashSecret("form " + s.Secret) }

// isFor reports whether a session may answer the request's address.
func (v *visit) isFor(session Session) bool {
	wanted := v.r.PathValue("workspace")
	return wanted == "" || wanted == session.WorkspaceID
}

// sessions returns the browser's live sessions that may answer the request, newest first. It is an error to have none.
func (v *visit) sessions() (sessions []Session, err error) {
	cookies := slices.DeleteFunc(v.r.Cookies(), func(cookie *http.Cookie) bool {
		if wanted := v.r.PathValue("workspace"); wanted != "" {
			return cookie.Name != cookieName(wanted)
		}
		return !strings.HasPrefix(cookie.Name, cookiePrefix)
	})
	// A browser sends its oldest cookie first.
	slices.Reverse(cookies)
	for _, cookie := range cookies[:min(len(cookies), maxSessions)] {
		who, err := v.gate.Admit(v.r, cookie.Value, knowledge.SessionToken)
		if err != nil && knowledge.CodeOf(err) != knowledge.AuthRequired {
			return nil, err
		}
		session := Session{who, cookie.Value}
		if err == nil && v.isFor(session) {
			sessions = append(sessions, session)
		}
	}
	if len(sessions) == 0 {
		return nil, errSignedOut
	}
	return sessions, nil
}

// setCookie removes the cookie if its lifetime is negative. With none, it is gone when the browser closes.
func (v *visit) setCookie(name, value string, lifetime time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.isHTTPS(),
	})
}

func (v *visit) removeCookie(name string) { v.setCookie(name, "", -time.Second) }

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
