package review

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

const guide = "# Shop\n\nPrices are in cents.\n\n- An upload retries with `backoff`.\n  It gives up after `maxAttempts`.\n"

var noRetries = []File{{Path: "/upload.ts", Before: "send({ backoff, max_attempts });\n", After: "send({});\n"}}

func TestAPassageThatSpeaksOfTheChangeIsNamedWithItsWords(t *testing.T) {
	items := Find([]Text{{Subject: knowledge.FileSubject("/AGENTS.md", guide)}}, noRetries)
	Equal(t, []any{len(items), items[0].Place(), items[0].EndLine}, []any{1, "AGENTS.md:5", 6})
	Contains(t, items[0].Message, "maxAttempts, backoff", "upload.ts")
	Equal(t, items[0].Excerpt, "An upload retries with `backoff`.\n  It gives up after `maxAttempts`.")
}

func TestAChangeOfOneOperatorNamesThePassageOnItsOperands(t *testing.T) {
	text := knowledge.FileSubject("/AGENTS.md", "`ageInDays` may equal `sessionDays`.\n")
	change := File{Path: "/auth/session.ts", Before: "return ageInDays > sessionDays;\n", After: "return ageInDays >= sessionDays;\n"}
	Equal(t, len(Find([]Text{{Subject: text}}, []File{change})), 1)
}

func TestWhatNeedsNoQuestion(t *testing.T) {
	subject := knowledge.FileSubject("/AGENTS.md", guide)
	reordered := []File{{Path: "/a.ts", Before: "backoff\nmaxAttempts\n", After: "  maxAttempts\r\nbackoff\n"}}
	Equal(t, len(Find([]Text{{Subject: subject}}, reordered)), 0)
	Equal(t, len(Find([]Text{{Subject: subject, Settled: []int{6}}}, noRetries)), 0)
	Equal(t, len(Find([]Text{{Subject: subject, Before: new(strings.Replace(guide, "gives up", "stops", 1))}}, noRetries)), 0)
	Equal(t, len(Find([]Text{{Subject: subject, Before: new(strings.Replace(guide, "cents", "euros", 1))}}, noRetries)), 1)
}

func TestThereAreAtMostFiveOfOneStatementEach(t *testing.T) {
	content := strings.Repeat("- `backoff` and `maxAttempts` in an `upload`\n", 7) + strings.Repeat("\nOther words.\n", 2000)
	entry := knowledge.Entry{ID: "e", Fields: knowledge.Fields{Content: content}}
	items := Find([]Text{{Subject: knowledge.EntrySubject(entry)}}, noRetries)
	Equal(t, []any{len(items), items[1].EntryID, items[1].Line, items[1].EndLine}, []any{5, "e", 3, 3})
}
