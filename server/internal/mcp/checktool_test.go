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
		page := c.check(object{"since": "HEAD", "all": true, "cursor": cursor})
		findings, reviews, cursor = findings+len(page.Findings), reviews+len(page.Review), page.NextCursor
	}
	Equal(t, []any{findings, reviews, pages > 1}, []any{60, 1, true})
	Equal(t, len(c.check(object{"since": "HEAD"}).Review), 0)
}

func (c *client) check(args object) (page checkPage) {
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	OK(c.t, json.Unmarshal([]byte(c.request("tools/call", object{"name": "freshet_check", "arguments": args})), &reply))
	Contains(c.t, reply.Result.Content[0].Text, `"ok":true`)
	Equal(c.t, len(reply.Result.Content[0].Text) <= 8000, true)
	OK(c.t, json.Unmarshal([]byte(reply.Result.Content[0].Text), &page))
	return page
}

func TestARepairOnANewInstallGoesFromFindingsToACleanCheck(t *testing.T) {
	c := connect(t)
	c.repo.Write("src/tax.ts", "export const rate = 0.2\n")
	c.repo.Write("AGENTS.md", "# Tax\n\nSee `src/tax.ts`.\n")
	c.repo.Commit("Add")
	c.repo.Git("mv", "src/tax.ts", "src/vat.ts")
	c.repo.Commit("Call the tax by its name")
	Contains(t, c.request("prompts/get", object{"name": "repair_refreshes"}), "freshet_check with flag: true", "freshet_check again")
	Equal(t, []int{c.check(object{}).Tasks, c.check(object{"flag": true}).Tasks}, []int{0, 1})

	task := c.call("list_pending_refreshes", object{})["refreshes"].([]any)[0].(object)
	brief := c.text("get_refresh_brief", object{"refresh_id": task["refresh_id"]})
	Contains(t, brief, `{"ok":true,"stale":[{"line":3,"text":"See `, "moved to src/vat.ts", `"commit_subject":"Call the tax by its name"`)
	edit := object{"op": "str_replace", "find": "tax.ts", "replace": "vat.ts"}
	c.call("update_memory", object{"id": task["subject_id"], "refresh_id": task["refresh_id"], "content_edit": edit})
	Equal(t, len(c.check(object{}).Findings), 0)
}
