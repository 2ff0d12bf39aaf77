package ecosystem

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/cespare/xxhash/v2"
)

// Manifest is what a build or runtime file declares.
type Manifest struct {
	// Name and Version are the package's own. The name is in lower case.
	Name, Version string
	// Manager is the package manager that it names.
	Manager string
	// Versions maps a lower-case dependency or runtime to its requirement as written, which may be empty.
	Versions map[string]string
	// Includes are the files that it takes more targets from.
	Includes []Include
	// ComputesIncludes is set if a program lists more files to include, which may bring in any target.
	ComputesIncludes bool
	// Open is set when it has targets that cannot be listed, so that one's absence proves little.
	Open bool

	// targets has a hash of what each target does, or 0.
	targets map[string]uint64
	// wildcards are the targets that stand for many, such as start:*.
	wildcards []string
	// taskFolders hold scripts that are targets.
	taskFolders []string
	// shortNames are other names for it and its dependencies, such as the end of a Go module's path.
	shortNames []string
}

// Include is a file that a manifest takes targets from.
type Include struct {
	// Globs are where it may be, from the includer's folder.
	Globs []string
	// Prefix starts the names by which the includer knows its targets.
	Prefix string
	// Format is set if it is not its includer's.
	Format *Format
}

// Parse reads a manifest. It returns nil for one that cannot be read.
func (f *Format) Parse(text string) *Manifest {
	m := &Manifest{targets: map[string]uint64{}, Versions: map[string]string{}}
	if f.read(m, strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")) != nil {
		return nil
	}
	return m
}

// HasTarget reports whether a manifest, which may be nil, declares a target by name or by a wildcard.
func (m *Manifest) HasTarget(name string) bool {
	if m == nil {
		return false
	}
	_, isDeclared := m.targets[name]
	return isDeclared || slices.ContainsFunc(m.wildcards, func(wildcard string) bool { return doublestar.MatchUnvalidated(wildcard, name) })
}

// RenamedTo returns the one new target of a later manifest that does just what a lost one did, or "".
func (m *Manifest) RenamedTo(target string, later *Manifest) string {
	if m == nil || later == nil || m.targets[target] == 0 {
		return ""
	}
	var twins []string
	for name, body := range later.targets {
		if body == m.targets[target] && !m.HasTarget(name) {
			twins = append(twins, name)
		}
	}
	if len(twins) != 1 {
		return ""
	}
	return twins[0]
}

// PackageNames lists a manifest's own name and its dependencies, in order. It is nil only if the manifest is.
func (m *Manifest) PackageNames() []string {
	if m == nil {
		return nil
	}
	names := slices.AppendSeq(append([]string{}, m.shortNames...), maps.Keys(m.Versions))
	if m.Name != "" {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasPackage reports whether PackageNames has a name.
func (m *Manifest) HasPackage(name string) bool {
	if m == nil {
		return false
	}
	_, isDependency := m.Versions[name]
	return isDependency || m.Name == name || slices.Contains(m.shortNames, name)
}

// Requirement returns what a manifest asks of a dependency, which may be given by the end of its path.
func (m *Manifest) Requirement(short string) (name, requirement string) {
	if m.Versions[short] != "" || !slices.Contains(m.shortNames, short) {
		return short, m.Versions[short]
	}
	for _, name := range slices.Sorted(maps.Keys(m.Versions)) {
		if path.Base(name) == short && m.Versions[name] != "" {
			return name, m.Versions[name]
		}
	}
	return short, ""
}

// addTarget takes what a target does as its body, which is empty if that is not known.
func (m *Manifest) addTarget(name, body string) {
	var hash uint64
	if body = strings.Trim(body, ": \t\n"); body != "" {
		hash = xxhash.Sum64String(body)
	}
	name = strings.Clone(name)
	m.targets[name] = cmp.Or(hash, m.targets[name])
}

// addInclude takes a path as written. One with a variable or an address in it cannot be followed.
func (m *Manifest) addInclude(prefix string, globs ...string) {
	if slices.ContainsFunc(globs, func(glob string) bool { return glob == "" || strings.ContainsAny(glob, "${:~") || glob[0] == '/' }) {
		m.Open = true
		return
	}
	m.Includes = append(m.Includes, Include{Globs: globs, Prefix: prefix})
}

func (m *Manifest) addOwn(about table) {
	m.Name = cmp.Or(m.Name, strings.ToLower(about.text("name")))
	m.Version = cmp.Or(m.Version, about.text("version"))
}

// addVersions takes dependencies whose values are requirements, or tables that have one.
func (m *Manifest) addVersions(dependencies table) {
	for name, value := range dependencies {
		switch value := value.(type) {
		case string:
			m.addVersion(name, value)
		case map[string]any:
			m.addVersion(name, table(value).text("version"))
		}
	}
}

func (m *Manifest) addVersion(name, version string) {
	name = strings.ToLower(name)
	m.Versions[name] = cmp.Or(version, m.Versions[name])
}

// addPin notes a version, if there is one.
func (m *Manifest) addPin(name, version string) {
	if version != "" {
		m.addVersion(name, version)
	}
}

// anyOf is a requirement that each of some versions meets.
func anyOf(versions []string) string {
	versions = slices.DeleteFunc(versions, func(version string) bool { return version == "" })
	slices.Sort(versions)
	return strings.Join(slices.Compact(versions), " || ")
}
