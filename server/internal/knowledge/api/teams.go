package api

import (
	"cmp"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
)

// Team is a team's workspace, and the caller's place in it.
type Team struct {
	WorkspaceID string         `json:"workspace_id"`
	Name        string         `json:"name"`
	Email       string         `json:"email"`
	Role        knowledge.Role `json:"role"`
}

// MemberList is a team's members, by address.
type MemberList struct {
	Members []knowledge.Member `json:"members"`
}

// MemberParams names a member.
type MemberParams struct {
	Email string `json:"email"`
}

func (p *MemberParams) clean() (err error) {
	p.Email, err = knowledge.CleanEmail(p.Email)
	return err
}

// RoleParams gives somebody a role.
type RoleParams struct {
	MemberParams
	Role knowledge.Role `json:"role"`
	// OnlyNew refuses somebody who is a member already. ExpectedRole refuses a member who has another role than that now.
	OnlyNew      bool           `json:"only_new,omitzero"`
	ExpectedRole knowledge.Role `json:"expected_role,omitzero"`
}

func (p *RoleParams) clean() error {
	if p.Role == "" {
		return knowledge.Errorf(knowledge.InvalidArgs, "The role is missing. Use one of: %s.", strings.Join(p.Role.Values(), ", "))
	}
	return cmp.Or(p.MemberParams.clean(), knowledge.CheckEnum("role", p.Role), knowledge.CheckEnum("expected_role", p.ExpectedRole))
}

// Invited is a member, and a token for them that is shown this once.
type Invited struct {
	Team
	Token string `json:"token"`
}

// How long a console link waits to be opened, and a browser stays signed in.
const (
	LinkLifetime    = 5 * time.Minute
	SessionLifetime = 14 * 24 * time.Hour
)

// Issued is a new token, whose secret is shown this once.
type Issued struct {
	knowledge.Token
	Secret string `json:"token"`
}

// TokenParams is a further token for the caller.
type TokenParams struct {
	Name string `json:"name"`
	// Assistant makes whoever holds it act as an assistant of that name.
	Assistant bool `json:"assistant,omitzero"`
}

func (p *TokenParams) clean() (err error) {
	if p.Name, err = knowledge.CleanLine("name", p.Name); err != nil {
		return err
	}
	if p.Name == "" {
		return knowledge.Errorf(knowledge.InvalidArgs, "The token has no name. Name it for where it will be used.")
	}
	return nil
}

// TokenList is the tokens that the caller may revoke: their own, and those of the members they manage.
type TokenList struct {
	Tokens []knowledge.Token `json:"tokens"`
}

// TokenID names a token.
type TokenID struct {
	ID string `json:"id"`
}
