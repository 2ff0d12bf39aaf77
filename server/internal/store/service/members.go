package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) describeTeam(api.NoParams) (api.Team, error) {
	workspace, _, err := u.tx.Workspace()
	return api.Team{WorkspaceID: workspace.ID, Name: workspace.Name, Email: u.actor.Person, Role: u.actor.Role}, err
}

func (u *unit) listMembers(api.NoParams) (api.MemberList, error) {
	members, err := u.tx.Members()
	return api.MemberList{Members: members}, err
}

// inviteMember also gives a member who has lost their token a new one.
func (u *unit) inviteMember(p api.RoleParams) (api.Invited, error) {
	if _, err := u.assignRole(p); err != nil {
		return api.Invited{}, err
	}
	team, err := u.describeTeam(api.NoParams{})
	if err != nil {
		return api.Invited{}, err
	}
	team.Email = p.Email
	team.Role = p.Role
	issued, err := u.issue(knowledge.Token{Email: p.Email, Kind: knowledge.PersonalToken, Name: "Invitation"})
	return api.Invited{Team: team, Token: issued.Secret}, err
}

func (u *unit) setRole(p api.RoleParams) (knowledge.Member, error) {
	if _, err := u.member(p.Email); err != nil {
		return knowledge.Member{}, err
	}
	return u.assignRole(p)
}

func (u *unit) assignRole(p api.RoleParams) (knowledge.Member, error) {
	member, found, err := u.tx.Member(p.Email)
	if err != nil {
		return member, err
	}
	if !found {
		member = knowledge.Member{Email: p.Email, Role: p.Role, CreatedAt: u.now}
	}
	if err := cmp.Or(u.mayManage(member.Role), u.mayManage(p.Role)); err != nil {
		return member, err
	}
	switch {
	case found && p.OnlyNew:
		return member, knowledge.Errorf(knowledge.Duplicate, "%s is in the team already, as %s. Nothing was changed.", p.Email, member.Role)
	case p.ExpectedRole != "" && (!found || p.ExpectedRole != member.Role):
		return member, knowledge.Errorf(knowledge.Conflict,
			"%s is no longer %s, so nothing was changed. Look at the members again.", p.Email, p.ExpectedRole)
	}
	if p.Role != member.Role {
		if err := u.keepAnOwner(member); err != nil {
			return member, err
		}
	}
	member.Role = p.Role
	return member, u.tx.SaveMember(member)
}

// revokeMember ends a member's tokens and sessions. What they wrote stays.
func (u *unit) revokeMember(p api.MemberParams) (knowledge.Member, error) {
	member, err := u.member(p.Email)
	if err != nil {
		return member, err
	}
	if err := cmp.Or(u.mayManage(member.Role), u.keepAnOwner(member)); err != nil {
		return member, err
	}
	return member, u.tx.RemoveMember(member.Email)
}

func (u *unit) member(email string) (knowledge.Member, error) {
	member, found, err := u.tx.Member(email)
	if err == nil && !found {
		err = knowledge.Errorf(knowledge.NotFound, "%s is not a member of this team. List the members to check the address.", email)
	}
	return member, err
}

func (u *unit) mayManage(role knowledge.Role) error {
	return u.actor.Need(role.Manager(), "manage "+string(role)+"s")
}

// keepAnOwner refuses to take a member's role from them if they are the last owner.
func (u *unit) keepAnOwner(member knowledge.Member) error {
	if member.Role != knowledge.OwnerRole {
		return nil
	}
	owners, err := u.tx.CountOwners()
	if err == nil && owners == 1 {
		err = knowledge.Errorf(knowledge.Conflict, "%s is the team's last owner. Make somebody else an owner first.", member.Email)
	}
	return err
}
