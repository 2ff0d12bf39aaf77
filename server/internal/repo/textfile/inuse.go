package textfile

import (
	"context"
	"errors"
	"runtime"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	longestUseWait = time.Second
	usePoll        = 7 * time.Millisecond

	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
)

// whileInUse repeats an attempt that Windows refuses because somebody has the file open, as a hook or a virus scanner does for a moment.
func whileInUse(attempt func() error) error { return whileInUseOn(runtime.GOOS, attempt) }

func whileInUseOn(system string, attempt func() error) error {
	_, err := backoff.Retry(context.Background(), func() (any, error) {
		err := attempt()
		if !isInUse(system, err) {
			return nil, backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(usePoll)), backoff.WithMaxElapsedTime(longestUseWait))
	return err
}

func isInUse(system string, err error) bool {
	return system == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
