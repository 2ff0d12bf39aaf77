package console_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/team/console"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

// browser is a cookie, and the token of the forms that it was shown.
type browser struct {
	team              *teamkit.Team
	cookie, formToken string
}

var formToken = regexp.MustCompile(`name="form_token" value="(\w+)"`)

func signIn(team *teamkit.Team, token string) browser {
	b := browser{team: team}
	return b.keep(b.send("POST /signin", "token="+token))
}

func (b browser) keep(reply teamkit.Reply) browser {
	b.cookie, _, _ = strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	if match := formToken.FindStringSubmatch(b.send("GET /settings", "").Body); match != nil {
		b.formToken = match[1]
	}
	return b
}

func (b browser) send(request, form string, headers ...string) teamkit.Reply {
	method, path, _ := strings.Cut(b.team.Fill(request), " ")
	headers = append(headers, "Cookie", b.cookie, "Content-Type", "application/x-www-form-urlencoded")
	return b.team.Send(method, path, b.team.Fill(form)+"&form_token="+b.formToken, headers...)
}

func (b browser) isSignedIn() bool { return b.send("GET /", "").Status == http.StatusOK }

func newTeam(t *testing.T) *teamkit.Team {
	t.Parallel()
	return teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
}

var permissions = []struct {
	least         knowledge.Role
	request, form string
}{
	{"viewer", "GET /", ""},
	{"viewer", "GET /knowledge", ""},
	{"viewer", "GET /search?q=text", ""},
	{"viewer", "GET /entries/$ENTRY", ""},
	{"viewer", "GET /entries/$ENTRY/history", ""},
	{"viewer", "POST /entries/$ENTRY/flag", "reason=R"},
	{"viewer", "GET /tasks", ""},
	{"viewer", "GET /tasks/$TASK", ""},
	{"viewer", "GET /settings", ""},
	{"viewer", "GET /settings/remove?email=extra@example.com", ""},
	{"viewer", "GET /settings/tokens", ""},
	{"viewer", "POST /settings/tokens", "name=N"},
	{"viewer", "GET /settings/secret", ""},
	{"viewer", "GET /settings/archive", ""},
	{"member", "GET /new", ""},
	{"member", "POST /new", "kind=rule&title=T&content=C"},
	{"member", "GET /entries/$ENTRY/edit", ""},
	{"member", "POST /entries/$ENTRY/edit", "kind=memory&title=T&content=C&version_id=$VERSION"},
	{"member", "POST /entries/$ENTRY/revert", "version=1"},
	{"member", "POST /entries/$ENTRY/delete", ""},
	{"member", "POST /tasks/$TASK", "status=rejected"},
	{"member", "POST /tasks/$TASK", "status=agreed"},
	{"member", "POST /tasks/$TASK/reopen", ""},
	{"admin", "POST /entries/$DELETED/restore", ""},
	{"admin", "POST /settings/archive/$DELETED", ""},
	{"admin", "GET /entries/$DELETED/purge", ""},
	{"admin", "POST /entries/$DELETED/purge", ""},
	{"admin", "POST /settings/invite", "email=new@example.com&role=member"},
	{"admin", "POST /settings/role", "email=extra@example.com&role=viewer"},
	{"admin", "POST /settings/remove", "email=extra@example.com"},
	{"admin", "GET /settings/tokens/$TOKEN", ""},
	{"admin", "POST /settings/tokens/$TOKEN", ""},
	{"owner", "POST /settings/invite", "email=new@example.com&role=admin"},
	{"owner", "POST /settings/role", "email=admin@example.com&role=owner"},
	{"owner", "POST /settings/remove", "email=admin@example.com"},
}

func TestEveryPageAsEveryone(t *testing.T) {
	t.Parallel()
	server, tried := teamkit.Start(t, NewDatabase(t), 0), map[string]bool{}
	for _, p := range permissions {
		tried[regexp.MustCompile(`\$\w+`).ReplaceAllString(strings.Split(p.request, "?")[0], "{id}")] = true
		t.Run(p.request, func(t *testing.T) {
			server.TryAsEveryone(t, knowledge.Memory, p.least, func(team *teamkit.Team, token string) teamkit.Attempt {
				b := signIn(team, token)
				return func() (knowledge.Code, string) {
					switch reply := b.send(p.request, p.form); {
					case reply.Status == 401 || strings.HasPrefix(reply.Header.Get("Location"), "/signin"):
						return knowledge.AuthRequired, reply.Body
					case reply.Status == 403:
						return knowledge.PermissionDenied, reply.Body
					case reply.Status >= 400:
						return knowledge.Internal, reply.Body
					default:
						return "", reply.Body
					}
				}
			})
		})
	}
	for _, pattern := range console.Routes() {
		if !tried[strings.TrimSuffix(pattern, "{$}")] {
			t.Errorf("%s is not in the table", pattern)
		}
	}
}

func TestAFormFromElsewhereChangesNothing(t *testing.T) {
	team := newTeam(t)
	b, other := signIn(team, team.Tokens["owner"]), signIn(team, team.Tokens["member"])
	before := team.State()
	Equal(t, b.send("POST /entries/$ENTRY/delete", "", "Sec-Fetch-Site", "cross-site").Status, 403)
	Equal(t, b.send("POST /entries/$ENTRY/delete", "", "Origin", "https://elsewhere.example").Status, 403)
	for _, b.formToken = range []string{"", other.formToken} {
		Equal(t, b.send("POST /entries/$ENTRY/delete", "").Status, 403)
	}
	Equal(t, team.State(), before)
}

func TestTheCookieIsGuardedAndOpensOnlyTheConsole(t *testing.T) {
	team := newTeam(t)
	reply := browser{team: team}.send("POST /signin", "token="+team.Tokens["owner"], "X-Forwarded-Proto", "https")
	Contains(t, reply.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax", "Secure")
	Contains(t, reply.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	b := browser{team: team}.keep(reply)
	sessionSecret := strings.Split(b.cookie, "=")[1]
	Equal(t, team.Send("POST", "/api/v1/describeTeam", "", "Cookie", b.cookie, "Authorization", "Bearer "+sessionSecret).Status, 401)
	assistant := Must(api.CreateToken.Call(t.Context(), team.Client("owner"), api.TokenParams{Name: "Agent", Assistant: true}))
	Equal(t, []bool{b.isSignedIn(), signIn(team, assistant.Secret).isSignedIn()}, []bool{true, false})
	team.Clock.Advance(api.SessionLifetime)
	Equal(t, b.isSignedIn(), false)
}

func TestALinkWorksOnceAndBrieflyAndItsSessionEndsWithTheToken(t *testing.T) {
	team := newTeam(t)
	link := func() string {
		return "GET /signin/link?code=" + Must(api.CreateConsoleLink.Call(t.Context(), team.Client("extra"), api.NoParams{})).Secret
	}
	fresh, used, late := browser{team: team}, link(), link()
	b := fresh.keep(fresh.send(used, ""))
	Contains(t, fresh.send(used, "").Body, "has been used")
	team.Clock.Advance(api.LinkLifetime)
	Equal(t, fresh.send(late, "").Status, 401)
	Equal(t, b.isSignedIn(), true)
	Must(api.RevokeToken.Call(t.Context(), team.Client("admin"), api.TokenID{ID: team.ExtraTokenID}))
	Equal(t, b.isSignedIn(), false)
}

func TestARefusedEditKeepsItsText(t *testing.T) {
	team := newTeam(t)
	b := signIn(team, team.Tokens["member"])
	const mine = "kind=memory&title=T&content=My+words"
	Contains(t, b.send("POST /entries/$ENTRY/edit", mine+"&version_id=$VERSION&globs=%5B").Body, "not a valid glob", "My words</textarea>")
	Contains(t, b.send("POST /entries/$ENTRY/edit", mine+"&version_id=older").Body,
		"has changed the same part", "<pre>classified text</pre>", "My words</textarea>", `name="version_id" value="`+team.VersionID)
}

func TestMarkdownLoadsAndRunsNothing(t *testing.T) {
	team := newTeam(t)
	b := signIn(team, team.Tokens["member"])
	content := "**Bold** <b onclick=x>raw</b> [run](javascript:alert(1)) [web](https://example.com/\"a) " +
		"![picture](/signin/link?code=x) <javascript:alert(2)>\n\n<script>alert(3)</script>"
	page := b.send("GET "+b.send("POST /new", "kind=memory&title=T&content="+url.QueryEscape(content)).Header.Get("Location"), "").Body
	_, article, _ := strings.Cut(page, "<article")
	Contains(t, article, "<strong>Bold</strong>", "&lt;b onclick=x&gt;", `href="https://example.com/&#34;a"`,
		"picture", "&lt;script&gt;alert(3)")
	Equal(t, regexp.MustCompile(`<script|<img|<b |href="javascript`).FindString(article), "")
}

func TestAnybodySignsOut(t *testing.T) {
	team := newTeam(t)
	b := signIn(team, team.Tokens["viewer"])
	Equal(t, b.isSignedIn(), true)
	b.send("POST /signout", "")
	Equal(t, b.isSignedIn(), false)
}

func TestASignInLeadsNowhereElse(t *testing.T) {
	team := newTeam(t)
	home := "/w/" + team.WorkspaceID + "/"
	for next, want := range map[string]string{
		home + "tasks": home + "tasks", "/tasks": home + "tasks", "/w/other/tasks": home + "?done=other-workspace",
		"//elsewhere.example": home, `/\elsewhere.example`: home, "https://elsewhere.example": home,
		home + "../..//elsewhere.example": "/elsewhere.example",
	} {
		reply := browser{team: team}.send("POST /signin", "token="+team.Tokens["viewer"]+"&next="+url.QueryEscape(next))
		Equal(t, reply.Header.Get("Location"), want)
	}
}

func TestARepeatedFormShowsItsTokenOnlyToItsSessionAndOnlyWhileItWorks(t *testing.T) {
	team := newTeam(t)
	b, other := signIn(team, team.Tokens["member"]), signIn(team, team.Tokens["member"])
	send := func(from browser) string {
		reply := from.send("POST /settings/tokens", "name=Laptop&form_id=1")
		if reply.Status != http.StatusSeeOther {
			return reply.Body
		}
		Contains(t, reply.Header.Get("Set-Cookie"), "HttpOnly")
		carried, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
		from.cookie += "; " + carried
		return from.send("GET "+reply.Header.Get("Location"), "").Body
	}
	secretIn := regexp.MustCompile(`freshet_\w{40}`).FindString
	secret := secretIn(send(b))
	Equal(t, secretIn(send(b)), secret)
	Equal(t, secretIn(send(other)) == secret, false)

	id := Must(team.Authenticate(t.Context(), secret, knowledge.PersonalToken)).TokenID
	Must(api.RevokeToken.Call(t.Context(), team.Client("member"), api.TokenID{ID: id}))
	Contains(t, send(b), "has been revoked")
}
