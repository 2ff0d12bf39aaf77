package delivery

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// ContextParams says "I am about to do Intent, in Paths".
type ContextParams struct {
	Paths  []string `json:"paths,omitzero"`
	Intent string   `json:"intent,omitzero"`
}

// For returns what an assistant is told before some work: the most important of what applies, within the budget.
func For(ctx context.Context, in api.Caller, paths []knowledge.Path, intent string) (Context, error) {
	gathered, err := api.GatherContext.Call(ctx, in, api.GatherParams{Paths: paths, Intent: intent, Limit: MostEntries})
	return Fit(Merge(gathered, intent), Budget, nil), err
}
