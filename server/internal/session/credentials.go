package session

import (
	"encoding/json"
	"os"
	"path/filepath"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

// credential is a token, and the one origin that it may be sent to.
type credential struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Email string `json:"email"`
}

func (h *Home) credentialFile(id string) string { return filepath.Join(h.dir, "tokens", id+".json") }

func (h *Home) saveCredential(id string, c credential) error {
	err := os.MkdirAll(filepath.Dir(h.credentialFile(id)), 0o700)
	if err == nil {
		err = checkout.ReplaceFile(h.credentialFile(id), wire.Marshal(c), 0o600)
	}
	if err != nil {
		return h.unusable(err)
	}
	return nil
}

// credentialOf returns that of a checkout's team, unless the pointer has come to name another server.
func (h *Home) credentialOf(joined checkout.TeamPointer) (credential, error) {
	var c credential
	if data, err := os.ReadFile(h.credentialFile(joined.Credential)); err != nil || json.Unmarshal(data, &c) != nil || c.URL != joined.URL {
		return credential{}, knowledge.Errorf(knowledge.AuthRequired,
			"This repository is in a team at %s, and %s has no token for it. Run `freshet team join` with that address, or `freshet team leave`.", joined.URL, h.dir)
	}
	return c, nil
}
