package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// Teams is what a server does before it knows whose workspace a request is for.
type Teams struct {
	DB    *store.DB
	Clock func() time.Time
}

var errUnknownToken = knowledge.Errorf(knowledge.AuthRequired,
	"The team's server does not know this token: it is mistyped, revoked, newer than a restored backup, or for another server. "+
		"Ask an admin of the team for a new one.")

// Identity is whom a token stands for.
type Identity struct {
	knowledge.Actor
	WorkspaceID string
}

// Authenticate finds whom a secret of one of some kinds stands for. Nothing is remembered, so a revocation takes effect at once.
func (t Teams) Authenticate(ctx context.Context, secret string, kinds ...knowledge.TokenKind) (Identity, error) {
	if !knowledge.IsSecret(secret) {
		return Identity{}, knowledge.Errorf(knowledge.AuthRequired,
			"This needs a token, which starts with freshet_. Ask an admin of the team to invite you.")
	}
	grant, found, err := t.DB.GrantOf(ctx, knowledge.HashSecret(secret), t.Clock())
	if found && grant.Kind == knowledge.AssistantToken && !slices.Contains(kinds, grant.Kind) {
		return Identity{}, knowledge.Errorf(knowledge.AuthRequired,
			"That token is an assistant's, and only a person can sign in. Use your personal token, or run `freshet team console`.")
	}
	if err != nil || !found || !slices.Contains(kinds, grant.Kind) {
		return Identity{}, cmp.Or(err, errUnknownToken)
	}
	who := Identity{WorkspaceID: grant.WorkspaceID}
	who.Person = grant.Email
	who.TokenID = grant.ID
	who.Role = grant.Role
	if grant.Kind == knowledge.AssistantToken {
		who.Assistant = grant.Name
	}
	return who, nil
}

// HasMark reports whether a workspace's feed has the change that a position ends at.
func (t Teams) HasMark(ctx context.Context, workspaceID string, at api.CopyPosition) (isThere bool, err error) {
	if !knowledge.IsID(workspaceID) || at.End < 1 || at.Mark == "" {
		return false, nil
	}
	err = t.DB.ReadOne(ctx, workspaceID, func(tx *store.Tx) error {
		mark, err := (&unit{tx: tx}).markAt(at.End)
		isThere = mark == at.Mark
		return err
	})
	return isThere, err
}

// As returns a caller that acts as somebody, in their workspace.
func (t Teams) As(who Identity) api.Caller { return New(t.DB, who.WorkspaceID, t.Clock).As(who.Actor) }

// SignIn exchanges a secret for that of a browser's session, which ends with the personal token behind it. A link is used up.
func (t Teams) SignIn(ctx context.Context, secret string, kind knowledge.TokenKind) (session api.Issued, err error) {
	who, err := t.Authenticate(ctx, secret, kind)
	if err != nil {
		return session, err
	}
	err = t.DB.Write(ctx, who.WorkspaceID, func(tx *store.Tx) error {
		u := newUnit(tx, who.Actor, t.Clock)
		issued, err := u.once(u.attemptOf(WithSeal(ctx, secret), "signIn", true), &api.Issued{}, u.startSession)
		if err == nil {
			session = *issued.(*api.Issued)
		}
		return err
	})
	return session, err
}

func (u *unit) startSession() (any, error) {
	grant, found, err := u.tx.Grant(u.actor.TokenID, u.now)
	if err != nil || !found {
		return nil, cmp.Or(err, errUnknownToken)
	}
	session, err := u.issue(knowledge.Token{
		Email: grant.Email, Kind: knowledge.SessionToken, Name: "Browser",
		ParentID: cmp.Or(grant.ParentID, grant.ID), ExpiresAt: u.now.Add(api.SessionLifetime),
	})
	if err != nil || grant.Kind != knowledge.LinkToken {
		return &session, err
	}
	return &session, u.tx.RemoveToken(grant.ID)
}

// Create makes a workspace with its owner. It is for whoever can reach the database.
func (t Teams) Create(ctx context.Context, name, owner string) (api.Invited, error) {
	name, err := knowledge.CleanLine("name", name)
	if err != nil {
		return api.Invited{}, err
	}
	if name == "" {
		return api.Invited{}, knowledge.Errorf(knowledge.InvalidArgs, "The team has no name. Name it for its repository.")
	}
	return t.giveOwner(ctx, store.Workspace{ID: knowledge.NewID(), Name: name, CreatedAt: t.Clock()}, owner)
}

// Recover makes somebody an owner of the workspace with an id or name, for a team that is locked out.
func (t Teams) Recover(ctx context.Context, workspace, owner string) (api.Invited, error) {
	all, err := t.DB.Workspaces(ctx)
	if err != nil {
		return api.Invited{}, err
	}
	named := slices.DeleteFunc(slices.Clone(all), func(w store.Workspace) bool { return w.ID != workspace && w.Name != workspace })
	if len(named) == 1 {
		return t.giveOwner(ctx, named[0], owner)
	}
	var choices []string
	for _, w := range all {
		choices = append(choices, w.ID+" ("+w.Name+")")
	}
	return api.Invited{}, knowledge.Errorf(knowledge.NotFound, "%s does not name one workspace of this database. Give an id: %s.",
		knowledge.Quote(workspace), cmp.Or(strings.Join(choices, ", "), "there are none"))
}

func (t Teams) giveOwner(ctx context.Context, workspace store.Workspace, owner string) (invited api.Invited, err error) {
	params := api.RoleParams{MemberParams: api.MemberParams{Email: owner}, Role: knowledge.OwnerRole}
	if err := api.Validate(&params); err != nil {
		return invited, err
	}
	err = t.DB.Write(ctx, workspace.ID, func(tx *store.Tx) (err error) {
		if err := tx.CreateWorkspace(workspace); err != nil {
			return err
		}
		invited, err = newUnit(tx, knowledge.Actor{}, t.Clock).inviteMember(params)
		return err
	})
	return invited, err
}

// Cursor returns the number of a workspace's last change.
func (s *Service) Cursor(ctx context.Context) (cursor int64, err error) {
	err = s.db.ReadOne(ctx, s.workspaceID, func(tx *store.Tx) (err error) {
		cursor, err = tx.ChangeCursor()
		return err
	})
	return cursor, err
}
