package evidence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/text/ecosystem"
)

// packagePast is which packages the manifests ever stopped naming, up to one commit.
// One is cached for all of a repository's worktrees, and is moved to another commit by the commits between the two.
type packagePast struct {
	Commit string
	Drops  []drop
}

// drop is the names that one commit took out of one manifest.
type drop struct {
	Commit string
	At     int64
	File   knowledge.Path
	Names  []string
}

// lastDrops has, by a package's name, the last time that a manifest stopped naming it.
func (v *View) lastDrops() map[string]*drop {
	if v.drops[v.within] == nil {
		v.drops[v.within] = once(v, func() map[string]*drop {
			last, drops := map[string]*drop{}, v.readDrops()
			for i, d := range drops {
				for _, name := range d.Names {
					if last[name] == nil || d.At > last[name].At {
						last[name] = &drops[i]
					}
				}
			}
			return last
		})
	}
	return v.drops[v.within]()
}

// readDrops returns those of the past that is being asked about. Nobody may change them, since they are shared.
func (v *View) readDrops() []drop {
	if v.within != nil {
		return v.dropsIn(v.within.Commits)
	}
	return snapshot(v, "packages", func(head string) []drop {
		key := cache.KeyOf("packages", v.shallowStamp())
		past, _ := cache.Load[packagePast](v.repository.cache, key)
		if past.Commit != head && v.Try(func() { past = v.movePast(past, head) }) {
			cache.Save(v.repository.cache, key, past)
		}
		return past.Drops
	})
}

func (v *View) movePast(from packagePast, head string) packagePast {
	left, ok := v.leftBehind(from.Commit, head)
	if !ok {
		return packagePast{Commit: head, Drops: v.dropsIn(nil)}
	}
	added, _ := v.git("rev-list", head, "^"+from.Commit, "--")
	kept := slices.DeleteFunc(from.Drops, func(d drop) bool { return left[d.Commit] })
	return packagePast{Commit: head, Drops: append(v.dropsIn(knowledge.SetOf(added)), kept...)}
}

// dropsIn reads the manifests that some commits changed, or with nil that any did.
func (v *View) dropsIn(commits map[string]bool) (drops []drop) {
	if commits != nil && len(commits) == 0 {
		return nil
	}
	isManifest := map[knowledge.Path]bool{}
	for _, known := range v.packageManifests() {
		isManifest[known.Path] = true
	}
	var edits []edit
	files := map[string]knowledge.Path{}
	for _, e := range v.edits().all {
		if e.before != "" && isManifest[e.file] && (commits == nil || commits[e.commit]) {
			edits = append(edits, e)
			files[e.before], files[e.after] = e.file, e.file
		}
	}
	delete(files, "")
	names := v.namesInBlobs(files)
	for _, e := range edits {
		after, isValid := names[e.after]
		lost := slices.DeleteFunc(slices.Clone(names[e.before]), func(name string) bool {
			_, isKept := slices.BinarySearch(after, name)
			return isKept
		})
		if len(lost) > 0 && (isValid || e.after == "") {
			drops = append(drops, drop{Commit: e.commit, At: e.at, File: e.file, Names: lost})
		}
	}
	return drops
}

// packageManifests lists the manifests that have ever named packages, apart from those of samples.
func (v *View) packageManifests() []Known {
	return slices.DeleteFunc(v.called(ecosystem.FilesWith(ecosystem.Packages)), func(k Known) bool { return IsInSample(k.Path.Dir()) })
}

// loadHolders lists, by a package's name, the manifests that name it at HEAD. Nobody may change it, since it is shared.
func (v *View) loadHolders() map[string][]knowledge.Path {
	return snapshot(v, "holders", func(head string) map[string][]knowledge.Path {
		key := cache.KeyOf("holders", head)
		holders, isSaved := cache.Load[map[string][]knowledge.Path](v.repository.cache, key)
		if !isSaved && v.Try(func() { holders = v.readHolders(head) }) {
			cache.Save(v.repository.cache, key, holders)
		}
		return holders
	})
}

func (v *View) readHolders(head string) map[string][]knowledge.Path {
	files := map[string]knowledge.Path{}
	for _, known := range v.packageManifests() {
		if known.InHead {
			files[head+":"+known.Path.Rel()] = known.Path
		}
	}
	holders, names := map[string][]knowledge.Path{}, v.namesInBlobs(files)
	for _, object := range slices.Sorted(maps.Keys(files)) {
		for _, name := range names[object] {
			holders[name] = append(holders[name], files[object])
		}
	}
	return holders
}

// namesInBlobs returns the packages that each of some manifests names. One that cannot be parsed is left out.
func (v *View) namesInBlobs(files map[string]knowledge.Path) map[string][]string {
	names := map[string][]string{}
	// Most edits only raise version numbers, so texts that differ in nothing else are parsed once.
	parsed := map[uint64][]string{}
	var versions []version
	for _, object := range slices.Sorted(maps.Keys(files)) {
		versions = append(versions, version{path: files[object], id: object})
	}
	if len(versions) == 0 {
		return names
	}
	// Git is quicker with one file's versions together, since each is stored as a change to another.
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.path, b.path) })
	err := v.streamBlobs(versions, func(each version, text string) {
		key := xxhash.Sum64String(each.path.Base() + withoutVersions(text))
		if _, isKnown := parsed[key]; !isKnown {
			parsed[key] = ManifestAt(each.path).Format.Parse(text).PackageNames()
		}
		if parsed[key] != nil {
			names[each.id] = parsed[key]
		}
	})
	if err != nil {
		v.failed(err)
	}
	return names
}

// withoutVersions drops the digits of a text, apart from those in a word, as in sqlite3.
func withoutVersions(text string) string {
	kept := make([]byte, 0, len(text))
	isInWord := false
	for _, c := range []byte(text) {
		if c < '0' || c > '9' || isInWord {
			kept = append(kept, c)
			isInWord = c >= '0' && c != '^' && c != '~' && c != '=' && c != '>' && c != '@'
		}
	}
	return string(kept)
}
