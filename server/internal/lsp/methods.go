package lsp

import (
	"cmp"
	"context"
	"reflect"

	"go.lsp.dev/jsonrpc2"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/session"
	"freshet/server/internal/wire"
)

// Method is a freshet/* request. Beside its own params, each takes a `folder` and an optional `request_id`.
type Method struct {
	Name           string
	Params, Result reflect.Type
	Writes         bool
	// run takes a pointer to Params.
	run func(ctx context.Context, caller *session.Session, params any) (any, error)
}

// Methods lists the service's operations, then those that need this machine.
func Methods() []Method {
	var methods []Method
	for _, op := range api.Operations {
		run := func(ctx context.Context, caller *session.Session, params any) (any, error) {
			return caller.Do(ctx, op, params)
		}
		methods = append(methods, Method{Name: "freshet/" + op.Name, Params: op.Params, Result: op.Result, Writes: op.Writes, run: run})
	}
	return append(methods,
		local("describeFolder", describeFolder),
		local("initWorkspace", (*session.Session).Init).writing(),
		local("getContext", (*session.Session).Context),
		local("readDocument", (*session.Session).ReadDocument),
		local("saveDocument", (*session.Session).SaveDocument).writing(),
		local("importFiles", (*session.Session).ImportFiles).writing(),
		local("flag", (*session.Session).Flag).writing(),
		local("check", (*session.Session).Check),
		local("previewOrigin", (*session.Session).PreviewOrigin),
		local("syncOrigin", (*session.Session).SyncOrigin).writing(),
		local("teamStatus", (*session.Session).TeamStatus),
		local("joinTeam", (*session.Session).JoinTeam),
		local("leaveTeam", (*session.Session).LeaveTeam),
		local("consoleLink", (*session.Session).ConsoleLink),
		local("repairPrompt", repairPrompt),
	)
}

func local[P, R any](name string, run func(*session.Session, context.Context, P) (R, error)) Method {
	return Method{
		Name: "freshet/" + name, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R](),
		run: func(ctx context.Context, caller *session.Session, params any) (any, error) {
			return run(caller, ctx, *params.(*P))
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
	if err := cmp.Or(fields.Take("folder", &folder), fields.Take("request_id", &requestID), wire.Unmarshal(wire.Marshal(fields), params)); err != nil {
		return nil, err
	}
	caller, err := s.open(ctx, folder)
	if err != nil {
		return nil, err
	}
	result, err := method.run(api.WithRequestID(ctx, requestID), caller, params)
	if err != nil {
		return nil, err
	}
	if method.Writes {
		s.wakeWatcher(folder)
	}
	return jsonrpc2.RawMessage(wire.Marshal(result)), nil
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

func describeFolder(caller *session.Session, ctx context.Context, p FolderParams) (FolderInfo, error) { //nolint:revive // shaped like a Session method
	path, err := caller.Resolve(ctx, cmp.Or(p.File, "."))
	return FolderInfo{Root: caller.Checkout.Root, Path: string(path), DataDir: caller.DataDir()}, err
}

// PromptParams names one task, or none for the whole queue.
type PromptParams struct {
	RefreshID string `json:"refresh_id,omitzero"`
}

// Prompt is text for an assistant's chat.
type Prompt struct {
	Prompt string `json:"prompt"`
}

func repairPrompt(_ *session.Session, _ context.Context, p PromptParams) (Prompt, error) { //nolint:revive // shaped like a Session method
	text, err := delivery.RepairPrompt(p.RefreshID)
	return Prompt{text}, err
}
