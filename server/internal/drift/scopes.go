package drift

import (
	"path"
	"path/filepath"
	"strings"

	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
)

// The fields of an entry that a finding can be about.
const (
	nodePathField     = "node_path"
	globsField        = "globs"
	relatedPathsField = "related_paths"
	originField       = "origin"
)

// emptied reports whether a glob once matched and matches nothing now. It returns the
// match that went last, or if the folder that the glob starts in is gone, that folder.
func (c *Checker) emptied(glob string) (evidence.Known, bool) {
	if ever, now := c.view.GlobState(glob); !ever || now {
		return evidence.Known{}, false
	}
	extension := path.Ext(glob[strings.LastIndexAny(glob, `*?]}`)+1:])
	if c.view.HasFile(func(file string) bool {
		return strings.HasSuffix(file, extension) && knowledge.MatchesGlob(glob, knowledge.Path(file))
	}) {
		return evidence.Known{}, false
	}
	last := c.view.LastMatch(glob)
	if folder, ok := c.view.Lookup("/" + fixedFolder(glob)); ok && !c.view.Exists(folder.Path) {
		last = folder
	}
	return last, c.view.IsGone(last)
}

// fixedFolder is the part of a glob before its first wildcard's segment. For a glob with none, it is all of it.
func fixedFolder(glob string) string {
	if wildcard := strings.IndexAny(glob, "*?{"); wildcard >= 0 {
		return path.Dir(glob[:wildcard] + "x")
	}
	return glob
}

// globFinding says that a glob matches nothing. It offers a new glob if the whole folder moved.
func (c *Checker) globFinding(glob string, last evidence.Known) Finding {
	f := c.goneFinding(last)
	if last.Path[1:] == fixedFolder(glob) {
		if f.MovedTo != "" {
			f.Replacement = f.MovedTo + strings.TrimPrefix(glob, last.Path[1:])
		}
	} else if f.MovedTo != "" {
		// Where the last match went stands for them all.
		f.MovedTo = path.Dir(f.MovedTo)
	}
	f.Message = glob + " matches nothing now: " + f.Message
	return f
}

func (c *Checker) checkGlobMention(d *Document, m mention) []Finding {
	if m.isBare() || m.form > inTree || fixedFolder(m.path) == "." {
		return nil
	}
	bases, places := d.exactPlaces(m)
	for i, place := range places {
		if ever, _ := c.view.GlobState(place[1:]); !ever {
			continue
		}
		last, ok := c.emptied(place[1:])
		if !ok {
			return nil
		}
		f := c.globFinding(place[1:], last)
		if f.Replacement != "" {
			f.Replacement = d.respell(m, suspect{Known: last, base: bases[i]}, "/"+f.Replacement)
		}
		// A pattern of folders, such as envs/preview-*, usually names ones that come and go.
		isDefinite := hasExtension(m.path) || last.Path == "/"+fixedFolder(place[1:])
		f.Ref, f.Start = m.written, m.start
		f.Confidence = sureIf(isDefinite && c.isSure(d, m, suspect{Known: last, base: bases[i], isExact: true, rivals: c.matchesElsewhere(m.path)}))
		return []Finding{f}
	}
	return nil
}

// matchesElsewhere returns the glob as it would be written from the root, for a folder from which it still matches.
func (c *Checker) matchesElsewhere(glob string) []string {
	for known := range c.view.Matching("**/" + glob) {
		if folder, _, ok := strings.Cut(known.Path, "/"+fixedFolder(glob)+"/"); ok && known.InHead && c.view.Exists(known.Path) {
			return []string{folder + "/" + glob}
		}
	}
	return nil
}

// checkGlobs finds the globs of a scope that have emptied. While another still matches, the scope is only narrower.
func (c *Checker) checkGlobs(globs []string) map[string]Finding {
	findings, isAlive := map[string]Finding{}, false
	for _, glob := range globs {
		if last, ok := c.emptied(glob); ok {
			findings[glob] = c.globFinding(glob, last)
		} else if ever, _ := c.view.GlobState(glob); ever {
			isAlive = true
		} else if _, wouldMatch := c.view.GlobState("**/" + glob); wouldMatch {
			findings[glob] = Finding{Message: glob + " matches nothing, since a glob starts at the root. **/" + glob + " would."}
		}
	}
	for glob, f := range findings {
		f.Kind, f.Ref, f.Confidence = ScopeEmpty, glob, sureIf(f.HasChange() && (!isAlive || f.Replacement != ""))
		findings[glob] = f
	}
	return findings
}

func (c *Checker) checkScope(d *Document) []Finding {
	if d.File != "" {
		return c.checkFileScope(d)
	}
	return c.checkEntryScope(d.Entry)
}

func (c *Checker) checkEntryScope(entry knowledge.Entry) (findings []Finding) {
	for i, place := range append([]string{string(entry.NodePath)}, knowledge.Names(entry.RelatedPaths...)...) {
		if c.view.Exists(place) {
			continue
		}
		if f, ok := c.checkPlace(place); ok {
			if f.Confidence, f.Ref, f.Field = Sure, place, relatedPathsField; i == 0 {
				f.Kind, f.Field, f.Message = ScopeEmpty, nodePathField, "Its path matches nothing: "+f.Message
			}
			findings = append(findings, f)
		}
	}
	emptied := c.checkGlobs(entry.Globs)
	for _, glob := range entry.Globs {
		if f, ok := emptied[glob]; ok {
			f.Field = globsField
			findings = append(findings, f)
		}
	}
	return findings
}

// checkPlace explains a scope's path that is not on disk, if that is more than a plan for the future.
func (c *Checker) checkPlace(place string) (Finding, bool) {
	// Scopes are always from the root, and assistants are used to giving locations on disk.
	if root := filepath.ToSlash(c.view.Checkout().Root); knowledge.Path(root).Depth() > 1 && knowledge.Path(root).Covers(knowledge.Path(place)) {
		meant := path.Clean("/" + strings.TrimPrefix(place, root))
		return Finding{Kind: ScopeEmpty, Replacement: meant, Message: "a scope is read from the repository's root, so this one should be " + meant + "."}, true
	}
	known, ok := c.view.Lookup(place)
	if !ok || !c.view.IsGone(known) {
		return Finding{}, false
	}
	f := c.goneFinding(known)
	if f.MovedTo != "" {
		f.Replacement = "/" + f.MovedTo
	}
	return f, true
}

// checkFileScope checks the globs in a rule file's front matter.
func (c *Checker) checkFileScope(d *Document) (findings []Finding) {
	keys, _ := markdown.ParseKeys(d.Text)
	key := keys.Get(d.source.Format.GlobsKey())
	if keys.IsTrue("alwaysApply") || d.isForOtherProjects() {
		return nil
	}
	var globs, written []string
	for _, item := range key.List() {
		if glob, err := d.source.AnchorGlob(item); err == nil {
			globs, written = append(globs, glob), append(written, item)
		}
	}
	emptied, from := c.checkGlobs(globs), key.Start
	for i, glob := range globs {
		at := strings.Index(d.Text[from:key.End], written[i])
		if at < 0 {
			continue // it was written with escapes
		}
		from += at + len(written[i])
		if f, ok := emptied[glob]; ok {
			if f.Ref, f.Start = written[i], from-len(written[i]); written[i] != glob {
				f.Replacement = ""
			}
			findings = append(findings, f)
		}
	}
	return findings
}
