package service

import (
	"cmp"
	"time"

	"freshet/server/internal/knowledge"
)

// How long a console link waits to be opened, and a browser stays signed in.
const (
	LinkLifetime    = 5 * time.Minute
	SessionLifetime = 14 * day
)

// Issued is a new token, whose secret is shown this once.
type Issued struct {
	knowledge.Token
	Secret string `json:"token"`
}

func (u *unit) issue(token knowledge.Token) (Issued, error) {
	token.ID, token.CreatedAt = knowledge.NewID(), u.now
	secret := knowledge.NewSecret()
	return Issued{Token: token, Secret: secret}, u.tx.AddToken(token, knowledge.HashSecret(secret))
}

// TokenParams is a further token for the caller.
type TokenParams struct {
	Name string `json:"name"`
	// Assistant makes whoever holds it act as an assistant of that name.
	Assistant bool `json:"assistant,omitzero"`
}

func (p *TokenParams) clean() (err error) {
	if p.Name, err = knowledge.CleanLine("name", p.Name); err == nil && p.Name == "" {
		err = knowledge.Errorf(knowledge.InvalidArgs, "The token has no name. Name it for where it will be used.")
	}
	return err
}

func (u *unit) createToken(p TokenParams) (Issued, error) {
	token := knowledge.Token{Email: u.actor.Person, Kind: knowledge.PersonalToken, Name: p.Name}
	if p.Assistant {
		token.Kind = knowledge.AssistantToken
	}
	return u.issue(token)
}

func (u *unit) createConsoleLink(NoParams) (Issued, error) {
	return u.issue(knowledge.Token{Email: u.actor.Person, Kind: knowledge.LinkToken, Name: "Console link", ParentID: u.actor.TokenID, ExpiresAt: u.now.Add(LinkLifetime)})
}

// TokenList is the tokens that the caller may revoke: their own, and those of the members they manage.
type TokenList struct {
	Tokens []knowledge.Token `json:"tokens"`
}

func (u *unit) listTokens(NoParams) (TokenList, error) {
	list := TokenList{Tokens: []knowledge.Token{}}
	grants, err := u.tx.Grants(u.now)
	for _, grant := range grants {
		if grant.Kind != knowledge.LinkToken && (grant.Email == u.actor.Person || u.mayManage(grant.Role) == nil) {
			list.Tokens = append(list.Tokens, grant.Token)
		}
	}
	return list, err
}

// TokenID names a token.
type TokenID struct {
	ID string `json:"id"`
}

func (u *unit) revokeToken(p TokenID) (knowledge.Token, error) {
	grant, found, err := u.tx.Grant(p.ID, u.now)
	switch {
	case err != nil:
	case !found:
		err = knowledge.Errorf(knowledge.NotFound, "No token has that id. List the tokens to find it.")
	case grant.Email != u.actor.Person:
		err = u.mayManage(grant.Role)
	}
	if err != nil {
		return knowledge.Token{}, err
	}
	return grant.Token, u.tx.RemoveToken(grant.ID)
}

// recheckToken reads the actor's role again under the lock, so that a write which waited there cannot outlive a revocation.
func (u *unit) recheckToken(op *Operation) error {
	if !op.Writes || u.actor.TokenID == "" {
		return nil
	}
	grant, found, err := u.tx.Grant(u.actor.TokenID, u.now)
	if err != nil || !found {
		return cmp.Or(err, errUnknownToken)
	}
	u.actor.Role = grant.Role
	return op.Permit(u.actor)
}
