package workspace

import (
	"context"
	"strings"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/checkout"
	"freshet/server/internal/search"
	"freshet/server/internal/team"
)

// beforeCode cuts text at its first code fence. Where a fence ends cannot be told for sure in what people paste.
func beforeCode(text string) string {
	text, _, _ = strings.Cut(text, "```")
	text, _, _ = strings.Cut(text, "~~~")
	return text
}

// callTeam runs an operation on the server of the team that the checkout has joined.
func (c *Caller) callTeam(ctx context.Context, joined checkout.TeamPointer, op *api.Operation, params any, wait bool) (any, error) {
	kept, err := c.home.Credential(joined)
	if err != nil {
		return nil, err
	}
	// A prompt may have source code pasted into it, which must not leave this machine.
	if gather, ok := params.(*api.GatherParams); ok {
		gather.Intent = search.Keywords(beforeCode(gather.Intent))
	}
	client := team.Client{Origin: joined.URL, Token: kept.Token}
	client.Context = team.Context{WorkspaceID: joined.WorkspaceID, Assistant: c.options.Assistant, Process: c.options.Process, Wait: wait}
	if op.Writes {
		head := c.head(ctx)
		client.Branch, client.Commit = head.Branch, head.Commit
	}
	return client.Do(ctx, op, params)
}

// AwaitChanges lists a team's feed. Its server holds the answer until there is something in it, which spares
// polling over the network; the wait ends, with context.Canceled, if the checkout leaves that team.
func (c *Caller) AwaitChanges(ctx context.Context, joined checkout.TeamPointer, p api.ChangesParams) (api.ChangeList, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for now := joined; now == joined && ctx.Err() == nil; now, _ = c.folder.Checkout.Team() {
			time.Sleep(300 * time.Millisecond)
		}
	}()
	list, err := c.callTeam(ctx, joined, api.ListChanges.Operation, &p, true)
	if err != nil {
		return api.ChangeList{}, err
	}
	return *list.(*api.ChangeList), nil
}
