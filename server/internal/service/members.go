package service

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
)

// Team is a team's workspace, and the caller's place in it.
type Team struct {
	WorkspaceID string         `json:"workspace_id"`
	Name        string         `json:"name"`
	Email       string         `json:"email"`
	Role        knowledge.Role `json:"role"`
}

func (u *unit) describeTeam(NoParams) (Team, error) {
	workspace, _, err := u.tx.Workspace()
	return Team{WorkspaceID: workspace.ID, Name: workspace.Name, Email: u.actor.Person, Role: u.actor.Role}, err
}

// MemberList is a team's members, by address.
type MemberList struct {
	Members []knowledge.Member `json:"members"`
}

func (u *unit) listMembers(NoParams) (MemberList, error) {
	members, err := u.tx.Members()
	return MemberList{members}, err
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
}

func (p *RoleParams) clean() error {
	if p.Role == "" {
		return knowledge.Errorf(knowledge.InvalidArgs, "The role is missing. Use one of: %s.", strings.Join(p.Role.Values(), ", "))
	}
	return cmp.Or(p.MemberParams.clean(), knowledge.CheckEnum("role", p.Role))
}

// Invited is a member, and a token for them that is shown this once.
type Invited struct {
	Team
	Token string `json:"token"`
}

// inviteMember also gives a member who has lost their token a new one.
func (u *unit) inviteMember(p RoleParams) (Invited, error) {
	if _, err := u.assignRole(p); err != nil {
		return Invited{}, err
	}
	team, err := u.describeTeam(NoParams{})
	if err != nil {
		return Invited{}, err
	}
	team.Email, team.Role = p.Email, p.Role
	issued, err := u.issue(knowledge.Token{Email: p.Email, Kind: knowledge.PersonalToken, Name: "Invitation"})
	return Invited{Team: team, Token: issued.Secret}, err
}

func (u *unit) setRole(p RoleParams) (knowledge.Member, error) {
	if _, err := u.member(p.Email); err != nil {
		return knowledge.Member{}, err
	}
	return u.assignRole(p)
}

func (u *unit) assignRole(p RoleParams) (knowledge.Member, error) {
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
	if p.Role != member.Role {
		if err := u.keepAnOwner(member); err != nil {
			return member, err
		}
	}
	member.Role = p.Role
	return member, u.tx.SaveMember(member)
}

// revokeMember ends a member's tokens and sessions. What they wrote stays.
func (u *unit) revokeMember(p MemberParams) (knowledge.Member, error) {
	member, err := u.member(p.Email)
	if err == nil {
		err = cmp.Or(u.mayManage(member.Role), u.keepAnOwner(member))
	}
	if err != nil {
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
