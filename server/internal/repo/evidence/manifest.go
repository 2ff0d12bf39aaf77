package evidence

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/ecosystem"
)

const maxManifestBytes = 1 << 20

// ManifestFile is a file, and how it is read. One that another includes has that one's format, whatever it is called.
type ManifestFile struct {
	Path   knowledge.Path
	Format *ecosystem.Format
}

// ManifestAt returns a file with the format that its name gives it.
func ManifestAt(file knowledge.Path) ManifestFile {
	return ManifestFile{Path: file, Format: ecosystem.FormatOf(string(file))}
}

// Manifest returns a manifest as it is now, or nil if it is missing or cannot be read.
func (v *View) Manifest(file ManifestFile) *ecosystem.Manifest {
	manifest := v.ManifestIfValid(file)
	if fault := v.manifestFaults[file]; fault != "" {
		v.AddGap(file.Path.Rel() + " cannot be " + fault + ", so its commands and versions were not checked.")
	}
	return manifest
}

// ManifestIfValid is Manifest for a search of every package, in which a broken one, such as a test's, is no gap.
func (v *View) ManifestIfValid(file ManifestFile) *ecosystem.Manifest {
	if v.manifests[file] == nil {
		v.manifests[file] = once(v, func() *ecosystem.Manifest { return v.readManifest(file) })
	}
	return v.manifests[file]()
}

func (v *View) readManifest(file ManifestFile) *ecosystem.Manifest {
	var text string
	v.stamp(v.checkout.File(file.Path))
	staged, differs := v.StagedText(file.Path)
	// Most folders lack most manifests, and this is far quicker than following their links.
	if !differs && !v.checkout.Has(file.Path) && !v.sparse()[file.Path] {
		return nil
	}
	info, err := v.checkout.Stat(file.Path)
	switch {
	case differs && staged == "":
		return nil
	case differs:
		text = staged
	case err != nil && v.sparse()[file.Path]:
		text = v.TextAt(file.Path, v.head().Commit)
	case err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestBytes:
		return nil
	default:
		read, err := textfile.Read(v.checkout.File(file.Path))
		if err != nil {
			v.manifestFaults[file] = "read as text"
			return nil
		}
		text = read.Content
	}
	manifest := file.Format.Parse(text)
	if manifest == nil {
		v.manifestFaults[file] = "parsed"
	}
	return manifest
}

// Manifests lists the files, anywhere in the checkout, that have one of some names or match *.ext.
func (v *View) Manifests(names ...string) (files []ManifestFile) {
	for _, known := range v.called(names) {
		if v.Exists(known.Path) {
			files = append(files, ManifestAt(known.Path))
		}
	}
	return files
}

// called lists the files that have had one of some names.
func (v *View) called(names []string) (found []Known) {
	for _, name := range names {
		if strings.HasPrefix(name, "*") {
			found = slices.AppendSeq(found, v.Matching("**/"+name))
		} else {
			found = append(found, v.EndingIn(name)...)
		}
	}
	return slices.DeleteFunc(found, func(known Known) bool { return known.IsDir })
}

// ManifestsChangedBy lists the files with one of some names that a commit edited or removed, or with none that uncommitted work has.
func (v *View) ManifestsChangedBy(commit string, names []string) (files []ManifestFile) {
	var changed []knowledge.Path
	if commit == "" {
		changed = slices.Concat(v.status().edited, v.status().removed.below(knowledge.Root))
	}
	for _, e := range v.edits().in(commit) {
		changed = append(changed, e.file)
	}
	for _, file := range changed {
		if slices.Contains(names, file.Base()) {
			files = append(files, ManifestAt(file))
		}
	}
	return files
}
