package mcp

import (
	"testing"

	. "freshet/server/internal/testkit"
)

func TestOneVerdictThatCannotBeReadLosesNoOther(t *testing.T) {
	c := connect(t)
	c.repo.Write("AGENTS.md", "- Three tries.\n- Be kind.\n")
	c.repo.Write("pay.ts", "const tries = 3;\n")
	call := func(name string, args object) string {
		return c.request("tools/call", object{"name": name, "arguments": args})
	}
	Contains(t, call("freshet_audit", object{}), "Three tries.", "0 of 2 verified")
	Contains(t, call("freshet_verify", object{"verdicts": []object{
		{"file": "AGENTS.md", "line": 2, "verdict": "advice", "cites": 7},
		{"file": "AGENTS.md", "line": 1, "verdict": true, "cites": []string{"pay.ts:1"}},
	}}), "Verdict 1:", "1 of 2 verified")
	Contains(t, c.request("prompts/get", object{"name": "audit_instructions", "arguments": object{"paths": "web"}}),
		`[\"web\"]`, "freshet_verify")
}
