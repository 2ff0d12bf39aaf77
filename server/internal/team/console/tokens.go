package console

import (
	"cmp"
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// SessionID is the token of this browser.
func (v *visit) SessionID() string { return v.session.TokenID }

func showTokens(v *visit) error {
	list, err := call(v, api.ListTokens, api.NoParams{})
	if err != nil {
		return err
	}
	var rows []listedToken
	for _, token := range list.Tokens {
		rows = append(rows, listedToken{token, placeAmongNamesakes(token, list.Tokens)})
	}
	return v.render("tokens", "Tokens", rows)
}

// listedToken is a token, with what tells it from its member's others of that name.
type listedToken struct {
	knowledge.Token
	Place string
}

// placeAmongNamesakes takes the tokens oldest first, as they are listed. It is empty for a token that has no namesake.
func placeAmongNamesakes(token knowledge.Token, all []knowledge.Token) string {
	var ids []string
	for _, other := range all {
		if other.Email == token.Email && other.Name == token.Name {
			ids = append(ids, other.ID)
		}
	}
	switch at := slices.Index(ids, token.ID); {
	case len(ids) == 1:
		return ""
	case at == 0:
		return fmt.Sprintf("oldest of %d", len(ids))
	case at == len(ids)-1:
		return fmt.Sprintf("newest of %d", len(ids))
	default:
		return fmt.Sprintf("%d of %d", at+1, len(ids))
	}
}

func createToken(v *visit) error {
	issued, err := call(v, api.CreateToken, api.TokenParams{Name: v.field("name"), Assistant: v.field("assistant") != ""})
	if err != nil {
		return err
	}
	return v.handOver(issued.Secret, "tokens")
}

// revocation is what revoking a token would do.
type revocation struct {
	listedToken
	// IsOnlyWayIn is set if its member has no other personal token, and LocksOutOwners if no other owner has one either.
	IsOnlyWayIn, LocksOutOwners bool
}

func (v *visit) revocation() (revocation, error) {
	list, tokensErr := call(v, api.ListTokens, api.NoParams{})
	team, membersErr := call(v, api.ListMembers, api.NoParams{})
	if err := cmp.Or(tokensErr, membersErr); err != nil {
		return revocation{}, err
	}
	at := slices.IndexFunc(list.Tokens, func(t knowledge.Token) bool { return t.ID == v.id() })
	if at < 0 {
		return revocation{}, knowledge.Errorf(knowledge.PermissionDenied, "That token has been revoked, or is not yours to revoke.")
	}
	r := revocation{listedToken: listedToken{list.Tokens[at], placeAmongNamesakes(list.Tokens[at], list.Tokens)}}
	keepsWayIn := map[string]bool{}
	for _, other := range list.Tokens {
		if other.ID != r.ID && other.Kind == knowledge.PersonalToken {
			keepsWayIn[other.Email] = true
		}
	}
	r.IsOnlyWayIn = r.Kind == knowledge.PersonalToken && !keepsWayIn[r.Email]
	// Only an owner sees an owner's token, and an owner sees them all.
	owners := slices.DeleteFunc(team.Members, func(m knowledge.Member) bool { return m.Role != knowledge.OwnerRole })
	isOwners := slices.ContainsFunc(owners, func(m knowledge.Member) bool { return m.Email == r.Email })
	anOwnerKeepsWayIn := slices.ContainsFunc(owners, func(m knowledge.Member) bool { return keepsWayIn[m.Email] })
	r.LocksOutOwners = r.IsOnlyWayIn && isOwners && !anOwnerKeepsWayIn
	return r, nil
}

func confirmRevocation(v *visit) error {
	r, err := v.revocation()
	if err != nil {
		return err
	}
	return v.render("revoke", "Revoke this token?", r)
}

func revokeToken(v *visit) error {
	// A token that is not listed is left to the service, which knows a repeated form.
	r, err := v.revocation()
	if err != nil && knowledge.CodeOf(err) != knowledge.PermissionDenied {
		return err
	}
	if r.LocksOutOwners {
		return knowledge.Errorf(knowledge.Conflict, "The token was not revoked, since no owner would be left with one.")
	}
	if _, err := call(v, api.RevokeToken, api.TokenID{ID: v.id()}); err != nil {
		return err
	}
	return v.redirect("settings/tokens", "revoked")
}
