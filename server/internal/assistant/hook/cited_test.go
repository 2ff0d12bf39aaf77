package hook

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

const sessionClaim = "A session lasts about a month."

// newVerifiedShop has a statement that cites one line, and returns its id.
func newVerifiedShop(t *testing.T) (shop, string) {
	s := newShop(t)
	s.repo.Write("AGENTS.md", "# Sessions\n\n"+sessionClaim+"\n")
	s.repo.Write("src/session.ts", "export const cookie = 1;\n\nexport const isSecure = true;\n\nexport const days = 30;\n")
	id := s.verify(api.GivenVerdict{File: "AGENTS.md", Line: 3, Cites: []string{"src/session.ts:5"}})
	s.repo.Commit("Verify")
	return s, id
}

func (s shop) verify(verdict api.GivenVerdict) (id string) {
	verdict.Verdict = "true"
	result := Must(s.session().Verify(s.t.Context(), api.VerifyParams{Verdicts: []api.GivenVerdict{verdict}})).Results[0]
	Equal(s.t, result.State, string(knowledge.Verified))
	return result.ID
}

// replacing returns an edit of the cited file.
func (s shop) replacing(old, replacement string) func() {
	return func() {
		code := s.repo.Read("src/session.ts")
		Contains(s.t, code, old)
		s.repo.Write("src/session.ts", strings.Replace(code, old, replacement, 1))
	}
}

func TestATurnThatChangesCitedLinesIsAskedOnce(t *testing.T) {
	s, id := newVerifiedShop(t)
	answer := s.turn(s.replacing("30", "31"))
	Contains(t, answer, id+" at AGENTS.md:3", sessionClaim, "src/session.ts:5", "one call of freshet_verify")
	Equal(t, strings.Count(answer, sessionClaim), 1)
	Equal(t, strings.Contains(answer, "ignore it"), false)
	Equal(t, s.stop(on("Stop")), "")
	Equal(t, s.turn(s.replacing("31", "32")), "")
	// The same verdict is broken for a second time.
	Equal(t, s.turn(s.replacing("32", "30")), "")
	Equal(t, s.turn(s.replacing("30", "31")), "")
}

func TestATurnThatLeavesCitedLinesAloneIsNotAsked(t *testing.T) {
	s, id := newVerifiedShop(t)
	Equal(t, s.turn(s.replacing("cookie = 1", "cookie = 2")), "")
	Equal(t, s.turn(s.replacing("export const cookie", "// Moves the cited line down.\nexport const cookie")), "")
	Equal(t, s.turn(s.replacing("days = 30", "days =\n  30")), "")
	Contains(t, s.turn(s.replacing("30", "31")), id)
}

func TestATurnIsNotAskedAboutACitationThatWasBrokenBeforeIt(t *testing.T) {
	s, _ := newVerifiedShop(t)
	s.replacing("30", "31")()
	Equal(t, s.turn(s.replacing("cookie = 1", "cookie = 2")), "")
}

func TestARenewedVerdictIsAskedAboutAgain(t *testing.T) {
	s, id := newVerifiedShop(t)
	answer := func(cites ...string) {
		s.verify(api.GivenVerdict{ID: id, Cites: cites})
		Equal(t, s.stop(on("Stop"), object{"stop_hook_active": true}), "")
		Equal(t, s.turn(func() { s.addTo("src/session.ts") }), "")
	}
	Contains(t, s.turn(s.replacing("30", "31")), id)
	answer()
	Contains(t, s.turn(s.replacing("31", "30")), id)
	// No commit has the line that was cited, so history cannot say where it went.
	answer("src/session.ts:5")
	s.repo.Commit("Shorten")
	// This breaks a citation of the same text as the first change did.
	Contains(t, s.turn(s.replacing("30", "29")), id)
	answer()
}

func TestATurnIsAskedAboutFiveVerifiedStatementsAtMost(t *testing.T) {
	s, _ := newVerifiedShop(t)
	for line := 4; line <= 9; line++ {
		s.repo.Write("AGENTS.md", s.repo.Read("AGENTS.md")+fmt.Sprintf("- Cookie %d lasts as long.\n", line))
		s.verify(api.GivenVerdict{File: "AGENTS.md", Line: line, Cites: []string{"src/session.ts:5"}})
	}
	answer := s.turn(s.replacing("30", "31"))
	Equal(t, strings.Count(answer, "It was verified against"), 5)
	Contains(t, answer, "2 more are left out")
}
