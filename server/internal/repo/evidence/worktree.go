package evidence

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Past this many untracked files, a folder is build output that nobody has ignored, not a move.
const maxUntracked = 2000

// Exists reports whether the checkout has a path: on disk, or left off it by a sparse checkout.
func (v *View) Exists(path knowledge.Path) bool {
	return (v.isOnDisk(path) && !v.isLeftover(path)) || v.sparse()[path]
}

// isLeftover reports whether a folder that a commit removed is still on disk only because it is empty, or has ignored files.
func (v *View) isLeftover(folder knowledge.Path) bool {
	if !v.checkout.HasGit() || v.GitFailed {
		return false
	}
	known, _ := v.Lookup(folder)
	if !known.IsDir || known.InHead || v.isBehindLink(folder) || v.isInSubmodule(folder) || v.IsIgnored(folder, true) {
		return false
	}
	return !v.isOnDisk(folder.Join(".git")) && !slices.ContainsFunc(v.files(), folder.Covers)
}

func (v *View) isOnDisk(path knowledge.Path) bool {
	// What is behind a link or in a submodule is in no index.
	if v.stage != nil && (v.stage.has[path] || !v.isBeyondIndex(path)) {
		return v.stage.has[path]
	}
	isThere, known := v.onDisk[path]
	if !known {
		isThere = v.checkout.Has(path)
		v.onDisk[path] = isThere
	}
	return isThere
}

// readSparse lists the files that a sparse checkout leaves out, and their folders.
func (v *View) readSparse() map[knowledge.Path]bool {
	if !v.checkout.HasGit() || v.stamp(filepath.Join(v.checkout.GitDir, "info", "sparse-checkout")) == checkout.NoFile {
		return nil
	}
	v.stamp(filepath.Join(v.checkout.GitDir, "index"))
	hidden := map[knowledge.Path]bool{}
	listing, _ := v.git("ls-files", "-t", "-z")
	for entry := range strings.SplitSeq(listing, "\x00") {
		file, isHidden := strings.CutPrefix(entry, "S ")
		for path := knowledge.FromRoot(file); isHidden && !hidden[path]; path = path.Dir() {
			hidden[path] = true
		}
	}
	return hidden
}

// NoteLeftOut adds a gap for the instruction files that a sparse checkout leaves off the disk.
func (v *View) NoteLeftOut(isInstructionFile func(knowledge.Path) bool) {
	files := maps.Clone(v.sparse())
	for path := range v.sparse() {
		delete(files, path.Dir())
	}
	maps.DeleteFunc(files, func(file knowledge.Path, _ bool) bool { return !isInstructionFile(file) || v.isOnDisk(file) })
	if len(files) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(files))).Rel()
	leftOut := "1 instruction file, " + first
	if len(files) > 1 {
		leftOut = fmt.Sprintf("%d instruction files, such as %s", len(files), first)
	}
	v.AddGap("This sparse checkout leaves out " + leftOut + ". Widen it with `git sparse-checkout add`.")
}

// workingChanges is how the files on disk differ from HEAD.
type workingChanges struct {
	removed commitChanges
	// added is the files that HEAD lacks, staged or not.
	added  []knowledge.Path
	edited []knowledge.Path
}

// add takes a file with the letters that git gives its state.
func (c *workingChanges) add(state string, file knowledge.Path) {
	switch {
	case strings.Contains(state, "D"):
		c.removed[file] = ""
	case state == "??" || strings.Contains(state, "A"):
		c.added = append(c.added, file)
	default:
		c.edited = append(c.edited, file)
	}
}

func (v *View) readStatus() workingChanges {
	changes := workingChanges{removed: commitChanges{}}
	if !v.checkout.HasGit() {
		return changes
	}
	v.hasSurveyed = true
	if v.stage != nil {
		return v.readStagedStatus()
	}
	listing, _ := v.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
	for entry := range strings.SplitSeq(listing, "\x00") {
		if len(entry) < 4 || strings.HasSuffix(entry, "/") {
			continue
		}
		changes.add(entry[:2], knowledge.FromRoot(entry[3:]))
	}
	return changes
}

// HasFile reports whether a file that git does not ignore passes a test. Unlike history, this knows of new files.
func (v *View) HasFile(test func(file knowledge.Path) bool) bool {
	return slices.ContainsFunc(v.files(), func(file knowledge.Path) bool { return test(file) && v.Exists(file) })
}

func (v *View) files() []knowledge.Path {
	v.hasSurveyed = true
	if v.Listed == nil {
		listed, err := v.checkout.Files(v.ctx)
		if err != nil {
			v.failed(err)
			return nil
		}
		v.Listed = listed
	}
	return v.Listed
}

// readMoves is the uncommitted removals, with the new path of each file that was moved.
func (v *View) readMoves() commitChanges {
	status := v.status()
	if len(status.added) == 0 {
		return status.removed
	}
	if v.stage != nil {
		return parseDiff(v.stagedChanges("--diff-filter=DR", "-M50%", "-l0")).removed
	}
	renamed, err := v.pairWithNewFiles(status.added)
	if err != nil {
		v.failed(err)
	}
	moves := maps.Clone(status.removed)
	maps.Copy(moves, renamed)
	return moves
}

// pairWithNewFiles has git pair the files that are missing with those that are new, edits and all.
// It notes the new ones in a copy of the index, so the repository itself is not written to.
func (v *View) pairWithNewFiles(added []knowledge.Path) (commitChanges, error) {
	scratch, err := os.MkdirTemp("", "freshet-index-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	index, err := os.ReadFile(filepath.Join(v.checkout.GitDir, "index"))
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(scratch, "index"), index, 0o600); err != nil {
		return nil, err
	}
	if len(added) <= maxUntracked {
		names := "." + strings.Join(knowledge.Names(added...), "\x00.")
		_, err := v.gitInScratch(scratch, names, "add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
		if err != nil {
			return nil, err
		}
	}
	listing, err := v.gitInScratch(scratch, "",
		"diff", "-z", "--name-status", "--diff-filter=R", "-M50%", "-l0", "--ignore-submodules", "HEAD", "--")
	return parseDiff(listing).removed, err
}

// gitInScratch runs git with its index, new objects and hooks in a scratch folder.
func (v *View) gitInScratch(scratch, input string, args ...string) (string, error) {
	// Without the sparse patterns, a file can be added anywhere.
	settings := []string{
		"--literal-pathspecs", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + scratch,
	}
	command := v.checkout.GitCommand(v.ctx, append(settings, args...)...)
	command.Env = append(command.Env,
		"GIT_INDEX_FILE="+filepath.Join(scratch, "index"),
		"GIT_OBJECT_DIRECTORY="+scratch,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(filepath.Join(v.checkout.CommonDir, "objects")))
	command.Stdin = strings.NewReader(input)
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}
