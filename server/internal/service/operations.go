package service

import (
	"context"
	"reflect"

	"freshet/server/internal/knowledge"
)

// The operations. This table is their one declaration: the editor's methods, the team API and the TypeScript types come from it.
var (
	GetEntry       = reads("getEntry", (*unit).getEntry)
	ListEntries    = reads("listEntries", (*unit).listEntries)
	ListNodes      = reads("listNodes", (*unit).listNodes)
	Search         = reads("search", (*unit).search)
	GatherContext  = reads("gatherContext", (*unit).gatherContext)
	CreateEntry    = writes("createEntry", (*unit).createEntry)
	UpdateEntry    = writes("updateEntry", (*unit).updateEntry)
	MoveEntries    = writes("moveEntries", (*unit).moveEntries)
	UndoChanges    = writes("undoChanges", (*unit).undoChanges)
	DeleteEntries  = writes("deleteEntries", (*unit).deleteEntries)
	RestoreEntries = writes("restoreEntries", (*unit).restoreEntries)
	PurgeEntries   = writes("purgeEntries", (*unit).purgeEntries).needing(knowledge.AdminRole)

	GetHistory  = reads("getHistory", (*unit).getHistory)
	ListChanges = reads("listChanges", (*unit).listChanges)

	GetRefresh      = reads("getRefresh", (*unit).getRefresh)
	ListRefreshes   = reads("listRefreshes", (*unit).listRefreshes)
	FindSubject     = reads("findSubject", (*unit).findSubject)
	RequestRefresh  = writes("requestRefresh", (*unit).requestRefresh).needing(knowledge.ViewerRole)
	ClaimRefresh    = writes("claimRefresh", (*unit).claimRefresh)
	ResolveRefresh  = writes("resolveRefresh", (*unit).resolveRefresh)
	DismissFindings = writes("dismissFindings", (*unit).dismissFindings)

	ListOriginFiles = reads("listOriginFiles", (*unit).listOriginFiles)
	PlanSections    = reads("planSections", (*unit).planSections).bulk()
	ImportSections  = writes("importSections", (*unit).importSections).bulk()
	PlanRecords     = reads("planRecords", (*unit).planRecords).bulk()
	ImportRecords   = writes("importRecords", (*unit).importRecords).bulk()
	UndoImport      = writes("undoImport", (*unit).undoImport)
	ExportRecords   = reads("exportRecords", (*unit).exportRecords)

	GetHealth = reads("getHealth", (*unit).getHealth)

	DescribeTeam      = reads("describeTeam", (*unit).describeTeam).inTeams()
	ListMembers       = reads("listMembers", (*unit).listMembers).inTeams()
	InviteMember      = manages("inviteMember", knowledge.AdminRole, (*unit).inviteMember).secret()
	SetRole           = manages("setRole", knowledge.AdminRole, (*unit).setRole)
	RevokeMember      = manages("revokeMember", knowledge.AdminRole, (*unit).revokeMember)
	ListTokens        = reads("listTokens", (*unit).listTokens).inTeams()
	CreateToken       = manages("createToken", knowledge.ViewerRole, (*unit).createToken).secret()
	RevokeToken       = manages("revokeToken", knowledge.ViewerRole, (*unit).revokeToken)
	CreateConsoleLink = manages("createConsoleLink", knowledge.ViewerRole, (*unit).createConsoleLink).secret()
)

// NoParams is the Params of an operation that needs none.
type NoParams struct{}

// Operations lists every operation, in the order of the table.
var Operations []*Operation

// Operation is an operation as a door sees it that routes by name.
type Operation struct {
	Name           string
	Writes         bool
	Params, Result reflect.Type
	// Role is the least that may call it in a team.
	Role knowledge.Role
	// Bulk is set if its params may be a whole workspace.
	Bulk bool

	teamOnly, personOnly bool
	// returnsSecret keeps its result from being stored for a retry.
	returnsSecret bool
	run           func(u *unit, params any) (any, error)
}

// Op is an Operation with its types, for Go callers.
type Op[P, R any] struct{ *Operation }

// Caller runs operations on somebody's behalf, as Service.Do does.
type Caller interface {
	Do(ctx context.Context, op *Operation, params any) (any, error)
}

// Call runs the operation through a caller.
func (op Op[P, R]) Call(ctx context.Context, caller Caller, params P) (R, error) {
	result, err := caller.Do(ctx, op.Operation, &params)
	if err != nil {
		var none R
		return none, err
	}
	return *result.(*R), nil
}

func reads[P, R any](name string, run func(*unit, P) (R, error)) Op[P, R] {
	op := &Operation{Name: name, Role: knowledge.ViewerRole, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()}
	op.run = func(u *unit, params any) (any, error) {
		result, err := run(u, *params.(*P))
		return &result, err
	}
	Operations = append(Operations, op)
	return Op[P, R]{op}
}

func writes[P, R any](name string, run func(*unit, P) (R, error)) Op[P, R] {
	op := reads(name, run)
	op.Writes, op.Role = true, knowledge.MemberRole
	return op
}

// manages declares a change to who may get in, which no assistant may make.
func manages[P, R any](name string, role knowledge.Role, run func(*unit, P) (R, error)) Op[P, R] {
	op := writes(name, run).needing(role).inTeams()
	op.personOnly = true
	return op
}

func (op Op[P, R]) needing(role knowledge.Role) Op[P, R] { op.Role = role; return op }

func (op Op[P, R]) inTeams() Op[P, R] { op.teamOnly = true; return op }

func (op Op[P, R]) bulk() Op[P, R] { op.Bulk = true; return op }

func (op Op[P, R]) secret() Op[P, R] { op.returnsSecret = true; return op }

// Permit refuses an actor who may not call the operation at all. Its params may still ask for more than they may do.
func (op *Operation) Permit(actor knowledge.Actor) error {
	switch {
	case op.teamOnly && actor.TokenID == "":
		return knowledge.Errorf(knowledge.NoWorkspace, "This repository is not in a team. Join one with `freshet team join URL`.")
	case op.personOnly && !actor.IsPerson():
		return knowledge.Errorf(knowledge.PermissionDenied, "An assistant, or an assistant's token, cannot manage members and tokens or open the console. A person must do it.")
	}
	return actor.Need(op.Role, "do this")
}
