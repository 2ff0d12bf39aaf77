package mcp

import (
	"context"
	"strconv"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// pageSize is more of any item than fit in the budget.
const pageSize = 30

var cursorArgument = text("cursor", "")

func browseTools() []tool {
	return []tool{{
		name: "pathrule_get_context", isNeededUnasked: true,
		description: "Call before working on files. Returns the team's instructions that apply. One with warnings may be stale.",
		arguments: []argument{
			texts("paths", "Files or folders, which need not exist yet"), text("user_intent", "What you are about to do").as("intent"),
		},
		run: handle(func(ctx context.Context, s Workspace, p delivery.ContextParams) (any, error) {
			return s.Context(ctx, p)
		}),
	}, {
		name:        "pathrule_search",
		description: "Call to find entries and sections that have all of a few words in their title or content, best first.",
		arguments: []argument{
			text("query", "").required(), choice("kind", "", knowledge.Kind("").Values()), text("path", "Only at or below it"),
			cursorArgument,
		},
		run: handle(search),
	}, {
		name:        "pathrule_get_tree",
		description: "Call to see which paths have entries and sections, with counts and titles.",
		arguments:   []argument{text("root_path", ""), number("depth", "Default 3. With 0, every title at root_path"), cursorArgument},
		run:         handle(getTree),
	}, {
		name:        "pathrule_get_history",
		description: "Call to see who changed an entry or section and when, newest first.",
		arguments:   []argument{text("id", "").required(), number("version", "Returns that version whole"), cursorArgument},
		run:         handle(getHistory),
	}}
}

// fitPage cuts the items of a result so that all of it fits the budget, and moves its cursor to match.
func fitPage[T any](result any, items *[]T, nextCursor *string, cursorAfter func(last T, count int) string) {
	const cursorRoom = 40
	all := *items
	*items = all[:0]
	*items = delivery.FirstThatFit(all, delivery.Budget-cursorRoom-delivery.Size(result))
	if count := len(*items); count < len(all) {
		*nextCursor = cursorAfter(all[count-1], count)
	}
}

// slim drops what a list can do without, when that alone would fill a page. A read has it all.
func slim(fields *knowledge.Fields, origin **knowledge.Origin) {
	fields.Content = ""
	if delivery.Size(fields)+delivery.Size(*origin) > delivery.Budget/3 {
		fields.Globs, fields.RelatedPaths, fields.Description, *origin = []string{}, []knowledge.Path{}, "", nil
	}
}

func search(ctx context.Context, s Workspace, p api.SearchParams) (_ any, err error) {
	if p.Path, err = s.Resolve(ctx, string(p.Path)); err != nil {
		return nil, err
	}
	// A page that does not fit is asked for again with a lower limit, since only the search knows the cursor after each match.
	for p.Limit = 20; ; {
		result, err := api.Search.Call(ctx, s, p)
		for i := range result.Entries {
			slim(&result.Entries[i].Fields, &result.Entries[i].Origin)
		}
		for i := range result.Near {
			slim(&result.Near[i].Fields, &result.Near[i].Origin)
		}
		if len(result.Near) > 0 {
			result.Near = delivery.FirstThatFit(result.Near, delivery.Budget*3/4)
		}
		for i := range result.Sections {
			result.Sections[i].Content, result.Sections[i].VersionID = "", ""
		}
		size, count := delivery.Size(result), len(result.Entries)+len(result.Sections)
		if err != nil || size <= delivery.Budget || count <= 1 {
			return result, err
		}
		p.Limit = max(1, min(p.Limit-1, count*delivery.Budget/size))
	}
}

type history struct {
	ID         string              `json:"id"`
	Warnings   []knowledge.Warning `json:"warnings,omitzero"`
	Versions   []knowledge.Version `json:"versions"`
	NextCursor string              `json:"next_cursor,omitzero"`
	api.References
}

func getHistory(ctx context.Context, s Workspace, p api.HistoryParams) (any, error) {
	p.Limit = pageSize
	found, err := api.GetHistory.Call(ctx, s, p)
	result := history{
		ID: found.Current.ID, Warnings: found.Current.Warnings, Versions: found.Versions, NextCursor: found.NextCursor,
		References: found.References,
	}
	if p.Version == nil {
		for i := range result.Versions {
			slim(&result.Versions[i].Fields, &result.Versions[i].Origin)
		}
		fitPage(&result, &result.Versions, &result.NextCursor, func(last knowledge.Version, _ int) string {
			return strconv.Itoa(last.Number)
		})
	}
	return result, err
}
