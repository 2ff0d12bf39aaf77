package service

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func (c caller) gather(intent string, paths ...string) []string {
	found := do(c, api.GatherContext, api.GatherParams{Paths: knowledge.AsPaths(paths), Intent: intent})
	return each(found.Entries, func(c api.Candidate) string { return c.Title + ": " + c.Why })
}

func (c caller) search(p api.SearchParams) []string {
	return each(do(c, api.Search, p).Entries, func(m api.Match) string { return m.Title })
}

func TestContextIsHighPriorityRulesAndThenTheRestByNearness(t *testing.T) {
	c := newWorkspace(t)
	related := memory("/api", "Contract", "Text")
	related.RelatedPaths = ([]knowledge.Path{"/web/login.tsx"})
	for _, fields := range []knowledge.Fields{
		memory("/", "Far fact", "Text"), memory("/web", "Near fact", "Text"), related,
		rule("/web", "Low", knowledge.Low), rule("/", "Far", ""), rule("/web", "Near", ""),
		rule("/", "High", knowledge.High), rule("/", "TSX", "", "**/*.{ts,tsx}"),
		rule("/", "Go only", "", "**/*.go"), rule("/web-admin", "Neighbour", ""),
		rule("/web/login.tsx/below", "Below", ""), rule("/api", "Other folder", "", "**/*.tsx"),
	} {
		c.add(fields)
	}
	Equal(t, c.gather("", "web/login.tsx"), []string{
		"High: inherited from /", "Contract: related to /web/login.tsx",
		"Near: inherited from /web", "Low: inherited from /web", "Near fact: inherited from /web",
		"TSX: matches **/*.{ts,tsx}", "Far: inherited from /", "Far fact: inherited from /",
	})
}

func TestBracketsInAPathAreLiteral(t *testing.T) {
	c := newWorkspace(t)
	c.add(memory("/app/[id]", "Node", "Text"))
	c.add(rule("/", "Glob", "", "app/[id]/**"))
	Equal(t, c.gather("", "app/[id]/page.tsx"), []string{"Node: inherited from /app/[id]", "Glob: matches app/[id]/**"})
	Equal(t, c.gather("", "app/x/page.tsx"), []string{})
}

func TestAnIntentReordersAndBringsInStrongMatches(t *testing.T) {
	c := newWorkspace(t)
	c.add(memory("/web", "Styling", "Use tokens."))
	c.add(memory("/", "Backoff", "Failed payments are retried three times."))
	c.add(memory("/billing", "Payment retries", "Idempotency keys last a day."))
	c.add(memory("/docs", "Glossary", "A payment is money that moves. "+strings.Repeat("Other words. ", 30)))
	c.add(rule("/billing", "Payment retry limit", ""))
	Equal(t, c.gather("please retry the payment", "web/cart.ts"), []string{
		"Payment retries: matches the intent", "Backoff: inherited from /; matches the intent", "Styling: inherited from /web",
	})
}

func TestSearchFindsWordsAsPeopleWriteThem(t *testing.T) {
	c := newWorkspace(t)
	for title, content := range map[string]string{
		"Queue": strings.Repeat("Filler. ", 5000) + "It makes three retries.", "Accounts": "Call getUserId first.", "Işık": "Lamp.",
		"City": "Sunucu İstanbul'da.", "Chinese": "我们的数据库连接池很小。", "Hosting": "It is on github.", "Café": "MAX_POOL_SIZE is set.",
	} {
		c.add(memory("/", title, content))
	}
	for query, title := range map[string]string{
		"retry": "Queue", "user id": "Accounts", "getuserid": "Accounts", "getUserId()": "Accounts",
		"isik": "Işık", "ışık": "Işık", "IŞIK": "Işık",
		"istanbul": "City", "连接": "Chinese", "数据库": "Chinese", "小": "Chinese", "GitHub": "Hosting", "cafe": "Café", "the pool size": "Café",
	} {
		if got := c.search(api.SearchParams{Query: query}); len(got) != 1 || got[0] != title {
			t.Errorf("%q found %v, want %s", query, got, title)
		}
	}
	Contains(t, do(c, api.Search, api.SearchParams{Query: "retry"}).Entries[0].Snippet, "three retries.")
	Equal(t, c.search(api.SearchParams{Query: "ista", Partial: true}), []string{"City"})
	for _, query := range []string{
		"", `"foo`, "foo(", "AND", "NEAR/2 OR NOT", "title:x -y *", "'; DROP TABLE entries; --",
		"\x00\xff", "lamp retries", strings.Repeat("w9 ", 9000),
	} {
		Equal(t, c.search(api.SearchParams{Query: query}), []string{})
	}
}

func TestSearchRanksFiltersAndPages(t *testing.T) {
	c := newWorkspace(t)
	c.add(memory("/web", "Long", "The cache is mentioned once. "+strings.Repeat("Other words. ", 40)))
	c.add(memory("/api", "Short", "Cache it, then cache it again."))
	titled := c.add(rule("/web", "Cache", ""))
	Equal(t, c.search(api.SearchParams{Query: "cache"}), []string{"Cache", "Short", "Long"})
	Equal(t, c.search(api.SearchParams{Query: "cache", Path: "web", Kind: knowledge.Memory}), []string{"Long"})
	next := do(c, api.Search, api.SearchParams{Query: "cache", Page: api.Page{Limit: 2}}).NextCursor
	Equal(t, c.search(api.SearchParams{Query: "cache", Page: api.Page{Cursor: next}}), []string{"Long"})

	do(c, api.UpdateEntry, api.UpdateParams{ID: titled, Patch: knowledge.Patch{Title: new("Renamed")}})
	Equal(t, c.search(api.SearchParams{Query: "cache"}), []string{"Short", "Long"})
}

func TestDoubtTravelsWithTheEntry(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	for name, entry := range map[string]knowledge.Entry{
		"read":    c.get(id),
		"list":    do(c, api.ListEntries, api.ListEntriesParams{Flagged: true}).Entries[0],
		"search":  do(c, api.Search, api.SearchParams{Query: "old"}).Entries[0].Entry,
		"context": do(c, api.GatherContext, api.GatherParams{}).Entries[0].Entry,
		"history": do(c, api.GetHistory, api.HistoryParams{ID: id}).Current,
		"brief":   c.claim(taskID).Subject.Entry,
		"update":  do(c, api.UpdateEntry, edit(id, "New.", api.Precondition{})).Entry,
	} {
		if entry.OpenTaskID() != taskID {
			t.Errorf("%s does not warn of the task", name)
		}
	}
}
