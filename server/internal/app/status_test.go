package app_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func TestTheStatusOfARepository(t *testing.T) {
	ctx, repo, machine, clock := t.Context(), NewRepo(t), sessionkit.New(t), NewClock()
	machine.Home.Now = clock.Now
	const root = "## Layout\n\nSee `src/a.ts`.\n"
	for file, text := range map[string]string{
		"AGENTS.md": root, "GEMINI.md": root, "src/a.ts": "a\n", "web/AGENTS.md": "## Forms\n\nLabel them.\n",
		".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship\n---\nTag it.\n",
	} {
		repo.Write(file, text)
	}
	repo.Commit("Add")
	repo.Git("rm", "src/a.ts")
	repo.Commit("Remove")
	machine.Write(repo, knowledge.Fields{Title: "Port", Content: "3000"})
	person, assistant := machine.In(repo), machine.As(repo, workspace.Options{Assistant: "Assistant"})
	Must(person.Flag(ctx, api.FlagParams{File: "web/AGENTS.md", Line: 1, Reason: "Stale."}))
	clock.Advance(50 * time.Hour)

	// A person looking is no delivery.
	Must(person.Context(ctx, delivery.ContextParams{}))
	layout := len("Layout" + "See `src/a.ts`.")
	Equal(t, Must(person.Status(ctx)), app.Summary{
		Files: 4, Sections: 4, Entries: 1, SureFindings: 2, Unchecked: []string{}, OpenTasks: 1, OldestTaskDays: 2,
		AlwaysOn:      []app.Load{{"AGENTS.md", layout}, {"GEMINI.md", layout}, {"", 8}},
		AlwaysOnBytes: layout + 8, Undelivered: []app.Undelivered{},
		Statements: knowledge.Tally{Total: 5, Unverified: 5},
	})

	undelivered := func() (titles []string) {
		for _, text := range Must(person.Status(ctx)).Undelivered {
			titles = append(titles, text.Title)
		}
		return slices.Sorted(slices.Values(titles))
	}
	given := Must(assistant.Context(ctx, delivery.ContextParams{Paths: []string{"web/a.ts"}}))
	Equal(t, undelivered(), []string{"ship"})
	clock.Advance(31 * 24 * time.Hour)
	Must(api.GetEntry.Call(ctx, assistant, api.GetEntryParams{ID: given.More[0].ID}))
	Equal(t, undelivered(), []string{"Forms", "Layout", "Layout", "Port"})
	Equal(t, len(Must(os.ReadDir(machine.Home.Usage(person.Checkout).Dir))), 1)
}
