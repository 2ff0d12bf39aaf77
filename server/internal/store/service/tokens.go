package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) issue(token knowledge.Token) (api.Issued, error) {
	token.ID = knowledge.NewID()
	token.CreatedAt = u.now
	secret := knowledge.NewSecret()
	return api.Issued{Token: token, Secret: secret}, u.tx.AddToken(token, knowledge.HashSecret(secret))
}

func (u *unit) createToken(p api.TokenParams) (api.Issued, error) {
	token := knowledge.Token{Email: u.actor.Person, Kind: knowledge.PersonalToken, Name: p.Name}
	if p.Assistant {
		token.Kind = knowledge.AssistantToken
	}
	return u.issue(token)
}

func (u *unit) createConsoleLink(api.NoParams) (api.Issued, error) {
	return u.issue(knowledge.Token{
		Email: u.actor.Person, Kind: knowledge.LinkToken, Name: "Console link",
		ParentID: u.actor.TokenID, ExpiresAt: u.now.Add(api.LinkLifetime),
	})
}

func (u *unit) listTokens(api.NoParams) (api.TokenList, error) {
	list := api.TokenList{Tokens: []knowledge.Token{}}
	grants, err := u.tx.Grants(u.now)
	for _, grant := range grants {
		if grant.Kind != knowledge.LinkToken && (grant.Email == u.actor.Person || u.mayManage(grant.Role) == nil) {
			list.Tokens = append(list.Tokens, grant.Token)
		}
	}
	return list, err
}

func (u *unit) revokeToken(p api.TokenID) (knowledge.Token, error) {
	grant, found, err := u.tx.Grant(p.ID, u.now)
	if err != nil {
		return knowledge.Token{}, err
	}
	if !found {
		return knowledge.Token{}, knowledge.Errorf(knowledge.NotFound, "No token has that id. List the tokens to find it.")
	}
	if grant.Email != u.actor.Person {
		if err := u.mayManage(grant.Role); err != nil {
			return knowledge.Token{}, err
		}
	}
	return grant.Token, u.tx.RemoveToken(grant.ID)
}

// recheckToken reads the actor's role again under the lock, so that a write which waited there cannot outlive a revocation.
func (u *unit) recheckToken(op *api.Operation) error {
	if u.actor.TokenID == "" {
		return nil
	}
	grant, found, err := u.tx.Grant(u.actor.TokenID, u.now)
	if err != nil || !found {
		return cmp.Or(err, errUnknownToken)
	}
	u.actor.Role = grant.Role
	return op.Permit(u.actor)
}
