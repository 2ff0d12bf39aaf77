package evidence

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
)

// packagePast is which packages the manifests name at one commit, and which they ever stopped naming.
// One is cached for all of a repository's worktrees, and is moved to another commit by the commits between the two.
type packagePast struct {
	Commit string
	Held   map[knowledge.Path][]string
	Drops  []drop
}

// drop is the names that one commit took out of one manifest.
type drop struct {
	Commit string
	At     int64
	File   knowledge.Path
	Names  []string
}

// manifestEdit is one commit's change to one manifest, between two blobs.
type manifestEdit struct {
	drop
	before, after string
}

// readPackagePast returns the past at HEAD. Nobody may change it, since it is shared.
func (v *View) readPackagePast() packagePast {
	return snapshot(v, "packages", func(head string) packagePast {
		key := cache.KeyOf("packages", v.shallowStamp())
		past, _ := cache.Load[packagePast](v.repository.cache, key)
		if past.Commit != head && v.Try(func() { past = v.movePast(past, head) }) {
			cache.Save(v.repository.cache, key, past)
		}
		return past
	})
}

func (v *View) movePast(from packagePast, head string) packagePast {
	past := packagePast{Commit: head, Held: map[knowledge.Path][]string{}}
	revisions := []string{head}
	if from.Commit != "" {
		// This fails for a commit that git has since thrown away, which is no gap in the evidence.
		if listed, err := v.checkout.Git(v.ctx, "rev-list", from.Commit, "^"+head, "--"); err == nil {
			left := knowledge.SetOf(listed)
			past.Drops = slices.DeleteFunc(from.Drops, func(d drop) bool { return left[d.Commit] })
			revisions = append(revisions, "^"+from.Commit)
		}
	}
	edits := v.manifestEdits(revisions)
	files := map[string]knowledge.Path{}
	for _, edit := range edits {
		files[edit.before], files[edit.after] = edit.File, edit.File
	}
	atHead := map[knowledge.Path]string{}
	for _, name := range dependencyFiles {
		for _, known := range v.EndingIn(name) {
			if known.InHead && !known.IsDir && !IsInSample(known.Path.Dir()) {
				atHead[known.Path] = head + ":" + known.Path.Rel()
				files[atHead[known.Path]] = known.Path
			}
		}
	}
	names := v.namesInBlobs(files)
	for file, object := range atHead {
		past.Held[file] = names[object]
	}
	var drops []drop
	for _, edit := range edits {
		after, isValid := names[edit.after]
		edit.Names = slices.DeleteFunc(slices.Clone(names[edit.before]), func(name string) bool { return slices.Contains(after, name) })
		if len(edit.Names) > 0 && (isValid || isNoBlob(edit.after)) {
			drops = append(drops, edit.drop)
		}
	}
	past.Drops = append(drops, past.Drops...)
	return past
}

func isNoBlob(id string) bool { return strings.Trim(id, "0") == "" }

// manifestEdits lists the edits and deletions of manifests, newest first.
func (v *View) manifestEdits(revisions []string) (edits []manifestEdit) {
	args := []string{"log", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=MD", "--format=%x01%H %ct"}
	// Git lists every file sooner than it matches each against patterns.
	log, _ := v.git(slices.Concat(args, revisions, []string{"--"})...)
	for record := range strings.SplitSeq(log, "\x01") {
		fields := strings.Split(record, "\x00")
		commit, seconds, _ := strings.Cut(fields[0], " ")
		at, _ := strconv.ParseInt(seconds, 10, 64) // git wrote it
		for fields = fields[1:]; len(fields) > 1; fields = fields[2:] {
			// The details are two modes, two blobs and a status.
			details, file := strings.Fields(fields[0]), knowledge.FromRoot(fields[1])
			if len(details) == 5 && slices.Contains(dependencyFiles, file.Base()) && !IsInSample(file.Dir()) {
				edits = append(edits, manifestEdit{drop{Commit: commit, At: at, File: file}, details[2], details[3]})
			}
		}
	}
	return edits
}

// namesInBlobs returns the packages that each of some manifests names. One that cannot be parsed is left out.
func (v *View) namesInBlobs(files map[string]knowledge.Path) map[string][]string {
	const batchSize = 5000
	names := map[string][]string{}
	// Most edits only raise version numbers, so texts that differ in nothing else are parsed once.
	parsed := map[string][]string{}
	objects := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isNoBlob)
	// Git is quicker with one file's versions together, since each is stored as a change to another.
	slices.SortStableFunc(objects, func(a, b string) int { return strings.Compare(string(files[a]), string(files[b])) })
	for batch := range slices.Chunk(objects, batchSize) {
		out, _ := v.gitOnBlobs(strings.Join(batch, "\n")+"\n", "cat-file", "--batch", "--buffer") // a short answer is met below
		for _, object := range batch {
			text, rest, isThere := checkout.CutObject(out)
			out = rest
			if !isThere {
				v.failed(errors.New("it cannot read a past version of " + files[object].Rel()))
				return names
			}
			key := files[object].Base() + withoutVersions(text)
			if _, isKnown := parsed[key]; !isKnown {
				parsed[key] = parseManifest(files[object].Base(), text).packageNames()
			}
			if parsed[key] != nil {
				names[object] = parsed[key]
			}
		}
	}
	return names
}

// withoutVersions drops the digits of a text, apart from those in a word, as in sqlite3.
func withoutVersions(text string) string {
	kept := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		isInWord := len(kept) > 0 && kept[len(kept)-1] >= '0' && !strings.ContainsRune("^~=>@", rune(kept[len(kept)-1]))
		if c < '0' || c > '9' || isInWord {
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// packageNames lists a manifest's own name and its dependencies, with each Go module, and a name such as @biomejs/biome,
// also by its end. It is nil only if the manifest is.
func (m *Manifest) packageNames() []string {
	if m == nil {
		return nil
	}
	names := []string{}
	if m.Name != "" {
		names = append(names, m.Name)
	}
	for name := range m.Versions {
		names = append(names, name)
		if end := path.Base(name); m.isGoModule || name == scopedName(end) {
			names = append(names, end)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
