package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestCheckGivesEveryFindingByPageAndThePassagesToReview(t *testing.T) {
	c := connect(t)
	c.repo.Write("src/old.ts", "export {}\n")
	c.repo.Write("upload.ts", "send({ backoff, retries });\n")
	c.repo.Write("AGENTS.md", "An upload has `retries`, with `backoff`.\n\n"+strings.Repeat("See `src/old.ts`.\n", 60))
	c.repo.Commit("Add")
	c.repo.Git("rm", "src/old.ts")
	c.repo.Write("upload.ts", "send({});\n")

	var findings, reviews, pages int
	for cursor := "0"; cursor != ""; pages++ {
		answer := c.request("tools/call", object{"name": "freshet_check", "arguments": object{"since": "HEAD", "cursor": cursor}})
		var reply struct {
			Result struct{ Content []struct{ Text string } }
		}
		var page checkPage
		OK(t, json.Unmarshal([]byte(answer), &reply))
		OK(t, json.Unmarshal([]byte(reply.Result.Content[0].Text), &page))
		Equal(t, len(reply.Result.Content[0].Text) <= 8000, true)
		findings, reviews, cursor = findings+len(page.Findings), reviews+len(page.Review), page.NextCursor
	}
	Equal(t, []any{findings, reviews, pages > 1}, []any{60, 1, true})
}
