package textfile

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A write keeps two files beside its target while it lasts. Their names are fixed, so the next write clears what a killed one left.
const (
	lockSuffix  = ".freshet-lock"
	draftSuffix = ".freshet-draft"

	lockPoll = 3 * time.Millisecond
)

func beside(file, suffix string) string {
	return filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+suffix)
}

// IsScratch reports whether a name is that of a write's lock or draft.
func IsScratch(name string) bool {
	return strings.HasSuffix(name, lockSuffix) || strings.HasSuffix(name, draftSuffix)
}

// Lock waits until no other caller, in any process, holds a file. The system frees the lock of a process that dies.
func Lock(ctx context.Context, file string) (unlock func(), err error) {
	name := beside(file, lockSuffix)
	for {
		lock := flock.New(name, flock.SetPermissions(0o666))
		// Windows refuses to open the lock's file while its last holder is removing it.
		err := whileInUse(func() error {
			_, err := lock.TryLockContext(ctx, lockPoll)
			return err
		})
		if err != nil {
			return nil, err
		}
		// The last holder removed the lock's file, so the one that was waited for may no longer be the one with the name.
		held, heldErr := lock.Stat()
		named, namedErr := os.Stat(name)
		if heldErr == nil && namedErr == nil && os.SameFile(held, named) {
			return func() { release(lock) }, nil
		}
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
}

func release(lock *flock.Flock) {
	stillThere := os.Remove(lock.Path()) != nil
	_ = lock.Unlock() // the lock ends with the process at the latest
	if stillThere {
		_ = os.Remove(lock.Path()) // Windows removes a file only once nobody has it open
	}
}
