package drift

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/ecosystem"
)

// declarer is a manifest that a runner reads, itself or through an include.
type declarer struct {
	evidence.ManifestFile
	// prefix starts the names by which the runner knows its targets. root is the manifest that the runner starts from.
	prefix string
	root   knowledge.Path
}

// ownName returns what the manifest calls a target, and false if it could not be one of its own.
func (d declarer) ownName(target string) (string, bool) { return strings.CutPrefix(target, d.prefix) }

func (d declarer) has(view *evidence.View, target string) bool {
	name, mayHave := d.ownName(target)
	return mayHave && view.Manifest(d.ManifestFile).HasTarget(name)
}

// A tree of makefiles may include itself, or very many.
const mostDeclarers = 100

// withIncludes lists a manifest, and those that it includes now.
func withIncludes(view *evidence.View, root evidence.ManifestFile) []declarer {
	found := []declarer{{ManifestFile: root, root: root.Path}}
	for i := 0; i < min(len(found), mostDeclarers); i++ {
		includer := found[i]
		manifest := view.Manifest(includer.ManifestFile)
		if manifest == nil {
			continue
		}
		for _, include := range manifest.Includes {
			for _, file := range includer.placesOf(view, include) {
				included := evidence.ManifestFile{Path: file, Format: cmp.Or(include.Format, includer.Format)}
				next := declarer{included, includer.prefix + include.Prefix, root.Path}
				if !slices.Contains(found, next) {
					found = append(found, next)
				}
			}
		}
	}
	return found
}

// placesOf lists the files that an include names, whether they are there now or once were.
func (d declarer) placesOf(view *evidence.View, include ecosystem.Include) (files []knowledge.Path) {
	// Make starts from where it is run, and the others from the including file.
	for _, folder := range slices.Compact([]knowledge.Path{d.Path.Dir(), d.root.Dir()}) {
		for _, glob := range include.Globs {
			place, inside := folder.Reach(path.Clean(glob))
			if !inside {
				continue
			}
			if known, isKnown := view.Lookup(place); !known.IsDir && (isKnown || view.Exists(place)) {
				files = append(files, place)
			} else if strings.Contains(glob, "*") {
				files = append(files, view.EverMatching(place.Rel())...)
			}
		}
	}
	return files
}
