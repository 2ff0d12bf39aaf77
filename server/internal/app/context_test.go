package app_test

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

// filler is paragraphs that bear on no task, enough to fill several answers.
func filler(paragraphs int) (text string) {
	for i := range paragraphs {
		text += fmt.Sprintf("Paragraph %d. %s\n\n", i, strings.Repeat("The harbour has a long history of rope and tar. ", 12))
	}
	return text
}

func (c clone) context(path, intent string) delivery.Context {
	given := Must(c.assistant().Context(c.t.Context(), delivery.ContextParams{Paths: []string{path}, Intent: intent}))
	if size := len(wire.Success(given)); size > 8000 {
		c.t.Fatalf("the context has %d bytes", size)
	}
	return given
}

func TestWhatBearsOnTheWorkIsSentFromDeepInALongSection(t *testing.T) {
	for name, example := range map[string]struct{ passage, intent string }{
		"the intent":         {"Refunds are rounded to the cent.", "round a refund"},
		"the path's words":   {"An invoice has a number.", ""},
		"naming the file":    {"See x9.ts for it.", ""},
		"a name in the file": {"computeTotal is slow.", ""},
		"a directive":        {"Never hurry.", ""},
	} {
		t.Run(name, func(t *testing.T) {
			const path = "src/invoices/x9.ts"
			c := withFiles(t, "AGENTS.md", "## Notes\n\n"+filler(40)+example.passage+"\n\n"+filler(5), path, "computeTotal()\n")
			part := c.context(path, example.intent).Sections[0]
			Equal(t, []any{part.Part, part.VersionID, part.ID}, []any{true, "", c.section("Paragraph").ID})
			Contains(t, part.Content, example.passage, "\n\n[…]\n\n")
			Equal(t, len(part.Content) > 6800, true)
		})
	}
}

func TestRelevanceOutranksKindButNotHighPriority(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## Style\n\nAlways sort imports.\n\n# Tokens\n\n## Routes\n\nThey are in api.\n\n## Other\n\nNone.\n")
	rule := knowledge.Fields{Kind: knowledge.Rule, Priority: knowledge.High, Title: "Money", Content: filler(12)}
	Must(api.CreateEntry.Call(t.Context(), c.person(), api.CreateParams{Fields: rule}))
	given := c.context("src/a.ts", "add a route for tokens")
	Equal(t, []string{given.Entries[0].Title, given.Sections[0].Content}, []string{"Money", "They are in api."})
}

func TestAStoredEntryIsNeverCut(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## Notes\n\n"+filler(40)+"Refunds are rounded.\n")
	long := c.section("Refunds").ID
	own := c.machine.Write(c.Folder, knowledge.Fields{Title: "Refunds", Content: filler(40)})
	given := c.context("src/a.ts", "refunds")
	Equal(t, []any{len(given.Entries), given.More[0].ID, given.Sections[0].ID, given.Sections[0].Part}, []any{0, own, long, true})
	Contains(t, given.Sections[0].Content, "Refunds are rounded.")
}

func TestASkillThatBearsOnTheWorkIsNamedBeforeTextThatDoesNot(t *testing.T) {
	skill := func(name, description string) string {
		return "---\nname: " + name + "\ndescription: " + description + "\n---\nSteps.\n"
	}
	c := withFiles(t, "AGENTS.md", filler(40), ".claude/skills/ship/SKILL.md", skill("ship", "Cut a release"))
	given := c.context("src/a.ts", "make a release")
	Equal(t, given.More[0].Title, "ship")
	Equal(t, strings.Contains(string(wire.Marshal(given)), "Steps."), false)
}

func TestASearchThatNothingWhollyMatchesGivesWhatIsNear(t *testing.T) {
	c := withGuide(t)
	own := c.machine.Write(c.Folder, knowledge.Fields{Title: "Registry", Content: "Our npm registry is private."})
	search := func(query string, kind knowledge.Kind) api.SearchResult {
		return Must(api.Search.Call(t.Context(), c.person(), api.SearchParams{Query: query, Kind: kind}))
	}
	found := search("npm registry mirror", "")
	Equal(t, []int{len(found.Entries), len(found.Sections), len(found.Near)}, []int{0, 0, 2})
	Equal(t, []string{found.Near[0].ID, found.Near[1].ID}, []string{own, c.section("Install").ID})
	Equal(t, len(search("npm registry mirror", knowledge.Skill).Near), 0)
	Equal(t, len(search("install npm", "").Near), 0)
}
