package drift

import (
	"cmp"
	"path/filepath"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// ScopeEmpty is a path or glob that says where a text applies, and no longer matches anything.
const ScopeEmpty FindingKind = "scope_empty"

var scopeChecker = Checker{Kinds: []FindingKind{ScopeEmpty}, Cost: ReadsHistory, Check: checkScopes}

// The fields of an entry that a finding can be about.
const (
	titleField        = "title"
	descriptionField  = "description"
	nodePathField     = "node_path"
	globsField        = "globs"
	relatedPathsField = "related_paths"
)

func checkScopes(p *Pass) {
	for _, d := range p.Documents {
		if d.Subject.IsFile() {
			p.Judge(d, func() []Finding { return checkFileGlobs(p.View, d) })
			continue
		}
		entry := d.Subject.Entry
		p.Judge(d, func() []Finding { return checkPlace(p.View, entry.NodePath, nodePathField) })
		for _, related := range entry.RelatedPaths {
			p.Judge(d, func() []Finding { return checkPlace(p.View, related, relatedPathsField) })
		}
		p.Judge(d, func() []Finding { return checkEntryGlobs(p.View, entry.Globs) })
	}
}

// oversizedGlobs names the globs of a text's scope that are too costly to match, so that they bring it to no assistant.
func (d *Document) oversizedGlobs() (reasons []string) {
	var globs []string
	if !d.Subject.IsFile() {
		globs = d.Subject.Entry.Globs
	} else if key := d.source.Format.GlobsKey(); key != "" {
		keys, _ := markdown.ParseKeys(d.Subject.Text)
		globs = keys.Get(key).List()
	}
	for _, glob := range globs {
		if err := knowledge.CheckGlobChoices(glob); err != nil {
			reasons = append(reasons, "its scope: a glob matches nothing. "+err.Error())
		}
	}
	return reasons
}

// checkPlace explains a scope's path that does not exist, if that is more than a plan for the future.
func checkPlace(view *evidence.View, place knowledge.Path, field string) []Finding {
	if view.Exists(place) {
		return nil
	}
	var f Finding
	// Scopes are always from the root, and assistants are used to giving locations on disk.
	if root := knowledge.Path(filepath.ToSlash(view.Checkout().Root)); root.Depth() > 1 && root.Covers(place) {
		meant := string(knowledge.Root.Join(place.Below(root)))
		f = Finding{Kind: ScopeEmpty, Replacement: meant}
		f.Message = "a scope is read from the repository's root, so this one should be " + meant + "."
	} else {
		known, ok := view.Lookup(place)
		if !ok || !view.IsGone(known) {
			return nil
		}
		gone, movedTo := goneFinding(view, known)
		f = gone
		f.Replacement = string(movedTo)
	}
	f.Ref, f.Field = string(place), field
	if field == nodePathField {
		f.Kind = ScopeEmpty
		f.Message = "Its path matches nothing: " + f.Message
	}
	return []Finding{f}
}

// emptiedGlobs finds the globs of a scope that have emptied. While another still matches, the scope is only narrower.
func emptiedGlobs(view *evidence.View, globs []string) map[string]Finding {
	findings := map[string]Finding{}
	isAlive := false
	for _, glob := range globs {
		last, hasEmptied := emptied(view, glob)
		ever, _ := view.GlobState(glob)
		// A glob such as *.py was meant for every folder, whatever file it once matched at the root.
		mayBeUnanchored := !ever || (hasEmptied && strings.HasPrefix(glob, "*."))
		switch {
		case mayBeUnanchored && matchesAtAnyDepth(view, glob):
			findings[glob] = Finding{Message: glob + " matches nothing, since a glob starts at the root. **/" + glob + " would."}
		case hasEmptied:
			findings[glob] = globFinding(view, glob, last)
		case ever:
			isAlive = true
		}
	}
	for glob, f := range findings {
		f.Kind, f.Ref = ScopeEmpty, glob
		f.Doubt = cmp.Or(doubtIf(!f.HasChange(), WasNeverMatch), doubtIf(isAlive && f.Replacement == "", HasOtherGlobs))
		findings[glob] = f
	}
	return findings
}

func matchesAtAnyDepth(view *evidence.View, glob string) bool {
	_, now := view.GlobState("**/" + glob)
	return now
}

func checkEntryGlobs(view *evidence.View, globs []string) (findings []Finding) {
	empty := emptiedGlobs(view, globs)
	for _, glob := range globs {
		if f, ok := empty[glob]; ok {
			f.Field = globsField
			findings = append(findings, f)
		}
	}
	return findings
}

// globToWeigh returns a rule file's glob from the root. One that has ever matched as it is written is taken at its word,
// which is what a move can be followed for. Any other is read as its assistant reads it, such as *.py at any depth.
func globToWeigh(view *evidence.View, source instructions.Source, written string) (string, bool) {
	literal, err := source.AnchorGlob(written)
	if err != nil {
		return "", false
	}
	translated, err := source.TranslateGlob(written)
	if err != nil || len(translated) > 1 || translated[0] == literal {
		return literal, true
	}
	_, worksNow := view.GlobState(translated[0])
	if ever, _ := view.GlobState(literal); ever && !worksNow {
		return literal, true
	}
	return translated[0], true
}

// checkFileGlobs checks the globs in a rule file's front matter.
func checkFileGlobs(view *evidence.View, d *Document) (findings []Finding) {
	text := d.Subject.Text
	keys, _ := markdown.ParseKeys(text)
	key := keys.Get(d.source.Format.GlobsKey())
	if keys.IsTrue("alwaysApply") || d.isForOtherProjects() {
		return nil
	}
	var globs, written []string
	for _, item := range key.List() {
		if glob, ok := globToWeigh(view, d.source, item); ok {
			globs = append(globs, glob)
			written = append(written, item)
		}
	}
	empty := emptiedGlobs(view, globs)
	done := key.Start
	for i, glob := range globs {
		at := strings.Index(text[done:key.End], written[i])
		if at < 0 {
			continue // it was written with escapes
		}
		start := done + at
		done = start + len(written[i])
		f, ok := empty[glob]
		if !ok || view.HasFile(d.source.Matcher(written[i:i+1])) {
			continue
		}
		f.Ref, f.Start = written[i], start
		if written[i] != glob && f.Replacement != "" {
			f.Replacement = withFolderMoved(written[i], d.scope, f.OldPath, knowledge.FromRoot(f.MovedTo))
		}
		findings = append(findings, f)
	}
	return findings
}

// withFolderMoved rewrites the start of a rule's glob, which is from the root or from the rule's own scope. It returns "" if it cannot.
func withFolderMoved(written string, scope, old, moved knowledge.Path) string {
	rest := strings.TrimPrefix(strings.TrimPrefix(written, "./"), "/")
	lead := strings.TrimSuffix(written, rest)
	for _, base := range []knowledge.Path{knowledge.Root, scope} {
		from, to := globFrom(base, old), globFrom(base, moved)
		if after, ok := strings.CutPrefix(rest, from); ok && from != "" && to != "" && (after == "" || after[0] == '/') {
			return lead + to + after
		}
	}
	return ""
}
