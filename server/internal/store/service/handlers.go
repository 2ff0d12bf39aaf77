package service

import "freshet/server/internal/knowledge/api"

// handler runs one operation. params is a pointer to its Params, and the result a pointer to its Result.
type handler struct {
	op  *api.Operation
	run func(u *unit, params any) (any, error)
}

// handlers has one row for each of api.Operations.
var handlers = byOperation(
	handle(api.GetEntry, (*unit).getEntry),
	handle(api.ListEntries, (*unit).listEntries),
	handle(api.ListNodes, (*unit).listNodes),
	handle(api.Search, (*unit).search),
	handle(api.GatherContext, (*unit).gatherContext),
	handle(api.CreateEntry, (*unit).createEntry),
	handle(api.UpdateEntry, (*unit).updateEntry),
	handle(api.MoveEntries, (*unit).moveEntries),
	handle(api.UndoChanges, (*unit).undoChanges),
	handle(api.DeleteEntries, (*unit).deleteEntries),
	handle(api.RestoreEntries, (*unit).restoreEntries),
	handle(api.PurgeEntries, (*unit).purgeEntries),
	handle(api.GetHistory, (*unit).getHistory),
	handle(api.ListChanges, (*unit).listChanges),
	handle(api.CopyChanges, (*unit).copyChanges),
	handle(api.GetRefresh, (*unit).getRefresh),
	handle(api.ListRefreshes, (*unit).listRefreshes),
	handle(api.RequestRefresh, (*unit).requestRefresh),
	handle(api.AgreeRefresh, (*unit).agreeRefresh),
	handle(api.ClaimRefresh, (*unit).claimRefresh),
	handle(api.ResolveRefresh, (*unit).resolveRefresh),
	handle(api.PermitRepair, (*unit).permitFileRepair),
	handle(api.ReopenRefresh, (*unit).reopenRefresh),
	handle(api.DismissFindings, (*unit).dismissFindings),
	handle(api.WriteBatch, (*unit).writeBatch),
	handle(api.ListSourceFiles, (*unit).listSourceFiles),
	handle(api.GetFileRecords, (*unit).getFileRecords),
	handle(api.HandToSections, (*unit).handToSections),
	handle(api.TakeFromSections, (*unit).takeFromSections),
	handle(api.PlanRecords, (*unit).planRecords),
	handle(api.ImportRecords, (*unit).importRecords),
	handle(api.UndoImport, (*unit).undoImport),
	handle(api.ExportRecords, (*unit).exportRecords),
	handle(api.GetHealth, (*unit).getHealth),
	handle(api.DescribeTeam, (*unit).describeTeam),
	handle(api.ListMembers, (*unit).listMembers),
	handle(api.InviteMember, (*unit).inviteMember),
	handle(api.SetRole, (*unit).setRole),
	handle(api.RevokeMember, (*unit).revokeMember),
	handle(api.ListTokens, (*unit).listTokens),
	handle(api.CreateToken, (*unit).createToken),
	handle(api.RevokeToken, (*unit).revokeToken),
	handle(api.CreateConsoleLink, (*unit).createConsoleLink),
)

// handle has the compiler check that a method takes and returns what its operation declares.
func handle[P, R any](op api.Op[P, R], run func(*unit, P) (R, error)) handler {
	return handler{op: op.Operation, run: func(u *unit, params any) (any, error) {
		result, err := run(u, *params.(*P))
		return &result, err
	}}
}

func byOperation(rows ...handler) map[*api.Operation]handler {
	table := map[*api.Operation]handler{}
	for _, row := range rows {
		table[row.op] = row
	}
	return table
}
