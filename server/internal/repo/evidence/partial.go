package evidence

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitOnBlobs runs a command that reads the contents of past files. It must name commits by their ids, or as HEAD.
//
// Before git gives up on a blob that a partial clone lacks, it may parse every object in the clone to learn whether the blob was
// promised, which takes seconds each time. So there it runs in a scratch repository that has the same objects and no remote.
func (v *View) gitOnBlobs(input string, args ...string) (string, error) {
	if !v.partial() {
		return v.gitAsItIs(input, args...)
	}
	scratch, err := os.MkdirTemp("", "freshet-git-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := writeRepository(scratch, v.head().Commit); err != nil {
		return "", err
	}
	return v.gitWith(input, args,
		"GIT_DIR="+scratch,
		"GIT_WORK_TREE="+v.checkout.Root,
		"GIT_OBJECT_DIRECTORY="+filepath.Join(v.checkout.CommonDir, "objects"),
		"GIT_SHALLOW_FILE="+filepath.Join(v.checkout.CommonDir, "shallow"))
}

// gitAsItIs runs a command in the checkout's own repository.
func (v *View) gitAsItIs(input string, args ...string) (string, error) {
	if v.stage != nil {
		return v.gitWith(input, args, v.stage.variables...)
	}
	return v.gitWith(input, args)
}

func (v *View) gitWith(input string, args []string, variables ...string) (string, error) {
	command := v.checkout.GitCommand(v.ctx, args...)
	command.Env = append(command.Env, variables...)
	var stdout, stderr bytes.Buffer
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
