package session

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// ImportParams names instruction files, or folders to find them in. With none it means the whole repository.
type ImportParams struct {
	Paths  []string `json:"paths,omitzero"`
	DryRun bool     `json:"dry_run,omitzero"`
	// Skip lists sections of a dry run that are to be left out.
	Skip []knowledge.Origin `json:"skip,omitzero"`
}

// Imported is what an import did, or with DryRun would do.
type Imported struct {
	api.ImportReport
	Files    []string          `json:"files"`
	Problems []formats.Problem `json:"problems"`
	DryRun   bool              `json:"dry_run"`
}

// ImportFiles imports instruction files, and never changes them. One that cannot be read is reported, and the rest still come in.
func (s *Session) ImportFiles(ctx context.Context, p ImportParams) (Imported, error) {
	result := Imported{Files: []string{}, Problems: []formats.Problem{}, DryRun: p.DryRun}
	if _, err := s.WorkspaceID(); err != nil {
		return result, err
	}
	listed, err := s.Checkout.Files(ctx)
	if err != nil {
		return result, err
	}
	finder, named, err := s.findInstructionFiles(ctx, p.Paths, listed, func(string) bool { return true })
	if err != nil {
		return result, err
	}
	result.Problems = append(result.Problems, finder.Problems...)
	movedFrom, err := s.movedOrigins(ctx)
	if err != nil {
		return result, err
	}
	var files []api.SourceFile
	for _, file := range finder.Files {
		// A personal file is not the team's knowledge, unless its owner says so.
		if path.Base(file.Path) == "CLAUDE.local.md" && !slices.Contains(named, file.Path) {
			continue
		}
		parsed, err := file.Parse(formats.WithUnixLines(file.Text.Content))
		if err != nil {
			result.Problems = append(result.Problems, formats.NewProblem(file.Path, err))
			continue
		}
		name := strings.TrimPrefix(file.Path, "/")
		for _, note := range parsed.Notes {
			result.Problems = append(result.Problems, formats.Problem{File: name, Message: note})
		}
		source := api.SourceFile{File: knowledge.Path(file.Path), MovedFrom: knowledge.AsPaths(movedFrom[file.Path])}
		for _, section := range parsed.Sections {
			section.RelatedPaths = knowledge.AsPaths(finder.Companions(file.Source))
			source.Sections = append(source.Sections, section.Section)
		}
		files, result.Files = append(files, source), append(result.Files, name)
	}
	if failed := slices.IndexFunc(result.Problems, func(p formats.Problem) bool { return p.Code != "" }); failed >= 0 && len(files) == 0 {
		problem := result.Problems[failed]
		return result, knowledge.Errorf(problem.Code, "%s: %s", problem.File, problem.Message)
	}
	op := api.ImportSections
	if p.DryRun || len(files) == 0 {
		op = api.PlanSections
	}
	for i := 0; i < len(movedFrom[""]) && len(p.Paths) == 0; i++ {
		files = append(files, api.SourceFile{File: knowledge.Path(movedFrom[""][i])}) // its entries are reported, and stay
	}
	result.ImportReport, err = op.Call(ctx, s, api.SectionsParams{Files: files, Skip: p.Skip})
	return result, err
}

// movedOrigins maps each file to the names under which it was imported before it moved, or was replaced
// by a link to it. Those that are simply gone are under "".
func (s *Session) movedOrigins(ctx context.Context) (map[string][]string, error) {
	origins, err := api.ListOriginFiles.Call(ctx, s, api.NoParams{})
	movedFrom := map[string][]string{}
	s.consult(ctx, func(_ *drift.Checker, view *evidence.View) {
		for _, old := range origins.Files {
			now, _ := s.Checkout.Follow(string(old))
			if !view.Exists(string(old)) {
				now = ""
				if known, ok := view.Lookup(string(old)); ok {
					now = view.FateOf(known).MovedTo
				}
			}
			if now != string(old) {
				movedFrom[now] = append(movedFrom[now], string(old))
			}
		}
	})
	return movedFrom, err
}

// findInstructionFiles reads the files that paths hold, and those that they name if reads agrees. It also returns the paths as resolved.
func (s *Session) findInstructionFiles(ctx context.Context, paths, listed []string, reads func(file string) bool) (*formats.Finder, []string, error) {
	config, err := formats.ReadConfig(s.Checkout)
	if err != nil {
		return nil, nil, err
	}
	if len(paths) == 0 {
		paths = []string{string(knowledge.Root)}
	}
	finder := &formats.Finder{Checkout: s.Checkout, Config: config}
	var named []string
	for _, raw := range paths {
		resolved, err := s.Resolve(ctx, raw)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, string(resolved))
		switch info, err := os.Stat(s.Checkout.File(string(resolved))); {
		case err != nil:
			return nil, nil, fmt.Errorf("%s: %w", raw, formats.FileError(err))
		case info.IsDir():
			finder.AddBelow(string(resolved), listed)
		case reads(string(resolved)):
			finder.AddFile(string(resolved))
		}
	}
	finder.FollowImports()
	return finder, named, nil
}
