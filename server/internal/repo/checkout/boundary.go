package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// Follow resolves the links in a path, and decides whether Freshet may read or write what is there. It reports
// false if the path leads out of the checkout, or among git's own files, which hold passwords and can start programs.
func (c Checkout) Follow(path knowledge.Path) (knowledge.Path, bool) {
	target, inside := within(c.Root, textfile.RealPath(c.File(path)))
	if !inside || slices.ContainsFunc(target.Lineage(), c.belongsToGit) {
		return "", false
	}
	return target, true
}

// belongsToGit reports whether a real path is named as git's, or is a folder that git would take for a repository's data.
func (c Checkout) belongsToGit(path knowledge.Path) bool {
	if path == knowledge.Root {
		return false
	}
	has := func(name string) bool { return exists(filepath.Join(c.File(path), name)) }
	return strings.EqualFold(path.Base(), ".git") || (has("HEAD") && (has("commondir") || (has("objects") && has("refs"))))
}

const offLimits = "It leads outside the repository, or among git's own files."

// ErrOffLimits refuses to read a path that Follow does not allow. The caller names the file.
var ErrOffLimits = knowledge.Errorf(knowledge.InvalidArgs, "%s Freshet reads nothing there.", offLimits)

// Read is textfile.Read for one of the checkout's files, if it may be read.
func (c Checkout) Read(path knowledge.Path) (textfile.Text, error) {
	target, isAllowed := c.Follow(path)
	if !isAllowed {
		return textfile.Text{}, ErrOffLimits
	}
	return textfile.Read(c.File(target))
}

// Stat describes what is at a path, if that may be read.
func (c Checkout) Stat(path knowledge.Path) (os.FileInfo, error) {
	target, isAllowed := c.Follow(path)
	if !isAllowed {
		return nil, ErrOffLimits
	}
	return os.Stat(c.File(target))
}

// ForWriting returns one of the checkout's files, if it may be written.
func (c Checkout) ForWriting(path knowledge.Path) (textfile.File, error) {
	if _, isAllowed := c.Follow(path); !isAllowed {
		return textfile.File{}, knowledge.Errorf(knowledge.InvalidArgs, "%s was not written. %s Name another file.", path.Rel(), offLimits)
	}
	file := textfile.File{Location: c.File(path), Name: path.Rel(), NewMode: textfile.Shared, HasLimit: true}
	return file, file.CheckWritable()
}
