package api

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// CopyPosition is how far a copy of a workspace has followed its feed. The zero value is a copy that has nothing.
type CopyPosition struct {
	// Cursor is the last change that the copy has.
	Cursor int64 `json:"cursor,omitzero"`
	// End was the end of the feed at the time, and Mark is a digest of the change there. A restored server lacks that change.
	End  int64  `json:"end,omitzero"`
	Mark string `json:"mark,omitzero"`
}

// IsBehind reports whether the feed had more than the copy has taken.
func (p CopyPosition) IsBehind() bool { return p.Cursor < p.End }

// CopyParams asks for the page that follows a position. Limit is the most changes that it may have, within the server's own limit.
type CopyParams struct {
	After CopyPosition `json:"after,omitzero"`
	Limit int          `json:"limit,omitzero"`
}

func (p *CopyParams) clean() error {
	if p.After.Cursor < 0 || p.After.Cursor > p.After.End {
		return knowledge.Errorf(knowledge.InvalidArgs, "That is no position in a feed. Pass the last next as it is, or start without one.")
	}
	return Page{Limit: p.Limit}.check()
}

// CopyPage is a stretch of the feed, with all that it names as that stands now. It is read from one snapshot.
type CopyPage struct {
	// StartsOver says that the page is the feed's first, so that whatever the copy had is void.
	StartsOver bool               `json:"starts_over"`
	Next       CopyPosition       `json:"next"`
	Changes    []knowledge.Change `json:"changes,omitzero"`
	// Entries leaves out those that have been purged since.
	Entries []CopiedEntry `json:"entries,omitzero"`
	// Tasks has every task of each entry or section that a change to a task names.
	Tasks []NumberedTask `json:"tasks,omitzero"`
	// Tombstones has all the workspace's, if there may be new ones.
	Tombstones []knowledge.Tombstone `json:"tombstones,omitzero"`
}

// CopiedEntry is an entry's versions from the first, and its origin, which may have moved on since the last.
type CopiedEntry struct {
	Versions []knowledge.Version `json:"versions"`
	Origin   *knowledge.Origin   `json:"origin,omitzero"`
}

// NumberedTask is a task with its place in the order in which tasks were opened.
type NumberedTask struct {
	knowledge.Task
	Number int64 `json:"number"`
}

// QueuedFlag is a flag that waits for a team's server, which will know it by its RequestID.
type QueuedFlag struct {
	RequestID string           `json:"request_id"`
	Author    knowledge.Author `json:"author"`
	RaisedAt  time.Time        `json:"raised_at"`
	Params    FlagParams       `json:"params"`
}

// Freshness marks an answer that came from this machine's copy, because the team's server was out of reach.
type Freshness struct {
	Offline bool `json:"offline,omitzero"`
	// AsOf is when the copy was last known to equal the server.
	AsOf time.Time `json:"as_of,omitzero"`
}

// AddTo returns a result, which must encode as an object, with the mark among its fields if it is offline.
func (f Freshness) AddTo(result any) any {
	if !f.Offline {
		return result
	}
	fields := bytes.TrimPrefix(wire.Marshal(result), []byte("{"))
	if string(fields) == "}" {
		return f
	}
	return json.RawMessage(slices.Concat(bytes.TrimSuffix(wire.Marshal(f), []byte("}")), []byte(","), fields))
}
