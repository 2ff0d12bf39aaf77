package service

import (
	"context"
	"reflect"
)

// The operations. This table is their one declaration: the editor's methods and TypeScript types come from it.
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
	PurgeEntries   = writes("purgeEntries", (*unit).purgeEntries)

	GetHistory  = reads("getHistory", (*unit).getHistory)
	ListChanges = reads("listChanges", (*unit).listChanges)

	GetRefresh      = reads("getRefresh", (*unit).getRefresh)
	ListRefreshes   = reads("listRefreshes", (*unit).listRefreshes)
	FindSubject     = reads("findSubject", (*unit).findSubject)
	RequestRefresh  = writes("requestRefresh", (*unit).requestRefresh)
	ClaimRefresh    = writes("claimRefresh", (*unit).claimRefresh)
	ResolveRefresh  = writes("resolveRefresh", (*unit).resolveRefresh)
	DismissFindings = writes("dismissFindings", (*unit).dismissFindings)

	ListOriginFiles = reads("listOriginFiles", (*unit).listOriginFiles)
	PlanSections    = reads("planSections", (*unit).planSections)
	ImportSections  = writes("importSections", (*unit).importSections)
	PlanRecords     = reads("planRecords", (*unit).planRecords)
	ImportRecords   = writes("importRecords", (*unit).importRecords)
	UndoImport      = writes("undoImport", (*unit).undoImport)
	ExportRecords   = reads("exportRecords", (*unit).exportRecords)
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
	run            func(u *unit, params any) (any, error)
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
	op := &Operation{Name: name, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()}
	op.run = func(u *unit, params any) (any, error) {
		result, err := run(u, *params.(*P))
		return &result, err
	}
	Operations = append(Operations, op)
	return Op[P, R]{op}
}

func writes[P, R any](name string, run func(*unit, P) (R, error)) Op[P, R] {
	op := reads(name, run)
	op.Writes = true
	return op
}
