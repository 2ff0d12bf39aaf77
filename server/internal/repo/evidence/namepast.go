package evidence

import (
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/text/codename"
	"freshet/server/internal/text/markdown"
)

// A name may have been in very many files, and a few are enough to follow it by.
const mostWitnesses = 50

// Sighting is how some code had a name. With no files, it did not.
type Sighting struct {
	Files []knowledge.Path `json:",omitzero"`
	// InProgram is set if it was not only in tests, samples and comments. IsDeclared is set if the repository itself defined it.
	InProgram, IsDeclared bool `json:",omitzero"`
}

// see adds a line of the one file that the sighting is of.
func (s *Sighting) see(file knowledge.Path, line, name string) {
	if codename.IsComment(line) {
		return
	}
	isDeclared := s.IsDeclared || codename.IsDeclared(file, line, name)
	s.merge(Sighting{Files: []knowledge.Path{file}, InProgram: !codename.IsAside(file), IsDeclared: isDeclared})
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
	if len(wanted) == 0 {
		return nil
	}
	names := map[string]bool{}
	var commits []string
	for _, each := range wanted {
		names[each.Name] = true
		if !slices.Contains(commits, each.Commit) {
			commits = append(commits, each.Commit)
		}
	}
	slices.SortStableFunc(commits, func(a, b string) int { return v.edits().placeOf(a) - v.edits().placeOf(b) })
	versions, lives := v.versionsOnlyIn(commits)
	inVersion := make([]map[string]Sighting, len(versions))
	v.readCode(versions, func(i int, text string) { inVersion[i] = sightingsIn(versions[i].path, text, names) })
	found := map[NameAt]Sighting{}
	for i, life := range lives {
		for name, seen := range inVersion[i] {
			for _, commit := range commits[life.start:life.end] {
				all := found[NameAt{name, commit}]
				all.merge(seen)
				found[NameAt{name, commit}] = all
			}
		}
	}
	return found
}

// versionsOnlyIn lists the files of some commits whose content HEAD's program does not have, in that place or another, and for each
// the commits that have it. It steps from each commit to the next, which is far nearer to it than HEAD is.
func (v *View) versionsOnlyIn(commits []string) (versions []version, lives []span) {
	latest, isInProgram := map[knowledge.Path]int{}, map[string]bool{}
	for step, changes := range v.changesAlong(commits) {
		for _, change := range changes {
			file := change.after.path
			if earlier, hasChanged := latest[file]; hasChanged {
				lives[earlier].end = step
			} else if codename.IsCode(file) && !codename.IsAside(file) {
				isInProgram[change.before.id] = true
			}
			latest[file] = len(versions)
			versions, lives = append(versions, change.after), append(lives, span{step, len(commits)})
		}
	}
	for i, each := range versions {
		if isInProgram[each.id] {
			versions[i].id = ""
		}
	}
	return versions, lives
}

func sightingsIn(file knowledge.Path, text string, names map[string]bool) (found map[string]Sighting) {
	for at, name := range codename.In(text) {
		if !names[name] {
			continue
		}
		if found == nil {
			found = map[string]Sighting{}
		}
		seen := found[name]
		seen.see(file, text[markdown.LineStart(text, at):markdown.LineEnd(text, at)], name)
		found[strings.Clone(name)] = seen
	}
	return found
}

// sightingIn reads only the lines that have the name's letters.
func sightingIn(file knowledge.Path, text, name string) (seen Sighting) {
	for {
		at := strings.Index(text, name)
		if at < 0 {
			return seen
		}
		end := markdown.LineEnd(text, at)
		if line := text[markdown.LineStart(text, at):end]; codename.Has(line, name) {
			seen.see(file, line, name)
		}
		text = text[end:]
	}
}

// Removal is the change that took a name out of the code.
type Removal struct {
	// Commit is empty if that is not committed yet, or if IsKnown is not set.
	Commit    string
	IsKnown   bool
	RenamedTo string
	// WentAside is set if a new file among the tests or samples declares it.
	WentAside bool
}

func wentAside(files []ChangedFile, name string) bool {
	return slices.ContainsFunc(files, func(file ChangedFile) bool {
		return file.Before == "" && codename.IsAside(file.Path) && codename.Declares(file.Path, file.After, name)
	})
}

// UncommittedRemoval explains a name that HEAD has and the files no longer do.
func (v *View) UncommittedRemoval(name string) (seen Sighting, _ Removal) {
	files := v.uncommitted().files
	for _, file := range files {
		seen.merge(sightingIn(file.Path, file.Before, name))
	}
	return seen, Removal{IsKnown: true, RenamedTo: renamedIn(files, name), WentAside: wentAside(files, name)}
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

// changesEachLanguage reports whether a change is in the language of each of some files. If it is not, several libraries each had
// a name of their own, and what the last of them renamed it to says nothing of the others.
func changesEachLanguage(changed []ChangedFile, files []knowledge.Path) bool {
	return !slices.ContainsFunc(files, func(file knowledge.Path) bool {
		return !slices.ContainsFunc(changed, func(c ChangedFile) bool { return codename.LanguageOf(c.Path) == codename.LanguageOf(file) })
	})
}

func (v *View) followName(at NameAt, seen Sighting) Removal {
	programs := slices.DeleteFunc(slices.Clone(seen.Files), func(file knowledge.Path) bool { return codename.LanguageOf(file) == "" })
	for range maxMoves {
		commit := v.lastToLose(at, seen.Files)
		// A merge may have dropped it, which a log does not show.
		if commit == "" {
			break
		}
		files := v.codeChangedBy(commit)
		var after Sighting
		for _, file := range files {
			after.merge(sightingIn(file.Path, file.After, at.Name))
		}
		if len(after.Files) == 0 || after.InProgram != seen.InProgram {
			removal := Removal{Commit: commit, IsKnown: true, WentAside: wentAside(files, at.Name)}
			if changesEachLanguage(files, programs) {
				removal.RenamedTo = renamedIn(files, at.Name)
			}
			return removal
		}
		at.Commit, seen = commit, after
	}
	return Removal{}
}

// lastToLose returns the last commit that took a name out of one of the files that had it.
func (v *View) lastToLose(at NameAt, files []knowledge.Path) string {
	var last edit
	for _, file := range files {
		has := func(id string) bool { return len(sightingIn(file, v.blob(file, id), at.Name).Files) > 0 }
		isLoss := func(e edit) bool { return has(e.before) && !has(e.after) }
		edits, written := v.edits().of(file), v.edits().placeOf(at.Commit)
		newer := sort.Search(len(edits), func(i int) bool { return edits[i].place >= written })
		// A name seldom comes back, so halving finds the edit. Among branches that were merged out of order it may not.
		found := sort.Search(newer, func(i int) bool { return has(edits[i].before) })
		if found == newer || !isLoss(edits[found]) {
			found = slices.IndexFunc(edits, isLoss)
		}
		if found >= 0 && (last.commit == "" || edits[found].place < last.place) {
			last = edits[found]
		}
	}
	return last.commit
}

// codeChangedBy reads the code that a commit changed. It is kept for a while, since one commit often takes out many names.
func (v *View) codeChangedBy(commit string) []ChangedFile {
	const mostKeptBytes = 64 << 20
	if files, isKept := v.readCommits[commit]; isKept {
		return files
	}
	var files []ChangedFile
	if !v.Try(func() { files = v.readChanges(v.changesIn(commit)) }) {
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

// changesIn lists the files that a commit changed.
func (v *View) changesIn(commit string) (changes []codeChange) {
	for _, e := range v.edits().in(commit) {
		changes = append(changes, e.change())
	}
	return changes
}

// NamesLeaving returns a test of whether a change took a name out of the files that it touched. Only such a name can it have removed.
func (v *View) NamesLeaving(change Change) func(name string) bool {
	before, after := tally{}, tally{}
	count := func(files []ChangedFile) {
		for _, file := range files {
			before.add(file.Path, file.Before, 1)
			before.addPath(file.Path, 1)
			if v.Exists(file.Path) {
				after.addPath(file.Path, 1)
			}
		}
	}
	count(v.uncommitted().files)
	isUncommitted := map[knowledge.Path]bool{}
	for _, file := range v.uncommitted().files {
		after.add(file.Path, file.After, 1)
		isUncommitted[file.Path] = true
	}
	for changes := range slices.Chunk(v.changesBetween(change.Base, v.head().Commit), 500) {
		files := v.readChanges(changes)
		count(files)
		for _, file := range files {
			if !isUncommitted[file.Path] {
				after.add(file.Path, file.After, 1)
			}
		}
	}
	return func(name string) bool {
		return before[hashOf(name, false)]+before[hashOf(name, true)] > 0 && after[hashOf(name, false)] == 0
	}
}

// IsDeclaredBy reports whether a file that a commit changed, or with none that uncommitted work has, then declared a name.
func (v *View) IsDeclaredBy(commit, name string) bool {
	declares := func(file ChangedFile) bool { return codename.Declares(file.Path, file.After, name) }
	if commit == "" {
		return slices.ContainsFunc(v.uncommitted().files, declares)
	}
	return v.rememberIf(func() bool { return slices.ContainsFunc(v.codeChangedBy(commit), declares) }, "declared by", commit, name)
}
