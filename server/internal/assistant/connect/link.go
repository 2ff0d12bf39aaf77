package connect

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"freshet/server/internal/knowledge"
)

// Linked says where the command now is. If OnPath is false, the person still has to add Folder to their PATH.
type Linked struct {
	Folder string `json:"folder"`
	OnPath bool   `json:"on_path"`
}

// Link makes the program a command: a link, in the user's own folder for programs, to the copy that follows updates.
func (p Program) Link(home string) (Linked, error) {
	if stable := p.StablePath(); stable != p.copyPath() {
		return Linked{Folder: filepath.Dir(stable), OnPath: true}, nil
	}
	isOnPath := func(folder string) bool { return slices.Contains(filepath.SplitList(os.Getenv("PATH")), folder) }
	folder := filepath.Dir(p.copyPath())
	// A link takes a privilege on Windows, so there the copy's own folder is the one to add.
	if err := p.Install(); err != nil || runtime.GOOS == "windows" {
		return Linked{Folder: folder, OnPath: isOnPath(folder)}, err
	}
	folder = filepath.Join(home, ".local", "bin")
	if !isOnPath(folder) && isOnPath(filepath.Join(home, "bin")) {
		folder = filepath.Join(home, "bin")
	}
	link := filepath.Join(folder, "freshet")
	err := os.MkdirAll(folder, 0o755)
	if target, _ := os.Readlink(link); err == nil && target != p.copyPath() {
		err = os.Symlink(p.copyPath(), link)
	}
	if os.IsExist(err) {
		err = knowledge.Errorf(knowledge.Conflict, "%s is there already, and was left alone. Remove it and try again.", link)
	} else if err != nil {
		err = knowledge.Errorf(knowledge.PermissionDenied,
			"Cannot make the link (%v). Add %s to your PATH instead.", err, filepath.Dir(p.copyPath()))
	}
	return Linked{Folder: folder, OnPath: isOnPath(folder)}, err
}
