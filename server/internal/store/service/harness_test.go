package service

import (
	"context"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	. "freshet/server/internal/testkit"
)

// caller is one actor on a real store. Its helpers that return no error expect none.
type caller struct {
	t       *testing.T
	service *Service
	actor   knowledge.Actor
	clock   *Clock
	file    string
}

func newWorkspace(t *testing.T) caller {
	t.Parallel()
	return freshStore(t)
}

func freshStore(t *testing.T) caller {
	file, clock := NewDatabase(t), NewClock()
	db := Must(store.Open(t.Context(), file))
	t.Cleanup(func() { OK(t, db.Close()) })
	OK(t, db.CreateWorkspace(t.Context(), store.Workspace{ID: "w"}))
	owner := knowledge.Actor{Author: knowledge.Author{Person: "owner", Branch: "main", Commit: "abc123"}}
	return caller{t: t, service: New(db, "w", clock.Now), actor: owner, clock: clock, file: file}
}

// Do also checks the feed after each write, so that every test in this package would catch a change that skips it.
func (c caller) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	if op.Writes {
		defer c.checkFeedSince(c.snapshot(), op)
	}
	return c.service.Do(ctx, c.actor, op, params)
}

func (c caller) person(name string) caller {
	c.actor.Person = name
	return c
}

// assistant acts for the same person, through a server process of its own.
func (c caller) assistant(process string) caller {
	c.actor.Assistant, c.actor.Process = process, process
	return c
}

func try[P, R any](c caller, op api.Op[P, R], params P) error {
	_, err := op.Call(c.t.Context(), c, params)
	return err
}

func do[P, R any](c caller, op api.Op[P, R], params P) R {
	c.t.Helper()
	result, err := op.Call(c.t.Context(), c, params)
	OK(c.t, err)
	return result
}

func memory(path, title, content string) knowledge.Fields {
	return knowledge.Fields{Kind: knowledge.Memory, NodePath: knowledge.Path(path), Title: title, Content: content}
}

func rule(path, title string, priority knowledge.Priority, globs ...string) knowledge.Fields {
	return knowledge.Fields{
		Kind: knowledge.Rule, NodePath: knowledge.Path(path), Title: title, Content: "Obey.", Priority: priority, Globs: globs,
	}
}

func (c caller) add(fields knowledge.Fields) string {
	return do(c, api.CreateEntry, api.CreateParams{Fields: fields}).ID
}

func (c caller) get(id string) knowledge.Entry {
	return do(c, api.GetEntry, api.GetEntryParams{ID: id}).Entry
}

func edit(id, content string, precondition api.Precondition) api.UpdateParams {
	return api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: &content}, Precondition: precondition}
}

func ids(list ...string) api.EntryIDs { return api.EntryIDs{IDs: list} }

func (c caller) flag(id, reason string) api.Flagged {
	return do(c, api.RequestRefresh, api.FlagParams{SubjectID: id, Reason: reason})
}

// flagged adds an entry and flags it.
func (c caller) flagged() (id, taskID string) {
	id = c.add(memory("/", knowledge.NewID(), "Old."))
	return id, c.flag(id, "It moved").ID
}

func (c caller) task(id string) knowledge.Refresh {
	return do(c, api.GetRefresh, api.GetRefreshParams{RefreshID: id})
}

func (c caller) claim(taskID string) api.Brief {
	return do(c, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID})
}

func (c caller) cursor() int64 { return do(c, api.ListChanges, api.ChangesParams{}).Cursor }

// refused checks that a write fails, and leaves no trace.
func refused[P, R any](c caller, op api.Op[P, R], params P, code knowledge.Code, phrases ...string) {
	c.t.Helper()
	cursor, before := c.cursor(), do(c, api.ExportRecords, api.Page{})
	Refused(c.t, try(c, op, params), code, phrases...)
	Equal(c.t, c.cursor(), cursor)
	Equal(c.t, do(c, api.ExportRecords, api.Page{}), before)
}

func each[T, V any](items []T, value func(T) V) []V {
	values := []V{}
	for _, item := range items {
		values = append(values, value(item))
	}
	return values
}

func reasons(task knowledge.Refresh) []string {
	return each(task.Reports, func(r knowledge.Report) string { return r.Reason })
}
