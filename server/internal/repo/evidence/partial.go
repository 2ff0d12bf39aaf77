package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// isPartialClone looks for the mark that git leaves on what it fetched with a filter.
func (v *View) isPartialClone() bool {
	packs, _ := os.ReadDir(filepath.Join(v.checkout.CommonDir, "objects", "pack")) // then the failure is told as git told it
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

// mayLackCode tells a clone that was made without past versions from one that lacks only large files, which are no code.
// Its filter is not recorded once it has been cloned again, so this goes by how many files have an earlier version here.
func (v *View) mayLackCode() bool {
	const leastAsked, mostAsked, askedForEachMissing = 10, 200, 10
	if !v.partial() {
		return false
	}
	var earlier []version
	isAsked := map[knowledge.Path]bool{}
	for _, e := range v.edits().all {
		if e.before != "" && e.before != e.after && !isAsked[e.file] && len(earlier) < mostAsked {
			earlier, isAsked[e.file] = append(earlier, version{e.file, e.before}), true
		}
	}
	sizes, err := v.gitOnBlobs(idsOf(earlier), "cat-file", "--batch-check", "--buffer")
	return err != nil || len(earlier) < leastAsked || strings.Count(sizes, " missing\n")*askedForEachMissing > len(earlier)
}

// commandOnBlobs prepares a command that reads the contents of past files. It must name commits by their ids, or as HEAD.
//
// Before git gives up on a blob that a partial clone lacks, it may parse every object in the clone to learn whether the blob was
// promised, which takes seconds each time. So there it runs in a scratch repository that has the same objects and no remote.
func (v *View) commandOnBlobs(args ...string) (_ *exec.Cmd, cleanUp func(), _ error) {
	if !v.partial() {
		return v.command(args...), func() {}, nil
	}
	scratch, err := os.MkdirTemp("", "freshet-git-")
	if err != nil {
		return nil, nil, err
	}
	cleanUp = func() { _ = os.RemoveAll(scratch) }
	if err := writeRepository(scratch, v.head().Commit); err != nil {
		cleanUp()
		return nil, nil, err
	}
	command := v.checkout.GitCommand(v.ctx, args...)
	command.Env = append(command.Env,
		"GIT_DIR="+scratch,
		"GIT_WORK_TREE="+v.checkout.Root,
		"GIT_OBJECT_DIRECTORY="+filepath.Join(v.checkout.CommonDir, "objects"),
		"GIT_SHALLOW_FILE="+filepath.Join(v.checkout.CommonDir, "shallow"))
	return command, cleanUp, nil
}

// command prepares one in the checkout's own repository.
func (v *View) command(args ...string) *exec.Cmd {
	command := v.checkout.GitCommand(v.ctx, args...)
	if v.stage != nil {
		command.Env = append(command.Env, v.stage.variables...)
	}
	return command
}

func (v *View) gitOnBlobs(input string, args ...string) (string, error) {
	command, cleanUp, err := v.commandOnBlobs(args...)
	if err != nil {
		return "", err
	}
	defer cleanUp()
	return v.run(command, input, args)
}

func (v *View) gitAsItIs(input string, args ...string) (string, error) {
	return v.run(v.command(args...), input, args)
}

func (v *View) run(command *exec.Cmd, input string, args []string) (string, error) {
	var stdout, stderr strings.Builder
	command.Stdin = strings.NewReader(input)
	command.Stdout = &stdout
	command.Stderr = &stderr
	err := command.Run()
	if err != nil {
		name := args[slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })]
		err = fmt.Errorf("git %s: %w: %s", name, cmp.Or(v.ctx.Err(), err), strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), err
}

// writeRepository makes a folder the least that git takes for a repository.
func writeRepository(folder, head string) error {
	const sha256Digits = 64
	config := ""
	if len(head) == sha256Digits {
		config = "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
	}
	return errors.Join(
		os.Mkdir(filepath.Join(folder, "refs"), 0o700),
		os.WriteFile(filepath.Join(folder, "HEAD"), []byte(head+"\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "config"), []byte(config), 0o600))
}
