package evidence

import (
	"encoding/json"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/text/codename"
)

// A name may have been in very many files, and a few are enough to follow it by.
const mostWitnesses = 50

// Sighting is how some code had a name. With no files, it did not.
type Sighting struct {
	Files []knowledge.Path `json:",omitzero"`
	// InProgram is set if it was not only in tests, samples and comments. IsDeclared is set if the repository itself defined it.
	InProgram, IsDeclared bool `json:",omitzero"`
}

func (s *Sighting) see(file knowledge.Path, line, name string) {
	if codename.IsComment(line) {
		return
	}
	isAside := codename.IsAside(file)
	s.merge(Sighting{Files: []knowledge.Path{file}, InProgram: !isAside, IsDeclared: codename.IsDeclared(line, name)})
}

// merge keeps only what the program itself shows, once that has the name.
func (s *Sighting) merge(other Sighting) {
	if other.InProgram && !s.InProgram {
		*s = Sighting{InProgram: true}
	}
	if other.InProgram != s.InProgram {
		return
	}
	s.IsDeclared = s.IsDeclared || other.IsDeclared
	for _, file := range other.Files {
		if len(s.Files) < mostWitnesses && !slices.Contains(s.Files, file) {
			s.Files = append(s.Files, file)
		}
	}
}

// NameAt is a name that HEAD's program lacks, and the commit at which a text first had it.
type NameAt struct{ Name, Commit string }

// Sightings looks for each name in the code of its commit. Only the files that differ from HEAD can have it, and each is read once.
func (v *View) Sightings(wanted []NameAt) map[NameAt]Sighting {
	names, byCommit := map[string]bool{}, map[string][]version{}
	var versions []version
	placeOf := map[version]int{}
	for _, each := range wanted {
		names[each.Name] = true
		if _, isListed := byCommit[each.Commit]; isListed {
			continue
		}
		byCommit[each.Commit] = nil
		for _, lost := range v.versionsOnlyIn(each.Commit) {
			byCommit[each.Commit] = append(byCommit[each.Commit], lost)
			if _, isKnown := placeOf[lost]; !isKnown {
				placeOf[lost] = len(versions)
				versions = append(versions, lost)
			}
		}
	}
	inVersion := make([]map[string]Sighting, len(versions))
	v.readCode(versions, func(i int, text string) { inVersion[i] = sightingsIn(versions[i].path, text, names) })
	found := map[NameAt]Sighting{}
	for commit, differing := range byCommit {
		for _, each := range differing {
			for name, seen := range inVersion[placeOf[each]] {
				all := found[NameAt{name, commit}]
				all.merge(seen)
				found[NameAt{name, commit}] = all
			}
		}
	}
	return found
}

// versionsOnlyIn lists a commit's files whose content HEAD's program does not have, in that place or another.
func (v *View) versionsOnlyIn(commit string) (versions []version) {
	changes := v.changesBetween(v.head().Commit, commit)
	isInProgram := map[string]bool{}
	for _, change := range changes {
		if file := change.before.path; change.before.id != "" && codename.IsCode(file) && !codename.IsAside(file) {
			isInProgram[change.before.id] = true
		}
	}
	for _, change := range changes {
		if change.after.id != "" && !isInProgram[change.after.id] {
			versions = append(versions, change.after)
		}
	}
	return versions
}

func sightingsIn(file knowledge.Path, text string, names map[string]bool) (found map[string]Sighting) {
	for line := range strings.Lines(text) {
		for _, name := range codename.In(line) {
			if !names[name] {
				continue
			}
			if found == nil {
				found = map[string]Sighting{}
			}
			seen := found[name]
			seen.see(file, line, name)
			found[strings.Clone(name)] = seen
		}
	}
	return found
}

func sightingIn(file knowledge.Path, text, name string) Sighting {
	if !strings.Contains(text, name) {
		return Sighting{}
	}
	return sightingsIn(file, text, map[string]bool{name: true})[name]
}

// Removal is the change that took a name out of the code.
type Removal struct {
	// Commit is empty if that is not committed yet, or if IsKnown is not set.
	Commit    string
	IsKnown   bool
	RenamedTo string
}

// UncommittedRemoval explains a name that HEAD has and the files no longer do.
func (v *View) UncommittedRemoval(name string) (seen Sighting, _ Removal) {
	files := v.uncommitted().files
	for _, file := range files {
		seen.merge(sightingIn(file.Path, file.Before, name))
	}
	return seen, Removal{IsKnown: true, RenamedTo: renamedIn(files, name)}
}

// renamedIn looks at the files that had the name, and at new ones, to which those may have moved.
func renamedIn(files []ChangedFile, name string) string {
	var before, after strings.Builder
	var added []ChangedFile
	for _, file := range files {
		switch {
		case file.Before == "":
			added = append(added, file)
		case strings.Contains(file.Before, name):
			before.WriteString(file.Before + "\n")
			after.WriteString(file.After + "\n")
		}
	}
	// A sweep that adds more files than this would have to be read whole for each name.
	const mostAdded = 200
	if len(added) <= mostAdded {
		for _, file := range added {
			after.WriteString(file.After + "\n")
		}
	}
	return codename.RenamedTo(name, before.String(), after.String())
}

// RemovalOf finds the commit that took a name out, starting from where it was seen.
func (v *View) RemovalOf(at NameAt, seen Sighting) (removal Removal) {
	find := once(v, func() string { return string(wire.Marshal(v.followName(at, seen))) })
	question := []string{"removal of a name", at.Name, at.Commit}
	_ = json.Unmarshal([]byte(v.remember(find, question...)), &removal) // a failure has left it empty, and the view knows
	// The answer holds for every commit after that one. Another branch, or a rebase, has an answer of its own.
	if !removal.IsKnown || !v.Includes(removal.Commit) {
		_ = json.Unmarshal([]byte(v.Derive(find, question...)), &removal)
	}
	return removal
}

func (v *View) followName(at NameAt, seen Sighting) Removal {
	newest := v.head().Commit
	for range maxMoves {
		commit := v.lastChangeTo(at, seen.Files, newest)
		// A merge may have dropped it, which a log does not show.
		if commit == "" {
			break
		}
		files := v.codeChangedBy(commit)
		var before, after Sighting
		for _, file := range files {
			before.merge(sightingIn(file.Path, file.Before, at.Name))
			after.merge(sightingIn(file.Path, file.After, at.Name))
		}
		switch {
		case len(before.Files) == 0:
			// That commit was about a longer name which ends in this one.
			newest = commit + "^"
		case len(after.Files) == 0 || after.InProgram != seen.InProgram:
			return Removal{Commit: commit, IsKnown: true, RenamedTo: renamedIn(files, at.Name)}
		default:
			at.Commit, seen, newest = commit, after, v.head().Commit
		}
	}
	return Removal{}
}

// lastChangeTo returns the last commit, up to newest, that changed how often some files have a name.
func (v *View) lastChangeTo(at NameAt, files []knowledge.Path, newest string) string {
	args := []string{"--literal-pathspecs", "log", "-1", "--format=%H", "--no-patch", "--no-renames", "--no-textconv"}
	// A pattern that also looked at what comes before the name would be five times slower.
	args = append(args, "--pickaxe-regex", "-S"+at.Name+"([^A-Za-z0-9_-]|$)", newest, "^"+at.Commit, "--")
	for _, file := range files {
		args = append(args, file.Rel())
	}
	commit, err := v.gitOnBlobs("", args...)
	if err != nil {
		v.failed(err)
	}
	return strings.TrimSpace(commit)
}

// codeChangedBy reads the code that a commit changed. It is kept for a while, since one commit often takes out many names.
func (v *View) codeChangedBy(commit string) []ChangedFile {
	const mostKeptBytes = 64 << 20
	if files, isKept := v.readCommits[commit]; isKept {
		return files
	}
	var files []ChangedFile
	if !v.Try(func() { files = v.readChanges(v.changesBetween(commit+"^", commit)) }) {
		return nil
	}
	if v.readCommits == nil || v.readBytes > mostKeptBytes {
		v.readCommits, v.readBytes = map[string][]ChangedFile{}, 0
	}
	for _, file := range files {
		v.readBytes += len(file.Before) + len(file.After)
	}
	v.readCommits[commit] = files
	return files
}

func (v *View) readChanges(changes []codeChange) []ChangedFile {
	files := make([]ChangedFile, len(changes))
	var versions []version
	for i, change := range changes {
		files[i].Path = change.after.path
		versions = append(versions, change.before, change.after)
	}
	v.readCode(versions, func(i int, text string) {
		if i%2 == 0 {
			files[i/2].Before = text
		} else {
			files[i/2].After = text
		}
	})
	return files
}
