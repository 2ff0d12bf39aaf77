package check_test

import (
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestAFindingsReasonIsAcceptedWhateverItQuotes(t *testing.T) {
	for _, quoted := range []string{"a\n\n    b.ts", "```a```", "a\n~~~\nb"} {
		flag := check.FlagFor([]drift.Finding{{ID: "finding", EntryID: "entry", Message: "The path " + quoted + " is gone."}})
		OK(t, api.Validate(&flag))
		Contains(t, flag.Reason, "The path")
	}
}
