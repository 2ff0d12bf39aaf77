// Package api declares what can be asked of a workspace: the operations, their params and results, and the Caller
// that runs them. The service implements it and every door speaks it. It knows nothing of storage or of a checkout.
package api

import (
	"reflect"

	"freshet/server/internal/knowledge"
)

// The operations. This table is their one declaration: the team API and the TypeScript types come from it.
var (
	GetEntry       = reads[GetEntryParams, EntryResult]("getEntry")
	ListEntries    = reads[ListEntriesParams, EntryList]("listEntries")
	ListNodes      = reads[ListNodesParams, NodeList]("listNodes")
	Search         = reads[SearchParams, SearchResult]("search")
	GatherContext  = reads[GatherParams, Gathered]("gatherContext")
	CreateEntry    = writes[CreateParams, WriteResult]("createEntry")
	UpdateEntry    = writes[UpdateParams, WriteResult]("updateEntry")
	MoveEntries    = writes[MoveParams, Spans]("moveEntries")
	UndoChanges    = writes[Spans, EntryList]("undoChanges")
	DeleteEntries  = writes[DeleteParams, EntryList]("deleteEntries")
	RestoreEntries = writes[EntryIDs, EntryList]("restoreEntries")
	PurgeEntries   = writes[PurgeParams, Purged]("purgeEntries").needing(knowledge.AdminRole)

	GetHistory  = reads[HistoryParams, History]("getHistory")
	ListChanges = reads[ChangesParams, ChangeList]("listChanges")
	CopyChanges = reads[CopyParams, CopyPage]("copyChanges").inTeams()

	GetRefresh      = reads[GetRefreshParams, knowledge.Refresh]("getRefresh")
	ListRefreshes   = reads[ListRefreshesParams, RefreshList]("listRefreshes")
	RequestRefresh  = writes[FlagParams, Flagged]("requestRefresh").needing(knowledge.ViewerRole)
	AgreeRefresh    = writes[AgreeParams, knowledge.Refresh]("agreeRefresh")
	ClaimRefresh    = writes[ClaimParams, Brief]("claimRefresh")
	ResolveRefresh  = writes[ResolveParams, Resolved]("resolveRefresh")
	PermitRepair    = writes[PermitParams, Permitted]("permitRepair")
	ReopenRefresh   = writes[ReopenParams, knowledge.Refresh]("reopenRefresh")
	DismissFindings = writes[FlagParams, knowledge.Refresh]("dismissFindings")
	WriteBatch      = writes[BatchParams, Batched]("writeBatch").needing(knowledge.ViewerRole)

	ListSourceFiles  = reads[NoParams, SourceFiles]("listSourceFiles")
	GetFileRecords   = reads[FilesParams, FileRecords]("getFileRecords")
	HandToSections   = writes[Handovers, EntryList]("handToSections")
	TakeFromSections = writes[Takeovers, EntryList]("takeFromSections")

	PlanRecords   = reads[RecordsParams, ImportReport]("planRecords").bulk()
	ImportRecords = writes[RecordsParams, ImportReport]("importRecords").bulk()
	UndoImport    = writes[NoParams, Undone]("undoImport")
	ExportRecords = reads[Page, RecordList]("exportRecords")

	GetHealth = reads[NoParams, Health]("getHealth")

	DescribeTeam      = reads[NoParams, Team]("describeTeam").inTeams()
	ListMembers       = reads[NoParams, MemberList]("listMembers").inTeams()
	InviteMember      = manages[RoleParams, Invited]("inviteMember", knowledge.AdminRole).secret()
	SetRole           = manages[RoleParams, knowledge.Member]("setRole", knowledge.AdminRole)
	RevokeMember      = manages[MemberParams, knowledge.Member]("revokeMember", knowledge.AdminRole)
	ListTokens        = reads[NoParams, TokenList]("listTokens").inTeams()
	CreateToken       = manages[TokenParams, Issued]("createToken", knowledge.ViewerRole).secret()
	RevokeToken       = manages[TokenID, knowledge.Token]("revokeToken", knowledge.ViewerRole)
	CreateConsoleLink = manages[NoParams, Issued]("createConsoleLink", knowledge.ViewerRole).secret()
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
	// Bulk is set if its params may be a whole workspace. Even a plan is then costly, and is not for viewers.
	Bulk bool
	// ReturnsSecret keeps its result from being stored for a retry.
	ReturnsSecret bool

	teamOnly, personOnly bool
}

// Op is an Operation with its types, for Go callers.
type Op[P, R any] struct{ *Operation }

func reads[P, R any](name string) Op[P, R] {
	op := &Operation{Name: name, Role: knowledge.ViewerRole, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()}
	Operations = append(Operations, op)
	return Op[P, R]{op}
}

func writes[P, R any](name string) Op[P, R] {
	op := reads[P, R](name).needing(knowledge.MemberRole)
	op.Writes = true
	return op
}

// manages declares a change to who may get in, which no assistant may make.
func manages[P, R any](name string, role knowledge.Role) Op[P, R] {
	op := writes[P, R](name).needing(role).inTeams()
	op.personOnly = true
	return op
}

func (op Op[P, R]) needing(role knowledge.Role) Op[P, R] {
	op.Role = role
	return op
}

func (op Op[P, R]) inTeams() Op[P, R] {
	op.teamOnly = true
	return op
}

func (op Op[P, R]) bulk() Op[P, R] {
	op.Bulk = true
	return op.needing(knowledge.MemberRole)
}

func (op Op[P, R]) secret() Op[P, R] {
	op.ReturnsSecret = true
	return op
}

// Permit refuses an actor who may not call the operation at all. Its params may still ask for more than they may do.
func (op *Operation) Permit(actor knowledge.Actor) error {
	switch {
	case op.teamOnly && actor.TokenID == "":
		return knowledge.Errorf(knowledge.NoWorkspace, "This repository is not in a team. Join one with `freshet team join URL`.")
	case op.personOnly && !actor.IsPerson():
		return knowledge.Errorf(knowledge.PermissionDenied,
			"An assistant, or an assistant's token, cannot manage members and tokens or open the console. A person must do it.")
	}
	return actor.Need(op.Role, "do this")
}
