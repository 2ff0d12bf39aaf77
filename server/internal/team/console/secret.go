package console

import (
	"net/url"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// secretCookie carries a new token to the page that shows it, and lasts until the browser asks for another page.
// So that page is an ordinary GET: a reload shows the token again, and Forward sends no form.
const secretCookie = "freshet_new_token"

// newToken is what that page shows. Its Secret is empty once the visitor has left it.
type newToken struct {
	Secret, Email  string
	IsForAssistant bool
	// ListPath is the page that it was made on.
	ListPath string
}

// handOver answers a repeated form too, whose token may be gone by now.
func (v *visit) handOver(secret, from string) error {
	who, err := v.gate.Authenticate(v.r.Context(), secret, knowledge.PersonalToken, knowledge.AssistantToken)
	if knowledge.CodeOf(err) == knowledge.AuthRequired {
		return knowledge.Errorf(knowledge.NotFound, "The token that this form made has been revoked. Send the form again for a new one.")
	}
	if err != nil {
		return err
	}
	v.setCookie(secretCookie, secret, 0)
	v.goTo(v.Base() + "settings/secret?" + url.Values{"token": {who.TokenID}, "from": {from}, "done": {"issued"}}.Encode())
	return nil
}

func showSecret(v *visit) error {
	title, page := "Your new token", newToken{ListPath: "settings/tokens"}
	if v.field("from") == "members" {
		title, page.ListPath = "An invitation", "settings"
	}
	list, err := call(v, api.ListTokens, api.NoParams{})
	if err != nil {
		return err
	}
	secret := ""
	if cookie, err := v.r.Cookie(secretCookie); err == nil {
		secret = cookie.Value
	}
	who, _ := v.gate.Authenticate(v.r.Context(), secret, knowledge.PersonalToken, knowledge.AssistantToken) // then there is none to show
	for _, token := range list.Tokens {
		if token.ID == who.TokenID && token.ID == v.field("token") {
			page.Secret, page.Email, page.IsForAssistant = secret, token.Email, token.Kind == knowledge.AssistantToken
		}
	}
	if page.Secret != "" && v.field("from") == "members" {
		title = "A token for " + page.Email
	}
	return v.render("secret", title, page)
}

// forgetSecret is called for every page but the token's own.
func (v *visit) forgetSecret() {
	if _, err := v.r.Cookie(secretCookie); err == nil {
		v.removeCookie(secretCookie)
	}
}
