package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

const mostQueued = 50

// Scan is the paths of one checkout that hooks had no time to check. A process of its own checks them, which fills the cache.
type Scan struct{ queue string }

// ScanOf returns a checkout's scan.
func ScanOf(cacheDir string, in checkout.Checkout) Scan {
	return Scan{queue: filepath.Join(cacheDir, "scans", knowledge.Digest(in.Root))}
}

// Add queues some lists of paths. Each is checked by itself, since findings are cached for the files that an event brings together.
// It reports whether a process has to be started for them, since none is at work.
func (scan Scan) Add(ctx context.Context, batches [][]knowledge.Path) (needsProcess bool, err error) {
	if err := os.MkdirAll(filepath.Dir(scan.queue), 0o700); err != nil {
		return false, err
	}
	unlock, err := textfile.Lock(ctx, scan.queue)
	if err != nil {
		return false, err
	}
	defer unlock()
	queued := scan.read()
	for _, batch := range batches {
		isQueued := slices.ContainsFunc(queued, func(other []knowledge.Path) bool { return slices.Equal(other, batch) })
		if !isQueued && len(queued) < mostQueued {
			queued = append(queued, batch)
		}
	}
	if err := os.WriteFile(scan.queue, wire.Marshal(queued), 0o600); err != nil {
		return false, err
	}
	running := scan.running()
	defer running.Close() //nolint:errcheck // the lock ends with the process at the latest
	return running.TryLock()
}

// Run checks what is queued until nothing is, unless another process is doing so.
func (scan Scan) Run(ctx context.Context, open func() (*app.Session, error)) error {
	running := scan.running()
	defer running.Close() //nolint:errcheck // the lock ends with the process at the latest
	for {
		batches, err := scan.take(ctx, running)
		if err != nil || len(batches) == 0 {
			return err
		}
		for _, paths := range batches {
			s, err := open()
			// A tool's hook and a prompt's check different files.
			for _, quick := range []bool{true, false} {
				if err == nil {
					_, err = api.GatherContext.Call(ctx, s, api.GatherParams{Paths: paths, Limit: mostEntries, Quick: quick})
				}
			}
			if err != nil {
				return err
			}
		}
	}
}

// running is held by the process that is scanning.
func (scan Scan) running() *flock.Flock { return flock.New(scan.queue + ".running") }

// take empties the queue. The running lock is taken and given up only under the queue's lock, so no path is added unseen in between.
func (scan Scan) take(ctx context.Context, running *flock.Flock) ([][]knowledge.Path, error) {
	unlock, err := textfile.Lock(ctx, scan.queue)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if isMine, err := running.TryLock(); !isMine {
		return nil, err
	}
	batches := scan.read()
	if len(batches) == 0 {
		return nil, running.Unlock()
	}
	return batches, os.Remove(scan.queue)
}

func (scan Scan) read() (batches [][]knowledge.Path) {
	data, _ := os.ReadFile(scan.queue) // an empty queue has no file
	_ = json.Unmarshal(data, &batches)
	return batches
}
