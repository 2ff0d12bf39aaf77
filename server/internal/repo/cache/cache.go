// Package cache keeps results between processes, since a hook is a new process every time. Losing one only costs time.
package cache

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Folder holds results by name. The zero Folder holds none.
type Folder struct{ Dir string }

// entry is a result with a digest of all that it was worked out from.
type entry[T any] struct {
	Inputs string
	Result T
}

// program is among every result's inputs, since another build may work it out differently.
var program = sync.OnceValue(func() string {
	location, _ := os.Executable() // then the stamp is that of no file
	return checkout.FileStamp(location)
})

func digest(inputs []string) string { return knowledge.Digest(append(inputs, program())...) }

func (f Folder) file(name string) string { return filepath.Join(f.Dir, knowledge.Digest(name)) }

// Load returns the result that was saved under a name, if it is whole and came from the same inputs.
func Load[T any](f Folder, name string, inputs ...string) (result T, ok bool) {
	if f.Dir == "" {
		return result, false
	}
	var saved entry[T]
	data, _ := os.ReadFile(f.file(name))
	if json.Unmarshal(data, &saved) != nil || saved.Inputs != digest(inputs) {
		return result, false
	}
	return saved.Result, true
}

// Save replaces the result under a name. If that fails, or is cut short, the next Load finds none.
func Save[T any](f Folder, name string, result T, inputs ...string) {
	data, err := json.Marshal(entry[T]{Inputs: digest(inputs), Result: result})
	if err == nil && f.Dir != "" && os.MkdirAll(f.Dir, 0o700) == nil {
		_ = os.WriteFile(f.file(name), data, 0o600)
	}
}

// Clear removes every result, and so any text that is in one.
func (f Folder) Clear() error {
	err := os.RemoveAll(f.Dir)
	if errors.Is(err, fs.ErrExist) {
		return nil // the folder is not empty, since another process has just saved a new result
	}
	return err
}
