package evidence

import (
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
)

const (
	maxManifestBytes = 1 << 20
	// Revisions are read a batch at a time, newest first, since most answers lie in the recent past.
	revisionBatch = 40
)

// Manifest returns a manifest as it is on disk, or nil if it is missing or cannot be read.
func (v *View) Manifest(file string) *Manifest {
	manifest, known := v.manifests[file]
	if !known {
		location := v.checkout.File(file)
		if info, err := os.Stat(location); err == nil && info.Mode().IsRegular() && info.Size() <= maxManifestBytes {
			data, _ := os.ReadFile(location) // an unreadable one is reported like a broken one
			if manifest = parseManifest(path.Base(file), string(data)); manifest == nil {
				v.gap(file[1:] + " cannot be parsed, so its commands and versions were not checked.")
			}
		}
		v.manifests[file] = manifest
	}
	return manifest
}

// Manifests lists the files on disk, anywhere in the checkout, that have one of some names or match *.ext.
func (v *View) Manifests(names ...string) []string {
	var files []string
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
	commit   string
	loaded   bool
	manifest *Manifest
}

// LostIn looks back for the last time that a manifest had something. It returns the commit that then changed it,
// which is "" if that change is not committed yet, and false if it never had it. what names the test, for the cache.
func (v *View) LostIn(file, what string, had func(*Manifest) bool) (commit string, found bool) {
	if v.head().Commit == "" {
		return "", false
	}
	answer := v.remember(func() string {
		later := ""
		for i := range v.pastOf(file) {
			past := v.load(file, i)
			if past.manifest != nil && had(past.manifest) {
				return "in " + later
			}
			later = past.commit
		}
		return ""
	}, "lost", file, what, v.head().Commit, checkout.FileStamp(v.checkout.File(file)))
	return strings.CutPrefix(answer, "in ")
}

func (v *View) pastOf(file string) []pastManifest {
	if _, known := v.pasts[file]; !known {
		v.pasts[file] = nil
		log, _ := v.git("", "--literal-pathspecs", "rev-list", "HEAD", "--", file[1:])
		for commit := range strings.FieldsSeq(log) {
			v.pasts[file] = append(v.pasts[file], pastManifest{commit: commit})
		}
	}
	return v.pasts[file]
}

func (v *View) load(file string, i int) pastManifest {
	pasts := v.pasts[file]
	if !pasts[i].loaded {
		batch := pasts[i:min(len(pasts), i+max(i, revisionBatch))]
		var names []string
		for _, past := range batch {
			names = append(names, past.commit+":"+file[1:])
		}
		for j, text := range v.blobs(names) {
			batch[j].loaded, batch[j].manifest = true, parseManifest(path.Base(file), text)
		}
	}
	return pasts[i]
}
