package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Change is what has been done since some commit: the commits since, and the work that is not committed yet.
type Change struct {
	// Base is the commit that it starts from.
	Base    string
	Commits map[string]bool
	// Edited, if set, has the only files that count as changed, each with its text from before, which may never have been committed.
	Edited map[knowledge.Path]string
}

// Since returns the change from the point at which HEAD left a revision.
func (v *View) Since(revision string) (Change, error) {
	if _, err := v.checkout.Head(v.ctx); err != nil {
		return Change{}, fmt.Errorf("Nothing was checked, because git failed: %w", err)
	}
	out, err := v.checkout.Git(v.ctx, "merge-base", "--end-of-options", revision, v.Head())
	if err != nil {
		return Change{}, knowledge.Errorf(knowledge.InvalidArgs,
			"%s is not a revision that shares history with HEAD. Check its name, and in CI fetch the whole history.",
			knowledge.Quote(revision))
	}
	base := strings.TrimSpace(out)
	listed, err := v.checkout.Git(v.ctx, "rev-list", v.Head(), "^"+base, "--")
	return Change{Base: base, Commits: knowledge.SetOf(listed)}, err
}

// SubmoduleAt returns the commit that a revision, or with none the index, has a submodule at. It is "" if that has no such submodule.
func (v *View) SubmoduleAt(revision string, root knowledge.Path) string {
	var commit string
	var err error
	if outer, at, isNested := v.checkout.InnerAt(root.Dir()); !isNested {
		commit, err = v.gitAsItIs("", "rev-parse", "--verify", "--quiet", revision+":./"+root.Rel())
	} else if revision = v.SubmoduleAt(revision, at); revision != "" {
		commit, err = outer.Git(v.ctx, "rev-parse", "--verify", "--quiet", revision+":./"+root.Below(at))
	}
	if err != nil && checkout.ExitCode(err) != 1 { // 1 means that the path is not there
		v.failed(err)
	}
	return strings.TrimSpace(commit)
}

// ChangedFile is a file that a change added, edited, moved or removed. Old is where it was before, or "" if it is new.
type ChangedFile struct {
	Path, Old knowledge.Path
	IsRemoved bool
	// Before and After are set by WithTexts. What is not text is empty.
	Before, After string
	// IsTooLarge is set by WithTexts if the file is now too large to read.
	IsTooLarge bool
}

// FilesOf lists the files that a change has left different from its base, with those that git does not track yet.
func (v *View) FilesOf(change Change) (files []ChangedFile) {
	args := []string{"diff", "-z", "--name-status", "--diff-filter=ADMRT", "-M", "--ignore-submodules"}
	if v.stage != nil {
		args = append(args, "--cached")
	}
	listing, _ := v.git(append(args, change.Base, "--")...)
	listed := map[knowledge.Path]bool{}
	for fields := strings.Split(listing, "\x00"); len(fields) > 2; fields = fields[2:] {
		file := ChangedFile{Path: knowledge.FromRoot(fields[1]), Old: knowledge.FromRoot(fields[1])}
		switch fields[0][0] {
		case 'A':
			file.Old = ""
		case 'D':
			file.IsRemoved = true
		case 'R':
			file.Path = knowledge.FromRoot(fields[2])
			fields = fields[1:]
		}
		files = append(files, file)
		listed[file.Path] = true
	}
	var movedFrom map[knowledge.Path]knowledge.Path
	for _, added := range v.status().added {
		if listed[added] || len(v.status().added) > maxUntracked {
			continue
		}
		if movedFrom == nil {
			movedFrom = v.moves().origins()
		}
		files = append(files, ChangedFile{Path: added, Old: movedFrom[added]})
	}
	return slices.DeleteFunc(files, func(file ChangedFile) bool {
		_, isEdited := change.Edited[file.Path]
		return change.Edited != nil && !isEdited
	})
}

// WithTexts reads what some of a change's files said before it, and say now.
func (v *View) WithTexts(change Change, files []ChangedFile) []ChangedFile {
	var committed []*ChangedFile
	var names []string
	for i, file := range files {
		before, isKnown := change.Edited[file.Old]
		if !isKnown {
			before, isKnown = change.Edited[file.Path]
		}
		files[i].Before = before
		if !isKnown && file.Old != "" && !strings.Contains(string(file.Old), "\n") {
			committed = append(committed, &files[i])
			names = append(names, change.Base+":"+file.Old.Rel())
		}
		files[i].After, files[i].IsTooLarge = v.currentText(file.Path)
	}
	// If git stops half way, expectAbsent finds out about the rest.
	objects, _ := checkout.ReadObjects(v.gitOnBlobs, names, math.MaxInt)
	for i, object := range objects {
		decoded, _ := textfile.Decode([]byte(object.Content)) // what is not text says nothing
		committed[i].Before = decoded.Content
		if !object.Exists {
			v.expectAbsent(change.Base, committed[i].Old)
		}
	}
	return files
}

func (v *View) currentText(file knowledge.Path) (text string, isTooLarge bool) {
	if staged, differs := v.stagedObject(file); differs {
		decoded, _ := textfile.Decode([]byte(staged.Content)) // what is not text says nothing
		return decoded.Content, staged.IsTooLarge
	}
	if _, inside := v.checkout.Follow(file); !inside {
		return "", false
	}
	read, err := textfile.Read(v.checkout.File(file))
	return read.Content, knowledge.CodeOf(err) == knowledge.TooLarge
}
