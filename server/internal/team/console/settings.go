package console

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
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

func showMembers(v *visit) error {
	list, err := call(v, api.ListMembers, api.NoParams{})
	if err != nil {
		return err
	}
	return v.render("members", "Members", list)
}

func (v *visit) member() api.MemberParams { return api.MemberParams{Email: v.field("email")} }

func (v *visit) memberAndRole() api.RoleParams {
	return api.RoleParams{
		MemberParams: v.member(), Role: knowledge.Role(v.field("role")), ExpectedRole: knowledge.Role(v.field("expected_role")),
	}
}

// namedMember returns the member whose address is in the form.
func (v *visit) namedMember() (knowledge.Member, error) {
	email, err := knowledge.CleanEmail(v.field("email"))
	if err != nil {
		return knowledge.Member{}, err
	}
	list, err := call(v, api.ListMembers, api.NoParams{})
	if err != nil {
		return knowledge.Member{}, err
	}
	at := slices.IndexFunc(list.Members, func(m knowledge.Member) bool { return m.Email == email })
	if at < 0 {
		return knowledge.Member{}, knowledge.Errorf(knowledge.NotFound, "%s is not a member of this team.", email)
	}
	return list.Members[at], nil
}

// inviteMember changes nobody's role. For somebody who is a member already, it offers a new token.
func inviteMember(v *visit) error {
	invitation := v.memberAndRole()
	invitation.OnlyNew = invitation.ExpectedRole == ""
	invited, err := call(v, api.InviteMember, invitation)
	if knowledge.CodeOf(err) == knowledge.Duplicate {
		v.Problem = err
		return offerNewToken(v)
	}
	if err != nil {
		return err
	}
	return v.handOver(invited.Token, "members")
}

func offerNewToken(v *visit) error {
	member, err := v.namedMember()
	if err != nil {
		return err
	}
	return v.render("reinvite", "Give them a new token?", member)
}

func setRole(v *visit) error {
	change := v.memberAndRole()
	if _, err := call(v, api.SetRole, change); err != nil {
		// Somebody who has just given up their own role is refused the second click of a double click.
		member, _ := v.namedMember() // if that fails too, the first refusal stands
		gaveItUp := member.Email == v.Team.Email && member.Role == change.Role && change.ExpectedRole != ""
		if !gaveItUp {
			return err
		}
	}
	return v.redirect("settings", noticeIf(change.Role != change.ExpectedRole, "role"))
}

func confirmRemoval(v *visit) error {
	member, err := v.namedMember()
	if err != nil {
		return err
	}
	return v.render("remove", "Remove this member?", member.Email)
}

func removeMember(v *visit) error {
	if _, err := call(v, api.RevokeMember, v.member()); err != nil {
		return err
	}
	return v.redirect("settings", "removed")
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
