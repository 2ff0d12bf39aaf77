package sections_test

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	. "freshet/server/internal/testkit"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
)

const guide = "# Guide\n\n## Packages\n\nInstall with npm.\n\n## Layout\n\nStart at `src/a.ts`.\n"

// repo drives the file implementation by itself. Each call has a library of its own, as a request has.
type repo struct {
	Folder
	t    testing.TB
	home *home.Home
}

// withFiles makes a repository that has committed some files, each given as its name and then its text.
func withFiles(t testing.TB, files ...string) repo {
	r := repo{Folder: NewRepo(t), t: t, home: home.New(t.TempDir(), time.Now)}
	t.Cleanup(func() { OK(t, r.home.Close()) })
	r.Write("src/a.ts", "export const a = 1;\n")
	for file := range slices.Chunk(files, 2) {
		r.Write(file[0], file[1])
	}
	r.Commit("Add")
	return r
}

func with[R any](r repo, call func(context.Context, sections.Texts) (R, error)) (R, error) {
	folder := Must(checkout.OpenFolder(r.t.Context(), r.Dir))
	library := sections.Open(r.home, folder, workspace.Open(r.home, folder, workspace.Options{}))
	defer library.Unlock()
	return call(r.t.Context(), sections.Texts{Library: library})
}

func (r repo) sections() []*sections.Section {
	return sections.Of(Must(with(r, func(ctx context.Context, texts sections.Texts) ([]*sections.File, error) { return texts.All(ctx) })))
}

// section finds the first section that has a phrase.
func (r repo) section(phrase string) *sections.Section {
	all := r.sections()
	return all[slices.IndexFunc(all, func(s *sections.Section) bool { return strings.Contains(s.Content, phrase) })]
}

func (r repo) create(file string, fields knowledge.Fields) (api.WriteResult, error) {
	fields.Kind = cmp.Or(fields.Kind, knowledge.Memory)
	fields.Title, fields.Content = cmp.Or(fields.Title, "Seeds"), cmp.Or(fields.Content, "Seed first.")
	return with(r, func(ctx context.Context, texts sections.Texts) (api.WriteResult, error) {
		return texts.Create(ctx, api.CreateParams{Fields: Must(fields.Clean()), File: file})
	})
}

func (r repo) write(id, content string) (api.WriteResult, error) {
	return with(r, func(ctx context.Context, texts sections.Texts) (api.WriteResult, error) {
		return texts.Update(ctx, api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: &content}})
	})
}

func (r repo) run(plan func(context.Context, sections.Texts) (api.Planned, error)) (api.EntryList, error) {
	return with(r, func(ctx context.Context, texts sections.Texts) (api.EntryList, error) {
		planned, err := plan(ctx, texts)
		if err != nil {
			return api.EntryList{}, err
		}
		return planned()
	})
}

func (r repo) remove(ids ...string) (api.EntryList, error) {
	return r.run(func(ctx context.Context, texts sections.Texts) (api.Planned, error) {
		return texts.Delete(ctx, api.DeleteParams{EntryIDs: api.EntryIDs{IDs: ids}})
	})
}

func (r repo) restore(ids ...string) (api.EntryList, error) {
	return r.run(func(ctx context.Context, texts sections.Texts) (api.Planned, error) { return texts.Restore(ctx, ids) })
}
