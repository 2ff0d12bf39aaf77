// Package importer brings files and exports into a workspace, and keeps an imported entry and its file in agreement.
package importer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
)

// Importer works between one checkout and its workspace.
type Importer struct {
	Home   *home.Home
	Folder checkout.Folder
	Store  *workspace.Caller
}

// ImportParams names instruction files, or folders to find them in. With none it means the whole repository.
type ImportParams struct {
	Paths  []string `json:"paths,omitzero"`
	DryRun bool     `json:"dry_run,omitzero"`
	// Skip lists sections of a dry run that are to be left out.
	Skip []knowledge.Origin `json:"skip,omitzero"`
	// Force updates an entry even from a checkout that lacks the change which it last took.
	Force bool `json:"force,omitzero"`
}

// Imported is what an import did, or with DryRun would do.
type Imported struct {
	api.ImportReport
	Files    []string               `json:"files"`
	Problems []instructions.Problem `json:"problems"`
	DryRun   bool                   `json:"dry_run"`
}

// ImportFiles imports instruction files, and never changes them. One that cannot be read is reported, and the rest still come in.
func (i Importer) ImportFiles(ctx context.Context, p ImportParams) (Imported, error) {
	result := Imported{Files: []string{}, Problems: []instructions.Problem{}, DryRun: p.DryRun}
	if _, err := i.Store.ID(ctx); err != nil {
		return result, err
	}
	found, err := instructions.Find(ctx, i.Folder, p.Paths, func(knowledge.Path) bool { return true })
	if err != nil {
		return result, err
	}
	// A personal file is not the team's knowledge, unless its owner says so.
	if found.Finder, err = found.WithoutPersonal(ctx, found.Asked); err != nil {
		return result, err
	}
	result.Problems = append(result.Problems, found.Problems...)
	movedFrom, gone, err := i.movedOrigins(ctx)
	if err != nil {
		return result, err
	}
	files := result.parse(found, movedFrom)
	failed := slices.IndexFunc(result.Problems, func(p instructions.Problem) bool { return p.Code != "" })
	if failed >= 0 && len(files) == 0 {
		problem := result.Problems[failed]
		return result, knowledge.Errorf(problem.Code, "%s: %s", problem.File, problem.Message)
	}
	op := api.ImportSections
	if p.DryRun || len(files) == 0 {
		op = api.PlanSections
	}
	if len(p.Paths) == 0 {
		for _, file := range gone {
			files = append(files, api.SourceFile{File: file}) // its entries are reported, and stay
		}
	}
	var behind []*sections.Section
	if !p.Force {
		if behind, err = i.sectionsBehind(ctx, found.Files); err != nil {
			return result, err
		}
	}
	params := api.SectionsParams{Files: files, Skip: slices.Clone(p.Skip)}
	for _, section := range behind {
		params.Skip = append(params.Skip, section.Origin)
	}
	result.ImportReport, err = op.Call(ctx, i.Store, params)
	for _, section := range behind {
		result.Count(api.Differs)
		result.Entries = append(result.Entries, api.ItemFor(api.Differs, section.Import.Entry, whyBehind(section)))
	}
	return result, err
}

// sectionsBehind returns the sections that would take their imports backwards.
func (i Importer) sectionsBehind(ctx context.Context, found []instructions.File) (behind []*sections.Section, err error) {
	library := sections.Open(i.Home, i.Folder, i.Store)
	files, err := library.Use(ctx, found)
	if errors.Is(err, sections.ErrOldServer) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, section := range sections.Of(files) {
		isBehind, err := library.IsBehind(ctx, section)
		if err != nil {
			return nil, err
		}
		if isBehind {
			behind = append(behind, section)
		}
	}
	return behind, nil
}

func whyBehind(section *sections.Section) string {
	where := "at commit " + section.Import.Commit[:min(8, len(section.Import.Commit))]
	if section.Import.Branch != "" {
		where = "on branch " + section.Import.Branch
	}
	return "this checkout lacks the change that it took " + where + "; --force overrides"
}

// parse cuts the files into sections, and notes each file and each problem in the result.
func (r *Imported) parse(found instructions.Found, movedFrom map[knowledge.Path][]knowledge.Path) (files []api.SourceFile) {
	for _, file := range found.Files {
		name := file.Path.Rel()
		parsed, err := file.Parse()
		if err != nil {
			r.Problems = append(r.Problems, instructions.NewProblem(name, err))
			continue
		}
		for _, note := range parsed.Notes {
			r.Problems = append(r.Problems, instructions.Problem{File: name, Message: note})
		}
		source := api.SourceFile{File: file.Path, MovedFrom: movedFrom[file.Path]}
		for _, section := range parsed.Sections {
			source.Sections = append(source.Sections, section.Section)
		}
		files = append(files, source)
		r.Files = append(r.Files, name)
	}
	return files
}

// movedOrigins maps each file to the names under which it was imported before it moved, or was replaced by a link to it.
// It also lists the imported files that are simply gone.
func (i Importer) movedOrigins(ctx context.Context) (movedFrom map[knowledge.Path][]knowledge.Path, gone []knowledge.Path, err error) {
	origins, err := api.ListOriginFiles.Call(ctx, i.Store, api.NoParams{})
	if err != nil {
		return nil, nil, err
	}
	view := i.Home.Evidence(i.Folder.Checkout).View(ctx)
	defer view.Close()
	movedFrom = map[knowledge.Path][]knowledge.Path{}
	for _, old := range origins.Files {
		var now knowledge.Path
		if !view.Try(func() { now = view.PlaceOf(old) }) {
			// Taken for a new file, the moved one would be imported a second time.
			return nil, nil, knowledge.Errorf(knowledge.Internal, "Nothing was imported, since git cannot say where %s went. %s",
				old.Rel(), strings.Join(view.Gaps, " "))
		}
		if now == "" {
			gone = append(gone, old)
		} else if now != old {
			movedFrom[now] = append(movedFrom[now], old)
		}
	}
	return movedFrom, gone, nil
}
