package lsp

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"go.lsp.dev/jsonrpc2"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// Method is a freshet/* request. Beside its own params, each takes a `folder` and an optional `request_id`.
type Method struct {
	Name           string
	Params, Result reflect.Type
	Writes         bool
	// run takes a pointer to Params.
	run func(ctx context.Context, caller *app.Session, params any) (any, error)
}

// editorOperations are the operations that an editor calls by their own names.
var editorOperations = []*api.Operation{
	api.GetEntry.Operation, api.ListEntries.Operation, api.ListNodes.Operation, api.Search.Operation, api.GatherContext.Operation,
	api.CreateEntry.Operation, api.UpdateEntry.Operation, api.MoveEntries.Operation, api.UndoChanges.Operation,
	api.DeleteEntries.Operation, api.RestoreEntries.Operation, api.PurgeEntries.Operation,
	api.GetHistory.Operation, api.ListChanges.Operation,
	api.GetRefresh.Operation, api.ListRefreshes.Operation, api.ClaimRefresh.Operation, api.ResolveRefresh.Operation,
	api.ReopenRefresh.Operation,
}

// Methods lists those operations, then the methods that need this machine.
func Methods() []Method {
	var methods []Method
	for _, op := range editorOperations {
		run := func(ctx context.Context, caller *app.Session, params any) (any, error) {
			return caller.Do(ctx, op, params)
		}
		methods = append(methods, Method{Name: "freshet/" + op.Name, Params: op.Params, Result: op.Result, Writes: op.Writes, run: run})
	}
	return append(methods,
		method("describeFolder", theSession, describeFolder),
		method("outlineTab", theSession, outlineTab),
		method("readDocument", theSession, asCaller(exchange.ReadDocument)),
		method("saveDocument", theSession, asCaller(exchange.SaveDocument)).writing(),
		method("findDestinations", theSession, (*app.Session).Destinations),
		method("moveToFile", theSession, (*app.Session).MoveToFile).writing(),
		method("moveToStore", theSession, (*app.Session).MoveToStore).writing(),
		method("audit", theSession, (*app.Session).Audit),
		method("verify", theSession, (*app.Session).Verify).writing(),
		method("citedChanges", theSession, (*app.Session).CitedChanges),
		method("findStatements", theSession, (*app.Session).FindStatements),
		method("addCitations", theSession, (*app.Session).AddCitations).writing(),
		method("auditPrompt", theSession, auditPrompt),
		method("flag", theSession, (*app.Session).Flag).writing(),
		method("check", thePipeline, check.Pipeline.Check),
		method("flagFinding", theSession, flagFinding).writing(),
		method("dismissFinding", theSession, dismissFinding).writing(),
		method("undoDismissal", thePipeline, check.Pipeline.UndoDismissal).writing(),
		method("survey", theSession, survey),
		method("fixFinding", theSession, fixFinding).writing(),
		method("previewFixes", theSession, previewFixes),
		method("applyFixes", theSession, applyFixes).writing(),
		method("undoFixes", theSession, undoFixes).writing(),
		method("findMentions", theSession, findMentions),
		method("status", theSession, getStatus),
		method("teamStatus", theWorkspace, (*workspace.Caller).TeamStatus),
		method("joinTeam", theWorkspace, (*workspace.Caller).Join),
		method("leaveTeam", theWorkspace, (*workspace.Caller).Leave),
		method("consoleLink", theWorkspace, (*workspace.Caller).ConsoleLink),
		method("repairPrompt", theSession, repairPrompt),
	)
}

// viewMethods need every instruction file, and are called at each click or key.
var viewMethods = []string{"freshet/listNodes", "freshet/listEntries", "freshet/search", "freshet/findMentions", "freshet/findStatements"}

// These pick the part of a session that answers a method.
func theSession(s *app.Session) *app.Session        { return s }
func theWorkspace(s *app.Session) *workspace.Caller { return s.Workspace }
func thePipeline(s *app.Session) check.Pipeline     { return s.Pipeline }

func asCaller[P, R any](run func(context.Context, api.Caller, P) (R, error)) func(*app.Session, context.Context, P) (R, error) {
	return func(s *app.Session, ctx context.Context, params P) (R, error) { return run(ctx, s, params) }
}

func method[T, P, R any](name string, part func(*app.Session) T, run func(T, context.Context, P) (R, error)) Method {
	return Method{
		Name: "freshet/" + name, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R](),
		run: func(ctx context.Context, caller *app.Session, params any) (any, error) {
			return run(part(caller), ctx, *params.(*P))
		},
	}
}

func (m Method) writing() Method {
	m.Writes = true
	return m
}

func (s *Server) callMethod(ctx context.Context, method Method, raw []byte) (any, error) {
	fields, err := wire.ParseObject(raw)
	if err != nil {
		return nil, err
	}
	var folder, requestID string
	params := reflect.New(method.Params).Interface()
	if err := cmp.Or(fields.Take("folder", &folder), fields.Take("request_id", &requestID)); err != nil {
		return nil, err
	}
	if err := wire.Unmarshal(wire.Marshal(fields), params); err != nil {
		return nil, err
	}
	open := s.open
	if slices.Contains(viewMethods, method.Name) {
		open = s.openForView
	}
	caller, err := open(ctx, folder)
	if err != nil {
		return nil, err
	}
	result, err := method.run(api.WithRequestID(ctx, requestID), caller, params)
	if err != nil {
		return nil, err
	}
	if method.Writes {
		s.wakeWatcher(folder)
		// A dismissal in a file is in no change feed.
		s.reviewAll()
	}
	return jsonrpc2.RawMessage(wire.Marshal(caller.Freshness().AddTo(result))), nil
}

// FolderParams may name a file in the folder, by its location on disk.
type FolderParams struct {
	File string `json:"file,omitzero"`
}

// FolderInfo says where a folder stands in its workspace.
type FolderInfo struct {
	// Root is the checkout's location on disk.
	Root string `json:"root"`
	// Path is the folder, or the file that was asked about, from that root.
	Path string `json:"path"`
	// DataDir is where this machine keeps its workspaces.
	DataDir string `json:"data_dir"`
}

//nolint:revive // shaped like a Session method
func describeFolder(caller *app.Session, ctx context.Context, p FolderParams) (FolderInfo, error) {
	path, err := caller.Resolve(ctx, cmp.Or(p.File, "."))
	return FolderInfo{Root: caller.Checkout.Root, Path: string(path), DataDir: caller.Home.Dir()}, err
}

//nolint:revive // shaped like a Session method
func getStatus(caller *app.Session, ctx context.Context, _ api.NoParams) (app.Summary, error) {
	return caller.Status(ctx)
}

// PromptParams names one task, or none for the whole queue.
type PromptParams struct {
	RefreshID string `json:"refresh_id,omitzero"`
}

// Prompt is text for an assistant's chat.
type Prompt struct {
	Prompt string `json:"prompt"`
}

//nolint:revive // shaped like a Session method
func repairPrompt(_ *app.Session, _ context.Context, p PromptParams) (Prompt, error) {
	text, err := delivery.RepairPrompt(p.RefreshID)
	return Prompt{text}, err
}

//nolint:revive // shaped like a Session method
func auditPrompt(_ *app.Session, _ context.Context, p app.AuditParams) (Prompt, error) {
	return Prompt{delivery.AuditPrompt(p.Paths)}, nil
}
