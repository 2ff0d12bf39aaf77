package evidence

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

const (
	maxManifestBytes = 1 << 20
	// Revisions are read a batch at a time, newest first, since most answers lie in the recent past.
	revisionBatch = 40
)

// Manifest returns a manifest as it is now, or nil if it is missing or cannot be read.
func (v *View) Manifest(file knowledge.Path) *Manifest {
	manifest := v.ManifestIfValid(file)
	if fault := v.manifestFaults[file]; fault != "" {
		v.AddGap(file.Rel() + " cannot be " + fault + ", so its commands and versions were not checked.")
	}
	return manifest
}

// ManifestIfValid is Manifest for a search of every package, in which a broken one, such as a test's, is no gap.
func (v *View) ManifestIfValid(file knowledge.Path) *Manifest {
	if v.manifests[file] == nil {
		v.manifests[file] = once(v, func() *Manifest { return v.readManifest(file) })
	}
	return v.manifests[file]()
}

func (v *View) readManifest(file knowledge.Path) *Manifest {
	var text string
	v.stamp(v.checkout.File(file))
	info, err := v.checkout.Stat(file)
	staged, differs := v.StagedText(file)
	switch {
	case differs && staged == "":
		return nil
	case differs:
		text = staged
	case err != nil && v.sparse()[file]:
		text = v.textOf(v.readBlobs([]blob{{revision: v.head().Commit, path: file}})[0])
	case err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestBytes:
		return nil
	default:
		read, err := textfile.Read(v.checkout.File(file))
		if err != nil {
			v.manifestFaults[file] = "read as text"
			return nil
		}
		text = read.Content
	}
	manifest := parseManifest(file.Base(), text)
	if manifest == nil {
		v.manifestFaults[file] = "parsed"
	}
	return manifest
}

// Manifests lists the files, anywhere in the checkout, that have one of some names or match *.ext.
func (v *View) Manifests(names ...string) []knowledge.Path {
	var files []knowledge.Path
	for _, name := range names {
		found := v.EndingIn(name)
		if strings.HasPrefix(name, "*") {
			found = slices.Collect(v.Matching("**/" + name))
		}
		for _, known := range found {
			if v.Exists(known.Path) {
				files = append(files, known.Path)
			}
		}
	}
	return files
}

// pastManifest is a manifest as a commit left it. It is loaded when first needed.
type pastManifest struct {
	blob
	loaded   bool
	manifest *Manifest
}

// LostIn looks back for the last time that a manifest had something. It returns the commit that then changed it,
// which is "" if that change is not committed yet, and false if it never had it. what names the test, for the cache.
func (v *View) LostIn(file knowledge.Path, what string, had func(*Manifest) bool) (commit string, found bool) {
	head := v.head().Commit
	if head == "" {
		return "", false
	}
	answer := v.remember(func() string {
		pasts := v.pastsOf(file)
		later := ""
		for i := range pasts {
			v.load(pasts, i)
			if !v.Try(func() { v.textOf(pasts[i].blob) }) {
				break
			}
			if pasts[i].manifest != nil && had(pasts[i].manifest) {
				return "in " + later
			}
			later = pasts[i].revision
		}
		return ""
	}, "lost from", string(file), what, head, v.stamp(v.checkout.File(file)))
	return strings.CutPrefix(answer, "in ")
}

// pastsOf lists the commits that changed a manifest, newest first.
func (v *View) pastsOf(file knowledge.Path) []pastManifest {
	if v.pasts[file] == nil {
		v.pasts[file] = once(v, func() (pasts []pastManifest) {
			log, _ := v.git("--literal-pathspecs", "rev-list", v.Head(), "--", file.Rel())
			for commit := range strings.FieldsSeq(log) {
				pasts = append(pasts, pastManifest{blob: blob{revision: commit, path: file}})
			}
			return pasts
		})
	}
	return v.pasts[file]()
}

func (v *View) load(pasts []pastManifest, i int) {
	if pasts[i].loaded {
		return
	}
	batch := pasts[i:min(len(pasts), i+max(i, revisionBatch))]
	blobs := make([]blob, len(batch))
	for j, past := range batch {
		blobs[j] = past.blob
	}
	for j, read := range v.readBlobs(blobs) {
		batch[j].manifest = parseManifest(read.path.Base(), read.text)
		read.text = ""
		batch[j].blob = read
		batch[j].loaded = true
	}
}
