package evidence

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// packageIndex answers by a package's name, as of HEAD.
type packageIndex struct {
	holders  map[string][]knowledge.Path
	lastDrop map[string]*drop
}

func (v *View) loadPackages() packageIndex {
	past := v.readPackagePast()
	index := packageIndex{holders: map[string][]knowledge.Path{}, lastDrop: map[string]*drop{}}
	for _, file := range slices.Sorted(maps.Keys(past.Held)) {
		for _, name := range past.Held[file] {
			index.holders[name] = append(index.holders[name], file)
		}
	}
	for i, d := range past.Drops {
		for _, name := range d.Names {
			if last := index.lastDrop[name]; last == nil || d.At > last.At {
				index.lastDrop[name] = &past.Drops[i]
			}
		}
	}
	return index
}

// ManifestsWith lists the manifests that name a package at HEAD, apart from those of samples.
func (v *View) ManifestsWith(name string) []knowledge.Path { return v.packages().holders[name] }

// WasAPackage reports whether a manifest has ever named a package. It reads none of the checkout's files.
func (v *View) WasAPackage(name string) bool {
	index := v.packages()
	return index.holders[name] != nil || index.lastDrop[name] != nil
}

// Dropped is a package that no manifest names any more.
type Dropped struct {
	Name string
	// File is the last manifest that named it, and Commit what took it out, or "" if that is not committed yet.
	File   knowledge.Path
	Commit string
}

// DroppedPackage reports whether the manifests once named a package, and none does now.
func (v *View) DroppedPackage(name string) (Dropped, bool) {
	namesIt := func(file knowledge.Path) bool {
		manifest := v.ManifestIfValid(file)
		// A manifest that is broken for the moment has lost nothing.
		isBroken := manifest == nil && v.Exists(file) && slices.Contains(v.ManifestsWith(name), file)
		return isBroken || manifest.hasPackage(name)
	}
	holders, last := v.ManifestsWith(name), v.packages().lastDrop[name]
	isManifestWithIt := func(file knowledge.Path) bool { return slices.Contains(dependencyFiles, file.Base()) && namesIt(file) }
	switch {
	case slices.ContainsFunc(holders, namesIt):
		return Dropped{}, false
	case len(holders) > 0:
		// The manifests are being edited, so it may have moved to one that history does not know.
		return Dropped{Name: name, File: holders[0]}, !v.HasFile(isManifestWithIt)
	case last == nil:
		return Dropped{}, false
	}
	return Dropped{Name: name, File: last.File, Commit: last.Commit}, !namesIt(last.File)
}

// IsBack reports whether a manifest that HEAD has, even a sample's, names a dropped package after all.
func (v *View) IsBack(dropped Dropped) bool {
	return slices.ContainsFunc(v.Manifests(dependencyFiles...), func(file knowledge.Path) bool {
		return v.ManifestIfValid(file).hasPackage(dropped.Name)
	})
}

func (m *Manifest) hasPackage(name string) bool {
	if m == nil {
		return false
	}
	if _, ok := m.Versions[name]; ok || m.Name == name {
		return true
	}
	return slices.Contains(m.packageNames(), name)
}

// HasKin reports whether a package at HEAD has a word as a part of its name, as @acme/redis has redis.
func (v *View) HasKin(word string) bool {
	for name := range v.packages().holders {
		isSeparator := func(r rune) bool { return strings.ContainsRune("@/-_.", r) }
		isOther := name != word && name != scopedName(word)
		if isOther && strings.Contains(name, word) && slices.Contains(strings.FieldsFunc(name, isSeparator), word) {
			return true
		}
	}
	return false
}

// scopedName is how a project is often published when its plain name is taken.
func scopedName(project string) string { return "@" + project + "js/" + project }

// recordsAndProse say nothing about whether a package is in use.
var recordsAndProse = []string{
	"*.md", "*.mdc", "*.mdx", "*.rst", "*rules", "*.lock", "*-lock.*", "*.sum", "*.snap", "*.svg", "*.jsonl", "*CHANGELOG*", "*ignore",
}

// FilesStillNaming counts the files of code and settings that had a package's name, in any case, just after it was dropped.
// The count is of that commit and not of HEAD, so it is made once.
func (v *View) FilesStillNaming(dropped Dropped) int {
	count := func() string {
		where, run := dropped.Commit, v.gitOnBlobs
		if where == "" {
			where, run = "--untracked", v.gitAsItIs
		}
		if dropped.Commit == "" && v.stage != nil {
			where = "--cached"
		}
		args := []string{"grep", "-z", "-I", "-l", "-i", "-w", "-F", "-e", dropped.Name, where, "--"}
		for _, pattern := range recordsAndProse {
			args = append(args, ":!"+pattern)
		}
		out, err := run("", args...)
		if err != nil && checkout.ExitCode(err) != 1 {
			v.failed(err)
		}
		return strconv.Itoa(strings.Count(out, "\x00"))
	}
	var answer string
	if dropped.Commit == "" {
		v.hasSurveyed = true
		answer = count()
	} else {
		answer = v.remember(count, "files naming", dropped.Name, dropped.Commit)
	}
	files, _ := strconv.Atoi(answer) // there is no answer only after a failure
	return files
}
