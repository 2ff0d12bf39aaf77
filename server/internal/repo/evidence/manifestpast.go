package evidence

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/ecosystem"
)

// A parsed manifest may take some tens of kilobytes.
const keptManifests = 1500

// LostFrom looks back for the last time that a file's text passed a test. It returns the commit that then changed it,
// which is "" if that change is not committed yet, and false if it never passed. what names the test, for the cache.
func (v *View) LostFrom(file knowledge.Path, what string, had func(text string) bool) (commit string, found bool) {
	return v.lostFrom(file, what, func(id string) bool { return had(v.blob(file, id)) })
}

// lostFrom takes a test of a version's id.
func (v *View) lostFrom(file knowledge.Path, what string, had func(id string) bool) (commit string, found bool) {
	head := v.head().Commit
	if head == "" {
		return "", false
	}
	answer := v.remember(func() string {
		if known, _ := v.Lookup(file); known.InHead && had(head+":"+file.Rel()) {
			return "in "
		}
		if commit := v.lastLoss(file, had); commit != "" {
			return "in " + commit
		}
		return ""
	}, "lost from", string(file), what, head, v.horizon())
	return strings.CutPrefix(answer, "in ")
}

func (v *View) lastLoss(file knowledge.Path, had func(id string) bool) (commit string) {
	var everHad bool
	passes := func(id string) bool {
		isPass := id != "" && had(id)
		everHad = everHad || isPass
		return isPass
	}
	for _, e := range v.edits().of(file) {
		var isLoss bool
		if v.IsWithin(e.commit) && !v.Try(func() { isLoss = !passes(e.after) && passes(e.before) }) {
			return ""
		}
		if isLoss {
			return e.commit
		}
	}
	if v.within != nil && v.TextIfThere(file, v.within.Base) != "" {
		passes(v.within.Base + ":" + file.Rel())
	}
	if !everHad {
		return ""
	}
	// It was there and no commit took it out, so a merge did.
	head := v.head().Commit
	merge, _ := v.git("--literal-pathspecs", "rev-list", "-1", "--merges", head, "--", file.Rel())
	return cmp.Or(strings.TrimSpace(merge), head)
}

// TextIfThere is TextAt for a caller to whom a file that cannot be read is as good as none.
func (v *View) TextIfThere(file knowledge.Path, revision string) string {
	text, _ := v.object(revision + ":" + file.Rel())
	return text
}

// LostIn is LostFrom for a manifest. One that lacks the text of clue is taken to fail the test, and is not parsed.
func (v *View) LostIn(file ManifestFile, clue, what string, had func(*ecosystem.Manifest) bool) (commit string, found bool) {
	return v.lostFrom(file.Path, what, func(id string) bool {
		key := manifestVersion{file.Format, id}
		manifest, isKept := v.parsed[key]
		if !isKept {
			text := v.blob(file.Path, id)
			if text == "" || !strings.Contains(text, clue) {
				return false
			}
			if len(v.parsed) >= keptManifests {
				clear(v.parsed)
			}
			manifest = file.Format.Parse(text)
			v.parsed[key] = manifest
		}
		return manifest != nil && had(manifest)
	})
}

type manifestVersion struct {
	format *ecosystem.Format
	id     string
}

// Around returns a manifest as it was before a commit and after it, or with no commit as it is at HEAD and now. Either may be nil.
func (v *View) Around(file ManifestFile, commit string) (before, after *ecosystem.Manifest) {
	if commit == "" {
		return file.Format.Parse(v.TextIfThere(file.Path, v.head().Commit)), v.ManifestIfValid(file)
	}
	return file.Format.Parse(v.TextIfThere(file.Path, commit+"^")), file.Format.Parse(v.TextIfThere(file.Path, commit))
}

// RenamedTarget returns the name that a commit gave to a target which it took out of a manifest, or "".
func (v *View) RenamedTarget(file ManifestFile, target, commit string) string {
	find := func() string {
		before, after := v.Around(file, commit)
		return before.RenamedTo(target, after)
	}
	if commit == "" {
		return find()
	}
	return v.remember(find, "renamed target", string(file.Path), target, commit)
}

// WasThereFirst reports whether a file was already there when another was last added.
func (v *View) WasThereFirst(file, other knowledge.Path) bool {
	return v.rememberIf(func() bool {
		edits := v.edits().of(other)
		added := slices.IndexFunc(edits, func(e edit) bool { return e.status == "A" })
		if added < 0 {
			return false
		}
		listed, _ := v.git("--literal-pathspecs", "ls-tree", edits[added].commit, "--", file.Rel())
		return listed != ""
	}, "there first", string(file), string(other), v.head().Commit)
}
