package checkout_test

import (
	"os"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestGitsOwnFilesAreNeitherReadNorWritten(t *testing.T) {
	repo, library, outside := NewRepo(t), NewRepo(t), NewFolder(t)
	repo.Git("submodule", "add", library.Dir, "lib")
	repo.Git("worktree", "add", "feature")
	repo.Git("init", "nested")
	repo.Git("init", "--separate-git-dir", repo.Path("data"), "apart")
	repo.Write("docs/.GIT/config", "")
	outside.Write("a.md", "")
	for link, target := range map[string]string{"file.md": ".git/config", "folder": ".git", "new.md": ".git/new", "out": outside.Dir} {
		OK(t, os.Symlink(target, repo.Path(link)))
	}
	c := in(t, repo.Dir)
	for _, path := range []knowledge.Path{
		"/.git/config", "/.git/hooks/new", "/.git/modules/lib/config", "/lib/.git", "/feature/.git", "/nested/.git/config", "/data/config",
		"/docs/.GIT/config", "/file.md", "/folder/config", "/new.md", "/out/a.md",
	} {
		t.Run(path.Rel(), func(t *testing.T) {
			_, err := c.Read(path)
			Refused(t, err, knowledge.InvalidArgs, "git's own files")
			_, err = c.ForWriting(path)
			Refused(t, err, knowledge.InvalidArgs, "git's own files")
		})
	}
	for _, name := range []string{".github/a.md", ".gitignore", "docs/HEAD", "docs/refs/a.md", "lib/a.md", "feature/a.md", "x.git/a.md"} {
		repo.Write(name, "Text")
		Equal(t, Must(c.Read(knowledge.FromRoot(name))).Content, "Text")
		Must(c.ForWriting(knowledge.FromRoot(name)))
	}
}
