package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// Auditor is a Workspace that has a checkout, and so code to cite.
type Auditor interface {
	AuditPage(ctx context.Context, paths []string, cursor string) (delivery.AuditPage, error)
	Verify(context.Context, api.VerifyParams) (api.Verified, error)
}

var citesArgument = texts("cites", "Proof: PATH:FROM-TO")

func auditTools() []tool {
	verdict := []argument{
		text("id", ""), text("file", "With line, in place of id"), number("line", ""),
		choice("verdict", `"true" only if every claim in it is. "advice" if no change to the code could make it false`,
			[]string{"true", "false", "advice"}).required(),
		texts("cites", "For true: PATH:FROM-TO, the fewest lines that decide it, or FOLDER/ for a list of its files. "+
			"Leave out if a changed one is still true"),
		text("reason", "For false: what the code does instead, in words"),
	}
	return []tool{{
		name:        "freshet_audit",
		description: "Call only when asked to audit. Returns the next statements to check against the code. Answer with freshet_verify.",
		arguments:   []argument{texts("paths", ""), cursorArgument},
		run:         handle(runAudit),
	}, {
		name: "freshet_verify", effect: adds,
		description: "Call after reading the code behind statements. False opens a task.",
		arguments:   []argument{{name: "verdicts", jsonType: "array", fields: verdict, isRequired: true}},
		run:         handle(runVerify),
	}}
}

type auditArguments struct {
	Paths  []string `json:"paths,omitzero"`
	Cursor string   `json:"cursor,omitzero"`
}

func runAudit(ctx context.Context, s Workspace, p auditArguments) (any, error) {
	page, err := s.(Auditor).AuditPage(ctx, p.Paths, p.Cursor)
	page.Unchecked = delivery.FirstThatFit(page.Unchecked, delivery.Budget/4)
	fitPage(&page, &page.Statements, &page.NextCursor, func(last delivery.AuditItem, _ int) string { return last.Cursor })
	return page, err
}

type verifyArguments struct {
	Verdicts []wire.Object `json:"verdicts"`
}

// runVerify gives a verdict that cannot be read a result of its own, so that it does not lose the others.
func runVerify(ctx context.Context, s Workspace, p verifyArguments) (any, error) {
	params, unread := api.VerifyParams{Verdicts: make([]api.GivenVerdict, len(p.Verdicts))}, map[int]error{}
	for i, given := range p.Verdicts {
		// Models often write these two as JSON's own.
		if verdict := string(given["verdict"]); verdict == "true" || verdict == "false" {
			given["verdict"] = wire.Marshal(verdict)
		}
		if err := wire.Unmarshal(wire.Marshal(given), &params.Verdicts[i]); err != nil {
			params.Verdicts[i], unread[i] = api.GivenVerdict{}, err
		}
	}
	verified, err := s.(Auditor).Verify(ctx, params)
	for i := range verified.Results {
		result := &verified.Results[i]
		// The assistant has just given these.
		result.Place, result.Cites = "", nil
		if unread[i] != nil {
			result.Error = knowledge.AsError(fmt.Errorf("Verdict %d: %w", i+1, unread[i]))
		}
	}
	return verified, err
}

func auditPrompt(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	return promptOf(delivery.AuditPrompt(strings.Fields(request.Params.Arguments["paths"]))), nil
}
