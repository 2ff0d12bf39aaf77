package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
)

// The pointer ignores itself, so that a later `git add .` cannot hand it to a machine without the store.
const folderPointerIgnore = "/workspace\n/team\n/.gitignore\n"

func folderPointer(dir string) string { return filepath.Join(dir, ".freshet", "workspace") }

func (c Checkout) pointerFile() string {
	if c.HasGit() {
		return filepath.Join(c.CommonDir, "freshet-workspace")
	}
	return folderPointer(c.Root)
}

// Pointer returns the id of the checkout's workspace, or "" if it has none yet.
func (c Checkout) Pointer() (string, error) {
	id, err := readPointer(c.pointerFile())
	if id != "" || err != nil || !c.HasGit() {
		return id, err
	}
	// The folder had a workspace before it had git. In git's folder the pointer outlasts `git clean`.
	if id, err = readPointer(folderPointer(c.Root)); id == "" {
		return "", err
	}
	if adopted, err := c.PointOnce(id); err == nil {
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
			"The workspace pointer %s is damaged. Find your workspace with `freshet workspace list` and attach it with `freshet workspace use ID`.", file)
	}
	return id, nil
}

// PointOnce writes the pointer unless there is one, and returns the id that it holds afterwards.
func (c Checkout) PointOnce(id string) (string, error) {
	// A link appears whole or not at all, and never replaces a file.
	err := c.writePointer(id, func(draft, file string) error {
		err := os.Link(draft, file)
		if err != nil && !exists(file) {
			return os.Rename(draft, file) // this file system has no links
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return readPointer(c.pointerFile())
}

// PointTo writes the pointer, replacing any that is there.
func (c Checkout) PointTo(id string) error { return c.writePointer(id, os.Rename) }

func (c Checkout) writePointer(id string, publish func(draft, file string) error) error {
	file := c.pointerFile()
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if ignore := filepath.Join(filepath.Dir(file), ".gitignore"); err == nil && !c.HasGit() && !exists(ignore) {
		err = os.WriteFile(ignore, []byte(folderPointerIgnore), 0o644)
	}
	if err == nil {
		err = writeDurably(file, []byte(id+"\n"), 0o644, publish)
	}
	if err != nil {
		return knowledge.Errorf(knowledge.PermissionDenied, "Cannot write the workspace pointer (%v). Check that the folder is writable.", err)
	}
	return nil
}
