package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
)

const (
	// resultsInMemory has room for every instruction file of a very large repository.
	resultsInMemory = 20_000
	// Two builds may be in use at once, such as the editor's and the terminal's.
	otherBuildsKeptFor = 14 * 24 * time.Hour
	// cloneNote is the file that says which clone a folder is for.
	cloneNote = "clone"
)

// build tells this program from others, which may work a result out differently. It is read before an upgrade can replace the file.
var build = func() string {
	location, _ := os.Executable() // then no file opens
	file, err := os.Open(location)
	if err != nil {
		return knowledge.Digest(time.Now().String())
	}
	defer file.Close() //nolint:errcheck // it was only read
	// Go's linker puts a hash of the whole program near its start.
	start := make([]byte, 32<<10)
	_, _ = io.ReadFull(file, start)
	return knowledge.Digest(string(start))
}()

// Clone is the folder for all that is cached about one clone, by any build.
type Clone struct {
	// Root has a folder for each clone, and Location is where this one is on disk.
	Root, Location string
}

// Dir is the folder's location.
func (c Clone) Dir() string { return filepath.Join(c.Root, knowledge.Digest(c.Location)) }

// Open returns one of the clone's caches. Nothing is created until something is saved.
func (c Clone) Open(name string) *Cache {
	opened := InMemory(resultsInMemory)
	opened.dir = filepath.Join(c.Dir(), build, name)
	return opened
}

// Erase removes every saved result, and so any text that is in one.
func (c Clone) Erase() error {
	err := os.RemoveAll(c.Dir())
	if errors.Is(err, fs.ErrExist) {
		return nil // the folder is not empty, since another process has just saved a new result
	}
	return err
}

// Sweep removes what earlier builds left in the folder, and the folders of clones that have been deleted.
func (c Clone) Sweep() {
	builds, _ := os.ReadDir(c.Dir()) // no folder, nothing to remove
	for _, other := range builds {
		if other.Name() != build && time.Since(savedAt(other)) > otherBuildsKeptFor {
			_ = os.RemoveAll(filepath.Join(c.Dir(), other.Name()))
		}
	}
	_ = os.MkdirAll(c.Dir(), 0o700)
	_ = os.WriteFile(filepath.Join(c.Dir(), cloneNote), []byte(c.Location), 0o600)
	folders, _ := os.ReadDir(c.Root)
	for _, folder := range folders {
		clone := readString(filepath.Join(c.Root, folder.Name(), cloneNote))
		if _, err := os.Stat(clone); clone != "" && errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(filepath.Join(c.Root, folder.Name()))
		}
	}
}

// Trim keeps the newest few saved results whose names have a prefix.
func (c *Cache) Trim(prefix string, keep int) {
	files, _ := os.ReadDir(c.dir) // no folder, no results
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return !strings.HasPrefix(file.Name(), prefix) })
	slices.SortFunc(files, func(a, b os.DirEntry) int { return savedAt(b).Compare(savedAt(a)) })
	for _, file := range files[min(keep, len(files)):] {
		_ = os.Remove(filepath.Join(c.dir, file.Name()))
	}
}

func savedAt(file os.DirEntry) time.Time {
	if info, err := file.Info(); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
