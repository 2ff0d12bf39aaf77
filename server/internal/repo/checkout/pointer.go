package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// The pointer ignores itself, so that a later `git add .` cannot hand it to a machine without the store.
const folderPointerIgnore = "/workspace\n/team\n/name\n/.gitignore\n"

func folderPointer(dir string) string { return filepath.Join(dir, ".freshet", "workspace") }

func (c Checkout) pointerFile() string {
	if c.HasGit() {
		return filepath.Join(c.CommonDir, "freshet-workspace")
	}
	return folderPointer(c.Root)
}

// Pointer returns the id of the checkout's workspace, or "" if it has none yet.
func (c Checkout) Pointer(ctx context.Context) (string, error) {
	id, err := readPointer(c.pointerFile())
	if id != "" || err != nil || !c.HasGit() {
		return id, err
	}
	// The folder had a workspace before it had git. In git's folder the pointer outlasts `git clean`.
	id, err = readPointer(folderPointer(c.Root))
	if id == "" {
		return "", err
	}
	if adopted, err := c.PointOnce(ctx, id); err == nil {
		return adopted, nil
	}
	return id, nil // a read-only repository can still be read
}

func readPointer(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) || !isDir(filepath.Dir(file)) {
			return "", nil
		}
		return "", fmt.Errorf("reading the workspace pointer: %w", err)
	}
	id := strings.TrimSpace(string(data))
	if !knowledge.IsID(id) {
		return "", knowledge.Errorf(knowledge.NoWorkspace,
			"The workspace pointer %s is damaged. "+
				"Find your workspace with `freshet workspace list` and attach it with `freshet workspace use ID`.", file)
	}
	return id, nil
}

// PointOnce writes the pointer unless there is one, and returns the id that it holds afterwards.
func (c Checkout) PointOnce(ctx context.Context, id string) (string, error) {
	file := c.pointerFile()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", cannotPoint(err)
	}
	unlock, err := textfile.Lock(ctx, file)
	if err != nil {
		return "", cannotPoint(err)
	}
	defer unlock()
	if exists(file) {
		return readPointer(file)
	}
	if err := c.PointTo(id); err != nil {
		return "", err
	}
	return id, nil
}

// PointTo writes the pointer, replacing any that is there.
func (c Checkout) PointTo(id string) error {
	file := c.pointerFile()
	if ignore := filepath.Join(filepath.Dir(file), ".gitignore"); !c.HasGit() && !exists(ignore) {
		if err := textfile.WriteOwn(ignore, []byte(folderPointerIgnore), textfile.Shared); err != nil {
			return cannotPoint(err)
		}
	}
	if err := textfile.WriteOwn(file, []byte(id+"\n"), textfile.Shared); err != nil {
		return cannotPoint(err)
	}
	return nil
}

func cannotPoint(err error) error {
	return knowledge.Errorf(knowledge.PermissionDenied, "Cannot write the workspace pointer (%v). Check that the folder is writable.", err)
}
