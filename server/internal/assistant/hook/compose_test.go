package hook

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// filler is paragraphs of about 700 bytes that bear on no work. Each is like no other.
func filler(name string, paragraphs int) (text string) {
	for i := range paragraphs {
		text += fmt.Sprintf("PASSAGE %s%d. %s\n\n", name, i, strings.Repeat("The harbour has a long history. ", 20))
	}
	return text
}

// Codex loads no folder's file by itself.
func (w world) reads(file string) string { return w.fire(fromCodex, w.after("Read", file)) }

func (w world) prompts(text string) string {
	return w.fire(fromCodex, on("UserPromptSubmit"), object{"prompt": text})
}

func TestALongFileIsFollowedByWhatBearsOnTheWorkAndNoLeftovers(t *testing.T) {
	w := newWorld(t)
	// Each is too long for the gap that the others leave.
	refunds, cart := "Refunds are rounded to the cent. "+filler("x", 1), "Mind cart.vue. "+filler("y", 1)
	w.repo.Write("web/AGENTS.md", filler("a", 30)+refunds+filler("b", 5)+cart+filler("c", 1))
	first := w.reads("web/login.tsx")
	Contains(t, first, "in part", "More instructions that apply here are in: web/AGENTS.md")
	Equal(t, strings.Contains(first, "Refunds") || strings.Contains(first, "cart.vue"), false)
	Equal(t, w.fire(fromCodex, w.after("Edit", "web/login.tsx")), "")

	w.prompts("Go")
	w.prompts("Go on")
	Equal(t, w.reads("web/other.tsx"), "")
	named, asked := w.reads("web/cart.vue"), w.prompts("In web/login.tsx, round a refund to the cent")
	Contains(t, named, "Mind cart.vue.")
	Contains(t, asked, "Refunds are rounded")
	Equal(t, len(named) < 1200 && len(asked) < 1200, true)
	Equal(t, w.prompts("In web/login.tsx, round a refund to the cent"), "")
}

func TestATurnAndAConversationHaveABudget(t *testing.T) {
	w := newWorld(t)
	folder := 0
	turn := func() (bytes int, last string) {
		w.prompts("Go")
		for range 12 {
			folder++
			w.repo.Write(fmt.Sprintf("f%d/AGENTS.md", folder), filler(fmt.Sprint(folder, "-"), 12))
			last = payloadText(t, w.reads(fmt.Sprintf("f%d/a.ts", folder)), "hookSpecificOutput", "additionalContext")
			bytes += len(last)
		}
		return bytes, last
	}
	const names = 12 * 70
	first, last := turn()
	Equal(t, first > turnCeiling-leastRoom && first < turnCeiling+names, true)
	Equal(t, last, "More instructions that apply here are in: f12/AGENTS.md")
	second, _ := turn()
	third, _ := turn()
	fourth, _ := turn()
	Equal(t, []bool{second > turnBudget, first+second+third < conversationBudget+names, fourth < names}, []bool{true, true, true})

	w.fire(fromCodex, on("PreCompact"))
	Contains(t, w.reads("f12/a.ts"), "PASSAGE 12-")
}

func TestWhatWaitedForTheBudgetComesWithTheNextTurn(t *testing.T) {
	w := newWorld(t)
	w.spendTurn()
	w.write("", "web/AGENTS.md")
	w.sends(w.reads("web/login.tsx"))
	w.prompts("Go on")
	w.sends(w.reads("web/login.tsx"), "web/AGENTS.md")
}

// spendTurn starts a turn, and uses up all that it may be sent.
func (w world) spendTurn() {
	w.prompts("Go")
	for i := range 10 {
		w.repo.Write(fmt.Sprintf("f%d/AGENTS.md", i), filler(fmt.Sprint(i, "-"), 12))
		w.reads(fmt.Sprintf("f%d/a.ts", i))
	}
}

func TestAHighPriorityRuleAndAWarningGoWhateverWasSpent(t *testing.T) {
	w := newWorld(t)
	w.spendTurn()
	rule := knowledge.Fields{Kind: knowledge.Rule, Priority: knowledge.High, NodePath: "/web", Title: "Money"}
	rule.Content = filler("rule", 7) + "Mind ~money~."
	Must(api.CreateEntry.Call(t.Context(), w.session(), api.CreateParams{Fields: rule}))
	id := w.add(knowledge.Memory, "/web", "Ports", "Mind ~ports~.")
	Must(w.session().Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: "It moved"}))
	answer := w.reads("web/login.tsx")
	w.sends(answer, "money")
	Contains(t, answer, "Ports", "It moved")
	Equal(t, w.reads("web/login.tsx"), "")
}

func TestAFoldersOwnFileComesThoughTheRootsHasUsedTheTurnsBudget(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("AGENTS.md", filler("root", 40))
	w.write("", "web/AGENTS.md")
	Equal(t, w.fire(fromGemini, on("SessionStart")), "")
	Contains(t, w.fire(fromGemini, on("BeforeAgent"), object{"prompt": "Go"}), "PASSAGE root")
	answer := w.fire(fromGemini, w.after("read_file", "web/login.tsx"))
	w.sends(answer, "web/AGENTS.md")
	Equal(t, strings.Contains(answer, "PASSAGE"), false)
}

func TestAFoldersOwnFileIsNotCrowdedOutByThoseAbove(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("web/AGENTS.md", strings.ReplaceAll(filler("web", 30), "The harbour", "Never login. It"))
	w.repo.Write("web/forms/AGENTS.md", filler("forms", 3))
	answer := w.reads("web/forms/login.tsx")
	Equal(t, strings.Count(answer, "PASSAGE forms"), 3)
	Contains(t, answer, "PASSAGE web")
}

func TestAnAssistantIsNotToldWhatItHasJustReadOrWritten(t *testing.T) {
	w := newWorld(t)
	w.write("", "web/AGENTS.md")
	w.sends(w.reads("web/AGENTS.md"))
	w.repo.Write("web/AGENTS.md", "Mind ~more~.\n")
	w.sends(w.fire(fromCodex, w.after("Edit", "web/AGENTS.md")))
}

func TestASkillThatNoAssistantWouldFindIsNotOffered(t *testing.T) {
	w := newWorld(t)
	for _, folder := range []string{"skills/public/draw", "paint", "web/fixtures/bad", "web/.github/skills/ship"} {
		w.skill(folder, "")
	}
	w.sends(w.reads("web/fixtures/bad/run.ts"), "web/.github/skills/ship")
}
