package replica

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/team"
)

// queue is a folder with a file for each flag. It needs no lock, since the server counts a flag once however often it is sent.
type queue struct{ dir string }

// fileOf is named after what a flag says, so that a check which is run again and again does not fill the queue.
func (q queue) fileOf(flag api.QueuedFlag) string {
	return filepath.Join(q.dir, knowledge.Digest(string(wire.Marshal(flag.Params)))+".json")
}

type queued struct {
	api.QueuedFlag
	file string
	// wasRefused is set by send.
	wasRefused bool
}

func (q queue) add(flag api.QueuedFlag) error {
	if slices.ContainsFunc(q.read(), func(other queued) bool { return other.file == q.fileOf(flag) }) {
		return nil
	}
	err := os.MkdirAll(q.dir, 0o700)
	if err == nil {
		err = textfile.WriteOwn(q.fileOf(flag), wire.Marshal(flag), textfile.Private)
	}
	if err != nil {
		return knowledge.Errorf(knowledge.Offline,
			"The team's server is not answering, and the flag could not be kept for it (%v). Raise it again when the server is back.", err)
	}
	return nil
}

// read returns the flags, oldest first. It passes over a file that another process has just sent, or that holds no flag.
func (q queue) read() (flags []queued) {
	names, _ := os.ReadDir(q.dir) // there is no folder before the first flag
	for _, name := range names {
		flag := queued{file: filepath.Join(q.dir, name.Name())}
		if textfile.IsScratch(flag.file) {
			continue
		}
		data, err := os.ReadFile(flag.file)
		if err == nil && json.Unmarshal(data, &flag.QueuedFlag) == nil && flag.RequestID != "" {
			// Release 0.2.0 queued reasons with indented code, for which the server would now refuse the whole flag.
			flag.Params.Reason = knowledge.WithoutCodeBlocks(flag.Params.Reason)
			flags = append(flags, flag)
		}
	}
	slices.SortStableFunc(flags, func(a, b queued) int { return a.RaisedAt.Compare(b.RaisedAt) })
	return flags
}

func (q queue) list() (flags []api.QueuedFlag) {
	for _, flag := range q.read() {
		flags = append(flags, flag.QueuedFlag)
	}
	return flags
}

// finalRefusals say that a flag will never be taken, as when its entry has been deleted or purged meanwhile.
var finalRefusals = []knowledge.Code{knowledge.NotFound, knowledge.Conflict, knowledge.InvalidArgs, knowledge.TooLarge}

// send returns the flags that need not be sent again. It stops at the first that does, to keep their order.
func (q queue) send(ctx context.Context, server team.Client) (settled []queued, _ error) {
	server.WillResend = true
	for _, flag := range q.read() {
		server.Assistant, server.Branch, server.Commit = flag.Author.Assistant, flag.Author.Branch, flag.Author.Commit
		_, err := api.RequestRefresh.Call(api.WithRequestID(ctx, flag.RequestID), server, flag.Params)
		if err != nil && !slices.Contains(finalRefusals, knowledge.CodeOf(err)) {
			return settled, err
		}
		flag.wasRefused = err != nil
		settled = append(settled, flag)
	}
	return settled, nil
}
