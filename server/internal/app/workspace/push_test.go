package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

func titlesOf(uploads []workspace.Upload) (titles []string) {
	for _, upload := range uploads {
		titles = append(titles, upload.Title)
	}
	slices.Sort(titles)
	return titles
}

func TestAPushNamesItsEntriesAndKeepsPersonalOnesBack(t *testing.T) {
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	s, repo := newClone(t)
	repo.Write(".gitignore", "mine/\n")
	repo.Write("CLAUDE.local.md", "@notes.md\n\n## By name\n\nSecret.\n")
	repo.Write("notes.md", "## By import\n\nSecret.\n")
	repo.Write("mine/AGENTS.md", "## Ignored and gone\n\nSecret.\n")
	mine := Must(s.Pipeline.Library().File(ctx, "/mine/AGENTS.md", "/mine")).Sections[0]
	gone := knowledge.Record{Entry: knowledge.Entry{Fields: mine.Fields, Origin: &mine.Origin}}
	Must(api.ImportRecords.Call(ctx, s, api.RecordsParams{Records: []knowledge.Record{gone}}))
	Must(s.MoveToStore(ctx, app.ToStoreParams{Files: []string{"CLAUDE.local.md", "notes.md"}}))
	repo.Git("clean", "-fdX")
	repo.Write("docs/AGENTS.md", "## Style\n\nBe brief.\n")
	Must(s.Flag(ctx, api.FlagParams{File: "docs/AGENTS.md", Heading: "Style", Reason: "Vague"}))

	params := workspace.JoinParams{URL: team.URL, Token: team.Tokens["member"], Push: true}
	joined := Must(s.Workspace.Join(ctx, params))
	Equal(t, titlesOf(joined.Uploads), []string{"Login", "Prices"})
	Equal(t, titlesOf(joined.TaskUploads), []string{"Style"})
	Equal(t, titlesOf(joined.LeftOut), []string{"By import", "By name", "Ignored and gone"})
	Equal(t, strings.Contains(team.State(), "Secret"), false)

	params.Personal = true
	Equal(t, Must(s.Workspace.Join(ctx, params)).Pushed.Created, 3)
}
