package checkout

import (
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

func (c Checkout) nameFile() string {
	if c.HasGit() {
		return filepath.Join(c.GitDir, "freshet-name")
	}
	return filepath.Join(c.Root, ".freshet", "name")
}

// LastingName is what the data folder calls this worktree. It comes from the worktree's location, until KeepName has fixed it.
func (c Checkout) LastingName() string {
	kept, _ := os.ReadFile(c.nameFile()) // none has been kept yet
	if name := strings.TrimSpace(string(kept)); knowledge.IsID(name) {
		return name
	}
	return knowledge.Digest(c.Root)
}

// KeepName makes the worktree's name outlast a move of its folder, if there is a folder of git's or Freshet's to keep it in.
func (c Checkout) KeepName() {
	if file := c.nameFile(); !exists(file) && isDir(filepath.Dir(file)) {
		_ = textfile.WriteOwn(file, []byte(c.LastingName()+"\n"), textfile.Shared) // it stays that of the location
	}
}
