package connect

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Launch is how a client is to start Freshet.
type Launch struct {
	Program string
	// DataDir is set when the data folder is not the one that a client's bare environment would lead to.
	DataDir string
}

// Portable is the launch for settings that teammates share: whatever freshet is on their PATH.
var Portable = Launch{Program: "freshet"}

// Program is the running program, and the copy of it that settings can safely name. The
// extension's own lives in a folder that each update replaces, so the copy is in the data folder.
type Program struct {
	DataDir, Version string
}

func (p Program) copyPath() string {
	name := "freshet"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(p.DataDir, "bin", name)
}

func (p Program) versionFile() string { return filepath.Join(p.DataDir, "bin", "version") }

// StablePath is the running program's place on PATH, which its installer keeps current, or else the copy's.
func (p Program) StablePath() string {
	if onPath, err := exec.LookPath("freshet"); err == nil && filepath.IsAbs(onPath) && isRunning(onPath) && !isInPlugin(onPath) {
		return onPath
	}
	return p.copyPath()
}

// isInPlugin tells a program that is on PATH only in an assistant's shell, and that the plugin's next update may move.
func isInPlugin(program string) bool {
	return slices.ContainsFunc(All(), func(c Client) bool {
		manifest := filepath.Join(filepath.Dir(program), "..", c.Plugin.ManifestFile)
		return c.Plugin.ManifestFile != "" && checkout.FileStamp(manifest) != checkout.NoFile
	})
}

func isRunning(file string) bool {
	self, _ := os.Executable() // unknown, it is the same as nothing
	running, err := os.Stat(self)
	other, otherErr := os.Stat(file)
	return err == nil && otherErr == nil && os.SameFile(running, other)
}

// Install makes StablePath runnable. It never replaces a newer release's copy.
func (p Program) Install() error {
	if p.StablePath() != p.copyPath() || isRunning(p.copyPath()) || p.compareWithCopy() < 0 {
		return nil
	}
	if err := p.copySelf(); err != nil {
		return knowledge.Errorf(knowledge.PermissionDenied,
			"Cannot copy freshet to %s (%v). Check that folder, or put freshet on your PATH.", p.copyPath(), err)
	}
	return nil
}

func (p Program) copySelf() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	data, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(p.DataDir, 0o700); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		// A running program can be renamed there, but not replaced. The one before it may be running too, so each has its own name.
		_ = os.Rename(p.copyPath(), p.copyPath()+retiredSuffix+knowledge.NewID())
	}
	if err := textfile.WriteOwn(p.copyPath(), data, 0o755); err != nil {
		return err
	}
	p.removeRetired()
	return textfile.WriteOwn(p.versionFile(), []byte(p.Version), textfile.Shared)
}

const retiredSuffix = ".old"

// removeRetired removes the earlier copies. One that is still running stays until the next update.
func (p Program) removeRetired() {
	folder := filepath.Dir(p.copyPath())
	files, _ := os.ReadDir(folder) // a leftover costs only space
	for _, file := range files {
		if location := filepath.Join(folder, file.Name()); strings.HasPrefix(location, p.copyPath()+retiredSuffix) {
			_ = os.Remove(location)
		}
	}
}

// UpdateCopy brings an existing copy up to this release, so that assistants follow an update of the extension or a plugin.
func (p Program) UpdateCopy() error {
	if checkout.FileStamp(p.copyPath()) == checkout.NoFile || p.compareWithCopy() <= 0 {
		return nil
	}
	return p.Install()
}

func (p Program) compareWithCopy() int {
	copied, err := os.ReadFile(p.versionFile())
	if err != nil || checkout.FileStamp(p.copyPath()) == checkout.NoFile {
		return 1
	}
	return semver.Compare("v"+p.Version, "v"+string(copied))
}
