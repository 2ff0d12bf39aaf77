package home

import (
	"encoding/json"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Credential is a token, and the one address that it may be sent to.
type Credential struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Email string `json:"email"`
}

func (h *Home) credentialFile(id string) string { return filepath.Join(h.dir, "tokens", id+".json") }

// SaveCredential keeps a credential where only the user can read it.
func (h *Home) SaveCredential(id string, c Credential) error {
	if err := os.MkdirAll(filepath.Dir(h.credentialFile(id)), 0o700); err != nil {
		return h.unusable(err)
	}
	if err := textfile.WriteOwn(h.credentialFile(id), wire.Marshal(c), textfile.Private); err != nil {
		return h.unusable(err)
	}
	return nil
}

// ForgetCredential removes a credential, if this home has it, and the copy that was made with it.
func (h *Home) ForgetCredential(id string) {
	if id != "" {
		_ = os.Remove(h.credentialFile(id)) // it may be in another home
		h.EraseCopy(id)
	}
}

// Credential returns that of a checkout's team, unless the pointer has come to name another server.
func (h *Home) Credential(joined checkout.TeamPointer) (Credential, error) {
	var c Credential
	data, err := os.ReadFile(h.credentialFile(joined.Credential))
	if err != nil || json.Unmarshal(data, &c) != nil || c.URL != joined.URL {
		return Credential{}, knowledge.Errorf(knowledge.AuthRequired,
			"This repository is in a team at %s, and %s has no token for it. "+
				"Run `freshet team join` with that address, or `freshet team leave`.", joined.URL, h.dir)
	}
	return c, nil
}
