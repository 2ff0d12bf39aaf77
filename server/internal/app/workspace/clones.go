package workspace

import (
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// A workspace's first few writes are enough to tell whose it is.
const sampledWrites = 20

// OfAnotherClone returns a workspace on this machine that was written from a commit which this clone has.
// It is the zero Workspace if there is none, or if the checkout has a workspace already.
func (c *Caller) OfAnotherClone(ctx context.Context) Workspace {
	if id, err := c.ID(ctx); id != "" || err != nil || !c.folder.Checkout.HasGit() {
		return Workspace{}
	}
	view := c.home.Evidence(c.folder.Checkout).View(ctx)
	defer view.Close()
	workspaces, _ := c.List(ctx) // this is only a hint
	for _, other := range slices.Backward(workspaces) {
		if other.Problem == "" && slices.ContainsFunc(c.commitsOf(ctx, other.ID), view.HasCommit) {
			return other
		}
	}
	return Workspace{}
}

// commitsOf lists some of the commits that a workspace's entries were written at, and its tasks flagged at.
func (c *Caller) commitsOf(ctx context.Context, id string) (commits []string) {
	service, err := c.serviceOf(ctx, id)
	if err != nil {
		return nil
	}
	reader, page := service.As(knowledge.Actor{}), api.Page{Limit: sampledWrites}
	exported, _ := api.ExportRecords.Call(ctx, reader, page) // what cannot be read names no commit
	for _, record := range exported.Records {
		for _, version := range record.Versions {
			commits = append(commits, version.Commit)
		}
	}
	for _, task := range exported.SectionTasks {
		commits = append(commits, task.FlaggedBy.Commit)
	}
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	commits = slices.DeleteFunc(commits, func(commit string) bool { return commit == "" })
	return commits[:min(len(commits), sampledWrites)]
}

// UseAdvice tells somebody in a new clone how to share this workspace.
func (w Workspace) UseAdvice() string {
	return fmt.Sprintf("Another clone of this repository, %s, has entries or tasks. To share them, run `freshet workspace use %s`.",
		w.Folder, w.ID)
}
