package textfile

import (
	"errors"
	"runtime"
	"syscall"
	"time"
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
	for deadline := time.Now().Add(longestUseWait); ; time.Sleep(usePoll) {
		err := attempt()
		if !isInUse(system, err) || time.Now().After(deadline) {
			return err
		}
	}
}

func isInUse(system string, err error) bool {
	return system == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
