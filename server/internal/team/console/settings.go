package console

import (
	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
)

// Roles lists the roles that the visitor may give.
func (v *visit) Roles() (roles []knowledge.Role) {
	for _, name := range v.Team.Role.Values() {
		if role := knowledge.Role(name); v.May(role.Manager()) {
			roles = append(roles, role)
		}
	}
	return roles
}

// SessionID is the token of this browser.
func (v *visit) SessionID() string { return v.who.TokenID }

func showMembers(v *visit) error {
	list, err := call(v, api.ListMembers, api.NoParams{})
	if err != nil {
		return err
	}
	return v.render("members", "Members", list)
}

func (v *visit) member() api.MemberParams { return api.MemberParams{Email: v.field("email")} }

func (v *visit) memberAndRole() api.RoleParams {
	return api.RoleParams{MemberParams: v.member(), Role: knowledge.Role(v.field("role"))}
}

func inviteMember(v *visit) error {
	invited, err := call(v, api.InviteMember, v.memberAndRole())
	if err != nil {
		return v.showRefused(err, showMembers)
	}
	return v.render("secret", "A token for "+invited.Email, api.Issued{Secret: invited.Token})
}

func setRole(v *visit) error {
	if _, err := call(v, api.SetRole, v.memberAndRole()); err != nil {
		return v.showRefused(err, showMembers)
	}
	return v.redirect("/settings", "role")
}

func confirmRemoval(v *visit) error {
	email, err := knowledge.CleanEmail(v.field("email"))
	if err != nil {
		return err
	}
	return v.render("remove", "Remove this member?", email)
}

func removeMember(v *visit) error {
	if _, err := call(v, api.RevokeMember, v.member()); err != nil {
		return v.showRefused(err, showMembers)
	}
	return v.redirect("/settings", "removed")
}

func showTokens(v *visit) error {
	list, err := call(v, api.ListTokens, api.NoParams{})
	if err != nil {
		return err
	}
	return v.render("tokens", "Tokens", list)
}

func createToken(v *visit) error {
	issued, err := call(v, api.CreateToken, api.TokenParams{Name: v.field("name"), Assistant: v.field("assistant") != ""})
	if err != nil {
		return v.showRefused(err, showTokens)
	}
	return v.render("secret", "Your new token", issued)
}

func revokeToken(v *visit) error {
	_, err := call(v, api.RevokeToken, api.TokenID{ID: v.id()})
	if err != nil {
		return err
	}
	return v.redirect("/settings/tokens", "revoked")
}

func showArchive(v *visit) error {
	list, err := call(v, api.ListEntries, api.ListEntriesParams{Archived: true, Page: v.page()})
	if err != nil {
		return err
	}
	var deletions []knowledge.Version
	for _, entry := range list.Entries {
		history, err := call(v, api.GetHistory, api.HistoryParams{ID: entry.ID, Page: api.Page{Limit: 1}})
		if err != nil {
			return err
		}
		deletions = append(deletions, history.Versions...)
	}
	return v.render("archive", "Archive", struct {
		Deletions  []knowledge.Version
		NextCursor string
	}{deletions, list.NextCursor})
}

// MayRestore reports whether the visitor may undo a deletion.
func (v *visit) MayRestore(deletion knowledge.Version) bool {
	return v.May(knowledge.AdminRole) || (v.May(knowledge.MemberRole) && deletion.Person == v.Team.Email)
}
