package knowledge_test

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestARemoteBecomesAWebAddressWithNoCredentials(t *testing.T) {
	for remote, want := range map[string]string{
		"https://github.com/acme/shop.git":                       "https://github.com/acme/shop",
		"https://ann:secret@GitHub.com/acme/shop/":               "https://github.com/acme/shop",
		"https://secret@github.com/acme/.github?token=secret#x":  "https://github.com/acme/.github",
		"https://ann:se@cret@github.com/acme/shop":               "https://github.com/acme/shop",
		"git@github.com:acme/shop.git":                           "https://github.com/acme/shop",
		"git@github.com-work:acme/shop.git":                      "https://github.com/acme/shop",
		"ssh://git@ssh.github.com:443/acme/shop.git":             "https://github.com/acme/shop",
		"https://oauth2:secret@gitlab.com/acme/web/shop.git":     "https://gitlab.com/acme/web/shop",
		"ssh://git@gitlab.acme.example:2222/web/shop.git":        "https://gitlab.acme.example/web/shop",
		"https://ci:secret@gitlab.acme.example:8443/web/shop":    "https://gitlab.acme.example:8443/web/shop",
		"https://x-token-auth:secret@bitbucket.org/acme/web.git": "https://bitbucket.org/acme/web",

		"https://ann:se/cret@github.com/acme/shop":  "",
		"https://github.com:1/secret@host/acme/web": "",
		"ann:secret@github.com:acme/shop.git":       "",
		"https://git.acme.example/web/shop.git":     "",
		"https://github.com/acme/../shop":           "",
		"javascript:alert(1)":                       "",
		"/srv/git/shop.git":                         "",
		`C:\git\shop`:                               "",
		"":                                          "",
	} {
		if got := knowledge.RepositoryOf(remote); got != want {
			t.Errorf("%s gives %q, and not %q", remote, got, want)
		}
		Equal(t, knowledge.RepositoryOf(want), want)
	}
}

func TestALinkNamesTheLineInItsCommit(t *testing.T) {
	for repository, want := range map[string]string{
		"https://github.com/acme/shop":    "https://github.com/acme/shop/blob/abc123/my%20app/%23%3F.md?plain=1#L7",
		"https://gitlab.com/acme/shop":    "https://gitlab.com/acme/shop/-/blob/abc123/my%20app/%23%3F.md?plain=1#L7",
		"https://bitbucket.org/acme/shop": "https://bitbucket.org/acme/shop/src/abc123/my%20app/%23%3F.md#lines-7",
		"https://elsewhere.example/a/b":   "",
		"":                                "",
	} {
		location := knowledge.Location{File: "/my app/#?.md", Line: 7, Repository: repository}
		Equal(t, location.Link("abc123"), want)
		Equal(t, location.Link("")+location.Link("../x"), "")
		location.Uncommitted = true
		Equal(t, location.Link("abc123"), "")
	}
}
