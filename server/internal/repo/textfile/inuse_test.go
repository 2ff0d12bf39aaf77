package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWindowsWaitsForAFileThatIsInUse(t *testing.T) {
	for _, c := range []struct {
		system   string
		refusal  error
		attempts int
	}{{"windows", accessDenied, 3}, {"windows", sharingViolation, 3}, {"windows", fs.ErrNotExist, 1}, {"linux", accessDenied, 1}} {
		attempts := 0
		err := whileInUseOn(c.system, func() error {
			if attempts++; attempts < 3 {
				return &os.LinkError{Err: c.refusal}
			}
			return nil
		})
		if attempts != c.attempts || (err == nil) != (attempts == 3) {
			t.Errorf("%v on %s: %d attempts, and then %v", c.refusal, c.system, attempts, err)
		}
	}
}

func TestTheWaitForAFileEnds(t *testing.T) {
	if err := whileInUseOn("windows", func() error { return accessDenied }); !errors.Is(err, accessDenied) {
		t.Errorf("got %v", err)
	}
}

func TestADraftDoesNotReplaceWhatWasSavedMeanwhile(t *testing.T) {
	target := filepath.Join(t.TempDir(), "AGENTS.md")
	draft := beside(target, draftSuffix)
	err := errors.Join(os.WriteFile(draft, []byte("ours"), Shared), os.WriteFile(target, []byte("old"), Shared))
	old, statErr := os.Stat(target)
	if err := errors.Join(err, statErr, os.WriteFile(target, []byte("theirs"), Shared)); err != nil {
		t.Fatal(err)
	}
	err = rename(draft, target, old)
	if kept, _ := os.ReadFile(target); !errors.Is(err, errChanged) || string(kept) != "theirs" {
		t.Errorf("the file has %q, after %v", kept, err)
	}
}
