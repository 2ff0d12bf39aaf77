package app_test

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

const staleLine = "Before it.\nTaxes are in `src/tax.ts`.\nAfter it."

// withStaleLine commits a guide, and then the move of a file that it names.
func withStaleLine(t *testing.T, guide string) clone {
	c := withFiles(t, "AGENTS.md", guide, "src/tax.ts", "export const rate = 0.2\n")
	c.Git("mv", "src/tax.ts", "src/vat.ts")
	c.Commit("Call the tax by its name")
	return c
}

func (c clone) briefFor(reason string) api.Brief {
	return c.claim(Must(c.assistant().Flag(c.t.Context(), api.FlagParams{File: "AGENTS.md", Heading: "Notes", Reason: reason})).ID)
}

func TestTheBriefOfALongSectionHasItsStaleLinesAndCannotReplaceIt(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		guide := strings.ReplaceAll("# Shop\n\nHello.\n\n## Notes\n\n"+filler(30)+staleLine+"\n\n"+filler(30), "\n", lineEnd)
		c := withStaleLine(t, guide)
		brief := c.briefFor("src/tax.ts has moved")
		text := string(wire.Marshal(brief))
		Equal(t, strings.HasPrefix(text, `{"stale":[{"line":68,"text":"Taxes are in`), true)
		Equal(t, []any{brief.Subject.Part, brief.Subject.Body, len(text) < 4000}, []any{true, "[…]\n\n" + staleLine + "\n\n[…]", true})

		held := api.Precondition{RefreshID: brief.ID, ClaimToken: brief.ClaimToken}
		update := func(patch knowledge.Patch) (api.WriteResult, error) {
			params := api.UpdateParams{ID: brief.Subject.ID, Patch: patch, Precondition: held}
			return api.UpdateEntry.Call(t.Context(), c.assistant(), params)
		}
		for _, content := range []string{brief.Subject.Body, staleLine, filler(50) + "[…]"} {
			_, err := update(knowledge.Patch{Content: &content})
			Refused(t, err, knowledge.InvalidArgs, "use content_edit")
		}
		Must(update(replacing("tax.ts", "vat.ts")))
		Equal(t, c.Read("AGENTS.md"), strings.Replace(guide, "tax.ts", "vat.ts", 1))
	}
}

func TestABriefIsWholeIfItIsShortOrItsTaskIsAboutSomethingElse(t *testing.T) {
	for reason, paragraphs := range map[string]int{"src/tax.ts has moved": 5, "The harbour has closed": 30} {
		content := filler(paragraphs) + staleLine
		brief := withStaleLine(t, "## Notes\n\n"+content+"\n").briefFor(reason)
		Equal(t, []any{brief.Subject.Part, brief.Subject.Body, len(brief.Stale)}, []any{false, content, 1})
	}
}
