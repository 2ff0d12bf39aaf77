package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/team/replica"
	"freshet/server/internal/text/search"
)

// contact is what one request has learnt of its team's server.
type contact struct {
	// hasUpdated is set once the request has brought the copy up to date.
	hasUpdated atomic.Bool
	// outage is set once a call has found the server out of reach. The rest of the request does not wait for the server again.
	outage atomic.Pointer[error]
	// freshness is that of the copy's last answer.
	freshness atomic.Pointer[api.Freshness]
}

// beforeCode cuts text at its first code fence. Where a fence ends cannot be told for sure in what people paste.
func beforeCode(text string) string {
	text, _, _ = strings.Cut(text, "```")
	text, _, _ = strings.Cut(text, "~~~")
	return text
}

// callTeam runs an operation on the server of the team that the checkout has joined, or else on this machine's copy.
func (c *Caller) callTeam(ctx context.Context, joined checkout.TeamPointer, op *api.Operation, params any) (any, error) {
	copied, err := replica.Of(c.home, joined)
	if err != nil {
		return nil, err
	}
	if batch, ok := params.(*api.BatchParams); ok && len(batch.Updates)+len(batch.Verdicts) == 0 && c.Freshness().Offline {
		return c.queueEach(ctx, batch.Flags)
	}
	// A prompt may have source code pasted into it, which must not leave this machine.
	if gather, ok := params.(*api.GatherParams); ok {
		gather.Intent = search.Keywords(beforeCode(gather.Intent))
	}
	author := knowledge.Author{Assistant: c.options.Assistant}
	if op.Writes {
		head := c.head(ctx)
		author.Branch, author.Commit = head.Branch, head.Commit
		// A flag whose reply is lost is queued under the id that it was sent with, so that it counts once.
		ctx = api.WithRequestID(ctx, cmp.Or(api.RequestID(ctx), knowledge.NewToken()))
	}
	if c.triesCopyFirst(ctx, copied, op) {
		if result, freshness, err := copied.Answer(ctx, author, op, params); !errors.Is(err, replica.ErrNoAnswer) {
			c.contact.freshness.Store(&freshness)
			return result, err
		}
	}
	result, failure := c.askServer(ctx, copied, author, op, params)
	if knowledge.CodeOf(failure) != knowledge.Offline || c.needsServer {
		return result, failure
	}
	result, freshness, err := copied.Answer(ctx, author, op, params)
	if errors.Is(err, replica.ErrNoAnswer) {
		// A write may be in doubt, which is no answer to give to the next call.
		if !op.Writes {
			c.contact.outage.Store(&failure)
		}
		return nil, failure
	}
	freshness.Offline = true
	c.contact.freshness.Store(&freshness)
	c.contact.outage.Store(&failure)
	return result, err
}

// triesCopyFirst is true of a hook's reads, and of any call while the server is known to be silent.
func (c *Caller) triesCopyFirst(ctx context.Context, copied replica.Replica, op *api.Operation) bool {
	if c.options.PrefersCopy {
		return !op.Writes
	}
	return !c.needsServer && copied.AvoidsServer(ctx)
}

// queueEach takes apart a batch that was never sent, since a queue holds single flags, each with an id of its own.
func (c *Caller) queueEach(ctx context.Context, flags []api.FlagParams) (*api.Batched, error) {
	batched := &api.Batched{}
	for _, flag := range flags {
		flagged, err := api.RequestRefresh.Call(api.WithRequestID(ctx, ""), c, flag)
		if err != nil {
			return nil, err
		}
		batched.Flagged = append(batched.Flagged, flagged)
	}
	return batched, nil
}

// askServer sends what is queued before the operation, and brings the copy up to date after it.
func (c *Caller) askServer(ctx context.Context, copied replica.Replica, by knowledge.Author, op *api.Operation, params any) (any, error) {
	if outage := c.contact.outage.Load(); outage != nil {
		return nil, *outage
	}
	// A hook has no time for upkeep, and leaves it to its child.
	keepsUp := !c.options.PrefersCopy
	if keepsUp && copied.Queued() > 0 && !c.contact.hasUpdated.Swap(true) {
		// Any other failure is the operation's to report.
		if err := copied.Update(ctx); knowledge.CodeOf(err) == knowledge.Offline {
			return nil, err
		}
	}
	server := copied.Server()
	server.Assistant, server.Process, server.Branch, server.Commit = by.Assistant, c.options.Process, by.Branch, by.Commit
	server.WillResend = op == api.RequestRefresh.Operation && !c.needsServer && !copied.Freshness(ctx).AsOf.IsZero()
	started := c.home.Now()
	result, err := server.Do(ctx, op, params)
	copied.NoteFailure(ctx, err, c.home.Now().Sub(started))
	if knowledge.CodeOf(err) == knowledge.AuthRequired {
		return nil, fmt.Errorf("%w To work without the team, run `freshet team leave`.", err)
	}
	if err != nil {
		return nil, err
	}
	if keepsUp && (!c.contact.hasUpdated.Swap(true) || op.Writes) {
		_ = copied.Update(ctx) // the answer stands, and the next call tries again
	}
	if op.Writes {
		c.contact.freshness.Store(nil) // the copy may have answered on the way, but this result is the server's
	}
	return result, nil
}

// NeedServer makes the rest of the request fail as offline, where it would have been answered from the copy.
func (c *Caller) NeedServer() { c.needsServer = true }

// Freshness is the zero value, unless the copy has answered for a server that is out of reach.
func (c *Caller) Freshness() api.Freshness {
	if freshness := c.contact.freshness.Load(); freshness != nil && freshness.Offline {
		return *freshness
	}
	return api.Freshness{}
}

// Replica returns the copy of the checkout's team, if it has joined one and has its token.
func (c *Caller) Replica() (_ replica.Replica, found bool) {
	joined, _ := c.folder.Checkout.Team() // an operation says what is wrong with it
	if joined.URL == "" {
		return replica.Replica{}, false
	}
	copied, err := replica.Of(c.home, joined)
	return copied, err == nil
}

// AwaitChanges lists a team's feed. Its server holds the answer until there is something in it, which spares
// polling over the network; the wait ends, with context.Canceled, if the checkout leaves that team.
func (c *Caller) AwaitChanges(ctx context.Context, joined checkout.TeamPointer, p api.ChangesParams) (api.ChangeList, error) {
	copied, err := replica.Of(c.home, joined)
	if err != nil {
		return api.ChangeList{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for now := joined; now == joined && ctx.Err() == nil; now, _ = c.folder.Checkout.Team() {
			time.Sleep(300 * time.Millisecond)
		}
	}()
	server := copied.Server()
	server.Wait = true
	list, err := api.ListChanges.Call(ctx, server, p)
	if err != nil {
		copied.NoteFailure(ctx, err, 0) // this call is meant to be long
		return list, err
	}
	_ = copied.Update(ctx) // the list stands, and the next wait tries again
	return list, nil
}
