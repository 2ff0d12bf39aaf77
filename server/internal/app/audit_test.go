package app_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	. "freshet/server/internal/testkit"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/check/review"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const (
	claims  = "# Pay\n\n- A charge is tried three times.\n- There are two ways to pay.\n- Be kind.\n"
	payCode = "// Charges.\nexport const tries = 3;\n\nexport function charge() {\n  return 1;\n}\n"
)

func withClaims(t *testing.T) clone {
	return withFiles(t, "AGENTS.md", claims, "pay.ts", payCode, "ways/card.ts", "card\n", "ways/cash.ts", "cash\n", ".gitignore", "*.log\n")
}

// audited has the first claim on line 2 of pay.ts, the second on a folder, and the third as advice.
func audited(t *testing.T) clone {
	c := withClaims(t)
	Equal(t, c.verify(on(3, "true", "pay.ts:2"), on(4, "true", "ways/"), on(5, "advice")).Refused, 0)
	c.Commit("Audit")
	return c
}

func on(line int, verdict string, cites ...string) api.GivenVerdict {
	return api.GivenVerdict{File: "AGENTS.md", Line: line, Verdict: verdict, Cites: cites}
}

func (c clone) verify(verdicts ...api.GivenVerdict) api.Verified {
	return Must(c.person().Verify(c.t.Context(), api.VerifyParams{Verdicts: verdicts}))
}

func (c clone) audit() app.Audited {
	return Must(c.person().Audit(c.t.Context(), app.AuditParams{All: true}))
}

// states has the changed statements first.
func (c clone) states() string {
	var states []string
	for _, s := range c.audit().Statements {
		states = append(states, strings.TrimSpace(fmt.Sprint(s.Line, " ", s.State, " ", strings.Join(s.Cites, " "))))
	}
	return strings.Join(states, "; ")
}

func (c clone) asked(p check.CheckParams) (lines []int) {
	for _, item := range Must(c.person().Pipeline.Check(c.t.Context(), p)).Review {
		if item.Cause == review.Citation {
			lines = append(lines, item.Line)
		}
	}
	return lines
}

func (c clone) replaceIn(file, old, with string) {
	c.Write(file, strings.ReplaceAll(c.Read(file), old, with))
}

const allVerified = "3 verified pay.ts:2; 4 verified ways/; 5 advice"

func TestOnlyAChangeToWhatIsCitedAsks(t *testing.T) {
	c := audited(t)
	harmless := strings.NewReplacer("\n", "\r\n", "tries = 3", "tries =\r\n\t3", "return 1", "return 2")
	c.Write("pay.ts", "// More.\r\n"+harmless.Replace(payCode))
	c.Write("ways/card.ts", "edited\n")
	c.Write("ways/run.log", "ignored\n")
	Equal(t, c.asked(check.CheckParams{Since: "HEAD"}), nil)

	c.Git("reset", "--hard", "--quiet")
	c.Git("mv", "pay.ts", "charge.ts")
	c.Commit("Rename")
	Equal(t, c.states(), "3 verified charge.ts:2; 4 verified ways/; 5 advice")

	c.replaceIn("charge.ts", "= 3", "= 5")
	c.Git("add", "charge.ts")
	c.Write("ways/cheque.ts", "cheque\n")
	Equal(t, c.asked(check.CheckParams{Staged: true}), []int{3})
	Equal(t, c.asked(check.CheckParams{Since: "HEAD"}), []int{3, 4})

	c.Commit("Change")
	c.replaceIn("charge.ts", "return 1", "return 2")
	Equal(t, c.asked(check.CheckParams{Since: "HEAD"}), nil)
	Equal(t, c.audit().Counts.Progress(), "0 of 2 verified, 2 changed since, 1 more marked as advice")
}

func TestOnlyAStatementWithNoVerdictIsGuessedAt(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "An upload has `backoff` and `maxAttempts`.\n", "up.ts", "send({ backoff, maxAttempts });\n")
	c.Write("up.ts", "send({});\n")
	guesses := func() int {
		return len(Must(c.person().Pipeline.Check(t.Context(), check.CheckParams{Since: "HEAD"})).Review)
	}
	c.Write("other.ts", "maxAttempts\n")
	c.Git("add", "--intent-to-add", "other.ts")
	Equal(t, guesses(), 1)
	c.verify(on(1, "advice"))
	Equal(t, guesses(), 0)
}

func TestCitedTextMustStandAsItDid(t *testing.T) {
	c := withFiles(t, "AGENTS.md", claims, "pay.py", "pay(\n  tries = 3\n)\n")
	c.verify(on(3, "true", "pay.py:2"))
	for code, holds := range map[string]bool{
		"pay(tries=3)": true, "pay(x, tries = 3, # Enough.": true, "pay(tries = 3, retries = 30)": true,
		"tries = 30": false, "tries = 3.5": false, "retries = 3": false, "  # tries = 3": false, "tries = 3\ntries = 3": false,
	} {
		c.Write("pay.py", code)
		Equal(t, []any{code, c.audit().Counts.Verified == 1}, []any{code, holds})
	}
}

func TestStillTrueCitesWhatTheLinesHaveBecome(t *testing.T) {
	c := audited(t)
	c.Write("pay.ts", "// One.\n// Two.\n"+strings.Replace(payCode, "tries = 3", "tries: number = 3", 1))
	changes := Must(c.person().CitedChanges(t.Context(), app.StatementParams{ID: c.audit().Statements[0].ID})).Changes
	Equal(t, changes,
		[]audit.CitedChange{{Cite: "pay.ts:2", Before: "export const tries = 3;\n", After: "export const tries: number = 3;\n"}})

	Equal(t, c.verify(on(3, "true")).Results[0].Cites, []string{"pay.ts:4"})
	c.Commit("Type")
	c.replaceIn("pay.ts", "export const tries: number = 3;\n", "")
	Contains(t, c.verify(on(3, "true")).Results[0].Error.Message, "those lines were removed", "--cite")
}

func TestStillTrueDoesNotCiteWhatIsLeftWhenCodeMovesOut(t *testing.T) {
	c := withFiles(t, "AGENTS.md", claims, "pay.ts", strings.Repeat("setUp();\n", 20)+payCode)
	c.verify(on(3, "true", "pay.ts:22"))
	c.Write("pay.ts", "export * from './charge';\n")
	Contains(t, c.verify(on(3, "true")).Results[0].Error.Message, "rewritten, or moved", "--cite")
}

func TestACitationThatIsNoEvidenceIsRefusedAndLosesNoOtherVerdict(t *testing.T) {
	c := withClaims(t)
	c.Write("run.log", "ignored\n")
	c.Write("long.ts", strings.Repeat("a\n", 61))
	for cite, reason := range map[string]string{
		"gone.ts:1": "no such file", "pay.ts:3": "blank", "pay.ts:7": "ends at line 6", "pay.ts:4-2": "first comes first",
		"pay.ts": "needs the lines", "ways:1": "is a folder", "long.ts:1-61": "limit is 60", "run.log:1": "git ignores",
		"AGENTS.md:4": "no evidence for each other", ".git/config:1": "git", "../pay.ts:1": "..",
		"pay.ts:1,pay.ts:2": "several places",
	} {
		verified := c.verify(on(3, "true", cite), on(5, "advice"))
		Contains(t, verified.Results[0].Error.Message, reason)
	}
	Equal(t, c.states(), "3 unverified; 4 unverified; 5 advice")
	Equal(t, c.verify(on(3, "true"), on(1, "advice"), on(3, "perhaps"), on(3, "false")).Refused, 4)
}

func TestAVerdictOnAnEditedStatementIsAConflict(t *testing.T) {
	c := withClaims(t)
	id := c.audit().Statements[0].ID
	c.replaceIn("AGENTS.md", "three", "five")
	Equal(t, c.verify(api.GivenVerdict{ID: id, Verdict: "advice"}).Results[0].Error.Code, knowledge.Conflict)
}

func TestTheRecordHasNoCodeAndOutlivesFormattersAndMerges(t *testing.T) {
	c := audited(t)
	record := c.Read(audit.RecordFile)
	Equal(t, strings.Contains(record, "tries") || strings.Contains(record, "charge") || strings.Contains(record, "card"), false)
	Equal(t, c.Read(".freshet/.gitattributes"), "verified.jsonl merge=union\n")

	c.verify(on(3, "advice"))
	later := c.Read(audit.RecordFile)
	c.Write(audit.RecordFile, "\ufeff<<<<<<< ours\r\n"+later+"=======\r\n"+strings.ReplaceAll(record, "\n", "\r\n")+">>>>>>> theirs\r\n")
	c.Git("mv", "AGENTS.md", "CLAUDE.md")
	c.Commit("Rename")
	c.replaceIn("CLAUDE.md", "- ", "* ")
	Equal(t, []any{c.states(), c.audit().Unchecked}, []any{"3 advice; 4 verified ways/; 5 advice", []string{}})
}

func TestADamagedLineIsNamedAndKept(t *testing.T) {
	c := audited(t)
	const damaged = `{"statement":"cut sho`
	c.Write(audit.RecordFile, c.Read(audit.RecordFile)+damaged+"\n")
	Equal(t, c.states(), allVerified)
	Contains(t, c.audit().Unchecked[0], "verified.jsonl, line 4")
	c.verify(on(5, "forget"))
	Contains(t, c.Read(audit.RecordFile), damaged)
}

func TestARecordFromANewerReleaseIsNotRewritten(t *testing.T) {
	c := audited(t)
	newer := c.Read(audit.RecordFile) + `{"format":2,"cites":"another shape"}` + "\n"
	c.Write(audit.RecordFile, newer)
	_, err := c.person().Verify(t.Context(), api.VerifyParams{Verdicts: []api.GivenVerdict{on(3, "advice")}})
	Refused(t, err, knowledge.Conflict, "newer Freshet")
	Equal(t, []string{c.Read(audit.RecordFile), c.states()}, []string{newer, allVerified})
}

func TestAssistantsThatWorkAtOnceLoseNoVerdict(t *testing.T) {
	const assistants = 8
	c := withFiles(t, "AGENTS.md", strings.Repeat("- The same advice.\n", assistants))
	var all sync.WaitGroup
	for line := range assistants {
		session := c.assistant()
		all.Go(func() {
			if _, err := session.Verify(t.Context(), api.VerifyParams{Verdicts: []api.GivenVerdict{on(line+1, "advice")}}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	Equal(t, c.audit().Counts.Advice, assistants)
}

func TestAFalseStatementBecomesATaskAndItsRepairIsVerified(t *testing.T) {
	c := withClaims(t)
	wrong, alsoWrong := on(3, "false"), on(4, "false")
	wrong.Reason, alsoWrong.Reason = "pay.ts tries five times.", "There are three."
	brief := c.claim(c.verify(wrong, alsoWrong).Results[0].RefreshID)
	Equal(t, []any{brief.Kind, brief.FlaggedStatements[0].Line, c.Read("AGENTS.md")}, []any{knowledge.ContradictsCode, 3, claims})
	Equal(t, len(Must(c.person().Audit(t.Context(), app.AuditParams{})).Statements), 1)

	repair := api.UpdateParams{ID: brief.SubjectID, Patch: replacing("three", "five"), Cites: []string{"gone.ts:1"}}
	repair.RefreshID, repair.ClaimToken = brief.ID, brief.ClaimToken
	_, err := api.UpdateEntry.Call(t.Context(), c.assistant(), repair)
	Refused(t, err, knowledge.InvalidArgs, "Nothing was written")
	repair.Cites = []string{"pay.ts:2"}
	notes := strings.Join(Must(api.UpdateEntry.Call(t.Context(), c.assistant(), repair)).Notes, " ")
	Contains(t, notes, "Verified: AGENTS.md:3.", "line 4 was found false too")
	Equal(t, c.states(), "3 verified pay.ts:2; 4 flagged; 5 unverified")
	Equal(t, strings.Count(c.Read(audit.RecordFile), "\n"), 2)
}

func TestAVerdictFollowsItsTextAndStaysWhereThatIsKnown(t *testing.T) {
	c := audited(t)
	id := c.section("charge").ID
	Must(c.toStore(id))
	Equal(t, c.audit().Counts, knowledge.Tally{Total: 3, Verified: 2, Advice: 1})
	Equal(t, c.Read(audit.RecordFile), "")

	OK(t, c.restore(id))
	Equal(t, []any{c.states(), strings.Count(c.Read(audit.RecordFile), "\n")}, []any{allVerified, 3})

	c.Write("CLAUDE.local.md", "I like tabs.\n")
	c.verify(api.GivenVerdict{File: "CLAUDE.local.md", Line: 1, Verdict: "advice"})
	Equal(t, []any{c.audit().Counts.Advice, strings.Contains(c.Read(audit.RecordFile), "local")}, []any{2, false})
	Equal(t, c.cloned().states(), allVerified)
}

func TestPagesOfAnAuditSkipNothingAsVerdictsCome(t *testing.T) {
	c := withFiles(t, "AGENTS.md", strings.Repeat("- Call `chargeCard`, `return` or `refundCard`.\n", 60),
		"pay.ts", "chargeCard()\nreturn\n", "web/AGENTS.md", "Other.\n")
	seen := 0
	for cursor, isFirst := "", true; isFirst || cursor != ""; isFirst = false {
		page := Must(c.assistant().AuditPage(t.Context(), []string{"AGENTS.md"}, cursor))
		Equal(t, []any{page.Statements[0].Line, page.Statements[0].NamesIn},
			[]any{seen + 1, []string{"chargeCard: pay.ts", "refundCard: in no file of code"}})
		Contains(t, c.verify(api.GivenVerdict{ID: page.Statements[0].ID, Verdict: "advice"}).Progress, "AGENTS.md: 0 of 5")
		seen, cursor = seen+len(page.Statements), page.NextCursor
	}
	Equal(t, seen, 60)
	_, err := c.person().Audit(t.Context(), app.AuditParams{Paths: []string{"wbe"}})
	Refused(t, err, knowledge.NotFound, "wbe")
}
