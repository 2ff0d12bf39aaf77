package importer_test

import (
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/app/importer"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

// imported has a repository whose AGENTS.md was imported, and the entries' ids in the order of the file.
func imported(t *testing.T, text string) (s *app.Session, repo Folder, ids []string) {
	repo = NewRepo(t)
	repo.Write("AGENTS.md", text)
	s = sessionkit.New(t).In(repo)
	for _, item := range Must(s.Importer.ImportFiles(t.Context(), importer.ImportParams{})).Entries {
		ids = append(ids, item.ID)
	}
	return s, repo, ids
}

func editAndApply(t *testing.T, s *app.Session, id, content string) error {
	Must(api.UpdateEntry.Call(t.Context(), s, api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: &content}}))
	return apply(t, s, id)
}

func apply(t *testing.T, s *app.Session, id string) error {
	params := importer.OriginParams{ID: id, ToFile: true}
	preview, err := s.Importer.PreviewOrigin(t.Context(), params)
	if err != nil {
		return err
	}
	params.Reviewed = preview.Token
	_, err = s.Importer.SyncOrigin(t.Context(), params)
	return err
}

func TestAnEntryIsNeverAppliedToItsSiblingsSection(t *testing.T) {
	const routes = "# API\n\n## Testing\n\nCall the routes.\n"
	s, repo, ids := imported(t, routes+"\n# Web\n\n## Testing\n\nDrive a browser.\n")
	repo.Write("AGENTS.md", routes)
	OK(t, apply(t, s, ids[1]))
	Equal(t, repo.Read("AGENTS.md"), routes+"\n## Web > Testing\n\nDrive a browser.\n")

	s, repo, ids = imported(t, "## Front\n\nRun the linter.\n\n## Back\n\nRun the linter.\n")
	repo.Write("AGENTS.md", "## Front\n\nRun both linters.\n\n## Back\n\nRun the linter.\n")
	OK(t, editAndApply(t, s, ids[0], "Run no linter."))
	Equal(t, repo.Read("AGENTS.md"), "## Front\n\nRun no linter.\n\n## Back\n\nRun the linter.\n")
}

func TestASectionWhoseHeadingAndTextBothChangedKeepsItsEntry(t *testing.T) {
	s, repo, ids := imported(t, "## Prices\n\nEvery price is stored as whole cents, and is formatted only at the edge.\n")
	repo.Write("AGENTS.md", "## Money\n\nEvery amount is stored as whole cents, and is formatted only at the edge.\n")
	again := Must(s.Importer.ImportFiles(t.Context(), importer.ImportParams{}))
	Equal(t, []any{again.Created, len(again.Entries), again.Entries[0].ID}, []any{0, 1, ids[0]})
}

func TestASectionThatMayBeAnotherIsNotOverwritten(t *testing.T) {
	s, repo, ids := imported(t, "## Web\n\nRun the unit tests of the web app before every commit.\n")
	const other = "## Mobile\n\nRun the unit tests of the mobile app before every release.\n"
	repo.Write("AGENTS.md", other)
	Refused(t, editAndApply(t, s, ids[0], "Run all tests of the web app before every commit."), knowledge.Conflict, "may be another one")
	Equal(t, repo.Read("AGENTS.md"), other)
}

func TestAViewerIsRefusedBeforeTheFileIsWritten(t *testing.T) {
	const text = "## Prices\n\nThey are in cents.\n"
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	s, repo, ids := imported(t, text)
	Must(api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: ids[0], Patch: knowledge.Patch{Content: new("They are in euros.")}}))
	Must(s.Workspace.Join(ctx, workspace.JoinParams{URL: team.URL, Token: team.Tokens["member"], Push: true}))
	Must(s.Workspace.Join(ctx, workspace.JoinParams{URL: team.URL, Token: team.Tokens["viewer"]}))
	Refused(t, apply(t, s, ids[0]), knowledge.PermissionDenied)
	Equal(t, repo.Read("AGENTS.md"), text)
}
