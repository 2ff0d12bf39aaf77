package evidence

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/ecosystem"
)

// ManifestsWith lists the manifests that name a package at HEAD, apart from those of samples.
func (v *View) ManifestsWith(name string) []knowledge.Path { return v.holders()[name] }

// WasAPackage reports whether a manifest names a package at HEAD, or once stopped naming it. It reads none of the checkout's files.
func (v *View) WasAPackage(name string) bool {
	return v.holders()[name] != nil || v.lastDrops()[name] != nil
}

// PackagesEndingIn lists the names with some ending that WasAPackage accepts, in order.
func (v *View) PackagesEndingIn(ending string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(v.holders())), maps.Keys(v.lastDrops()))
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ending) })
	slices.Sort(names)
	return slices.Compact(names)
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
		manifest := v.ManifestIfValid(ManifestAt(file))
		// A manifest that is broken for the moment has lost nothing.
		isBroken := manifest == nil && v.Exists(file) && slices.Contains(v.ManifestsWith(name), file)
		return isBroken || manifest.HasPackage(name)
	}
	holders, last := v.ManifestsWith(name), v.lastDrops()[name]
	isManifestWithIt := func(file knowledge.Path) bool { return ecosystem.NamesPackages(string(file)) && namesIt(file) }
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
	return slices.ContainsFunc(v.Manifests(ecosystem.FilesWith(ecosystem.Packages)...), func(file ManifestFile) bool {
		return v.ManifestIfValid(file).HasPackage(dropped.Name)
	})
}

// HasKin reports whether a package at HEAD has a word as a part of its name, as @acme/redis has redis.
func (v *View) HasKin(word string) bool {
	for name := range v.holders() {
		isSeparator := func(r rune) bool { return strings.ContainsRune("@/-_.", r) }
		isOther := name != word && name != ecosystem.ScopedName(word)
		if isOther && strings.Contains(name, word) && slices.Contains(strings.FieldsFunc(name, isSeparator), word) {
			return true
		}
	}
	return false
}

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
