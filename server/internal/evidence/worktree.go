package evidence

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
)

// Past this many untracked files, a folder is build output that nobody has ignored, not a move.
const maxUntracked = 2000

// workingChanges is how the files on disk differ from HEAD, as far as paths go.
type workingChanges struct {
	commitChanges
	// added is the files that HEAD lacks, staged or not.
	added  []string
	paired *bool
}

func (v *View) readStatus() workingChanges {
	changes := workingChanges{commitChanges: commitChanges{}, paired: new(bool)}
	if !v.checkout.HasGit() {
		return changes
	}
	listing, _ := v.git("", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
	for entry := range strings.SplitSeq(listing, "\x00") {
		if len(entry) < 4 || strings.HasSuffix(entry, "/") {
			continue
		}
		switch state, file := entry[:2], "/"+entry[3:]; {
		case strings.Contains(state, "D"):
			changes.commitChanges[file] = ""
		case state == "??" || strings.Contains(state, "A"):
			changes.added = append(changes.added, file)
		}
	}
	return changes
}

// HasFile reports whether a file on disk that git does not ignore passes a test. Unlike history, this knows of new files.
func (v *View) HasFile(test func(file string) bool) bool {
	if v.Listed == nil {
		var err error
		if v.Listed, err = v.checkout.Files(v.ctx); err != nil {
			v.failed(err)
		}
	}
	return slices.ContainsFunc(v.Listed, func(file string) bool { return test("/"+file) && v.Exists("/"+file) })
}

// uncommittedChanges has git pair the files that are missing with those that are new, edits and all.
// It notes the new ones in a copy of the index, so the repository itself is not written to.
func (v *View) uncommittedChanges() commitChanges {
	status := v.status()
	if *status.paired || len(status.added) == 0 {
		return status.commitChanges
	}
	*status.paired = true
	scratch, err := os.MkdirTemp("", "freshet-index-")
	if err != nil {
		v.gap("Uncommitted moves were taken for deletions: " + err.Error())
		return status.commitChanges
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	inScratch := func(input string, args ...string) string {
		command := v.checkout.GitCommand(v.ctx, append([]string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + scratch}, args...)...)
		command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"), "GIT_OBJECT_DIRECTORY="+scratch,
			"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(filepath.Join(v.checkout.CommonDir, "objects")))
		command.Stdin = strings.NewReader(input)
		out, err := command.Output()
		if err != nil {
			v.gap("Uncommitted moves may have been taken for deletions, because git failed: " + err.Error())
		}
		return string(out)
	}
	if index, err := os.ReadFile(filepath.Join(v.checkout.GitDir, "index")); err == nil {
		_ = os.WriteFile(filepath.Join(scratch, "index"), index, 0o600) // without it git reports a failure below
	}
	if len(status.added) <= maxUntracked {
		inScratch("."+strings.Join(status.added, "\x00."), "--literal-pathspecs", "add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	for from, to := range parseChanges(inScratch("", "diff", "-z", "--name-status", "--diff-filter=R", "-M50%", "--ignore-submodules", "HEAD", "--")) {
		status.commitChanges[from] = to
	}
	return status.commitChanges
}

// IsIgnored reports whether git would ignore a path, whether or not it exists.
func (v *View) IsIgnored(file string, isDir bool) bool {
	question := []string{"ignored", file, checkout.FileStamp(filepath.Join(v.checkout.CommonDir, "info", "exclude"))}
	for _, folder := range knowledge.Path(path.Dir(file)).Lineage() {
		question = append(question, checkout.FileStamp(v.checkout.File(path.Join(string(folder), ".gitignore"))))
	}
	return v.rememberIf(func() bool {
		// A folder also counts when all that is in it is ignored, as with dist/*.
		asked := "." + file
		if isDir {
			asked += "/any-file"
		}
		// git refuses to look behind a symbolic link, which is no failure of ours.
		_, err := v.checkout.GitWithInput(v.ctx, asked+"\x00", "-c", "core.excludesFile=", "check-ignore", "--no-index", "--stdin", "-z")
		return err == nil
	}, question...)
}
