package evidence

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// stage is git's index, as far as it differs from the files on disk.
type stage struct {
	// has is the staged files and their folders, and files is the files alone.
	has   map[knowledge.Path]bool
	files []knowledge.Path
	// differs is the files that have changes which are not staged.
	differs map[knowledge.Path]bool
	// variables tell git which index that is.
	variables []string
}

// LookAtIndex makes the view see the checkout as the next commit would have it. Call it before any question.
func (v *View) LookAtIndex() error {
	v.stage = &stage{has: map[knowledge.Path]bool{}, differs: map[knowledge.Path]bool{}, variables: v.indexOfThisCommit()}
	listing, listErr := v.gitAsItIs("", "ls-files", "-z")
	unstaged, diffErr := v.gitAsItIs("", "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules")
	if err := cmp.Or(listErr, diffErr); err != nil {
		return fmt.Errorf("Nothing was checked, because git failed: %w", err)
	}
	v.stage.files = pathsIn(listing)
	for _, file := range v.stage.files {
		for path := file; !v.stage.has[path]; path = path.Dir() {
			v.stage.has[path] = true
		}
	}
	for _, file := range pathsIn(unstaged) {
		v.stage.differs[file] = true
	}
	v.Listed = v.stage.files
	return nil
}

// StandOn makes the view take another commit for HEAD. Call it before any question.
func (v *View) StandOn(commit string) {
	v.head = func() checkout.Head { return checkout.Head{Commit: commit} }
}

// indexOfThisCommit finds the index that `git commit -a` makes for itself, and names to its hooks.
func (v *View) indexOfThisCommit() []string {
	index := os.Getenv("GIT_INDEX_FILE")
	if !filepath.IsAbs(index) || textfile.RealPath(filepath.Dir(index)) != textfile.RealPath(v.checkout.GitDir) {
		return nil
	}
	return []string{"GIT_INDEX_FILE=" + index}
}

func pathsIn(listing string) []knowledge.Path {
	paths := []knowledge.Path{}
	for name := range strings.FieldsFuncSeq(listing, func(c rune) bool { return c == 0 }) {
		paths = append(paths, knowledge.FromRoot(name))
	}
	return paths
}

// StagedText returns a file's text in the index, if the view looks at that and the file on disk is different.
// A file that is not staged at all has no text.
func (v *View) StagedText(file knowledge.Path) (text string, differs bool) {
	staged, differs := v.stagedObject(file)
	if staged.IsTooLarge {
		v.AddGap(file.Rel() + " is over 4 MiB as it is staged, and was not checked.")
	}
	decoded, _ := textfile.Decode([]byte(staged.Content)) // what is not text says nothing
	return decoded.Content, differs
}

func (v *View) stagedObject(file knowledge.Path) (_ checkout.Object, differs bool) {
	if v.stage == nil || (v.stage.has[file] && !v.stage.differs[file]) || v.isBeyondIndex(file) {
		return checkout.Object{}, false
	}
	if !v.stage.has[file] {
		return checkout.Object{}, true
	}
	objects, err := checkout.ReadObjects(v.gitAsItIs, []string{":0:" + file.Rel()}, textfile.MaxFileBytes)
	if err != nil || !objects[0].Exists {
		v.failed(cmp.Or(err, fmt.Errorf("it cannot read %s as it is staged", file.Rel())))
	}
	return objects[0], true
}

// stagedChanges lists what the index has that HEAD does not, with --name-status.
func (v *View) stagedChanges(options ...string) string {
	if head := v.Head(); head != "" {
		options = append(options, head, "--")
	}
	listing, _ := v.git(slices.Concat([]string{"diff", "--cached", "-z", "--name-status", "--ignore-submodules"}, options)...)
	return listing
}

func (v *View) readStagedStatus() workingChanges {
	changes := workingChanges{removed: commitChanges{}}
	for fields := strings.Split(v.stagedChanges("--no-renames"), "\x00"); len(fields) > 2; fields = fields[2:] {
		changes.add(fields[0], knowledge.FromRoot(fields[1]))
	}
	return changes
}

// isBeyondIndex reports whether a path goes on below something that the index has as one item.
func (v *View) isBeyondIndex(path knowledge.Path) bool {
	return slices.ContainsFunc(path.Dir().Lineage(), func(folder knowledge.Path) bool {
		_, isItem := slices.BinarySearch(v.stage.files, folder)
		return isItem
	})
}
