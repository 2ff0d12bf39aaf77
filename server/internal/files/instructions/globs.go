package instructions

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// dialect is how an assistant reads the globs of its rule files. The zero value is Freshet's own reading.
type dialect struct {
	// translate returns Freshet's globs for one of the assistant's, from the folder that the file governs.
	translate   func(glob string) []string
	ignoresCase bool
	// negates is set if a glob that starts with ! takes files out.
	negates bool
}

var (
	claudeGlobs   = dialect{translate: likeGitignore, ignoresCase: true, negates: true}
	vsCodeGlobs   = dialect{translate: atAnyDepth, ignoresCase: true}
	continueGlobs = dialect{negates: true}
)

// atAnyDepth is VS Code's reading: a relative glob may start in any folder.
func atAnyDepth(glob string) []string {
	switch {
	case glob == "*":
		return []string{"**"}
	case strings.HasPrefix(glob, "/"), strings.HasPrefix(glob, "./"), strings.HasPrefix(glob, "**/"), glob == "**":
		return []string{glob}
	}
	return []string{"**/" + glob}
}

// likeGitignore is Claude's reading. It drops a final /**, and then a name with no slash matches at any depth,
// and a folder that matches brings all that is in it.
func likeGitignore(written string) (globs []string) {
	for _, glob := range splitAlternatives(written) {
		name := strings.TrimSuffix(strings.TrimSuffix(glob, "/**"), "/")
		isFolder := name != glob
		switch {
		case name == "*" || name == "**" || name == "":
			return []string{"**"}
		case !strings.Contains(name, "/"):
			name = "**/" + name
		}
		if isFolder || !namesFiles(name) {
			name += "/**"
		}
		globs = append(globs, name)
	}
	return globs
}

// namesFiles reports whether a glob needs no /** after it: it has an extension, or already reaches every depth.
func namesFiles(glob string) bool {
	return strings.HasSuffix(glob, "**/*") || strings.Contains(strings.TrimPrefix(path.Base(glob), "."), ".")
}

// splitAlternatives expands the first {a,b} that has a slash in it, since a slash decides where each of its globs starts.
func splitAlternatives(glob string) (globs []string) {
	before, rest, _ := strings.Cut(glob, "{")
	group, after, isClosed := strings.Cut(rest, "}")
	if !isClosed || !strings.Contains(group, "/") || strings.Contains(group, "{") {
		return []string{glob}
	}
	for alternative := range strings.SplitSeq(group, ",") {
		globs = append(globs, before+alternative+after)
	}
	return globs
}

// TranslateGlob returns the globs from the root that match what one of the file's own does for its assistant, but for case.
func (s Source) TranslateGlob(written string) (globs []string, err error) {
	anchored, err := s.AnchorGlob(written)
	translate := s.Format.row().globs.translate
	if err != nil || translate == nil {
		return []string{anchored}, err
	}
	written = strings.TrimSpace(written)
	if s.Scope != knowledge.Root && strings.HasPrefix(written, s.Scope.Rel()+"/") {
		written = "/" + written // it is written from the root, and stays there
	}
	for _, glob := range translate(written) {
		if glob, err = s.AnchorGlob(glob); err != nil {
			return nil, err
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

var globSyntax = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`)

// AnchorGlob turns a glob of the file's front matter into one from the root, and takes it at its word.
func (s Source) AnchorGlob(glob string) (string, error) {
	if strings.HasPrefix(glob, "!") {
		return "", knowledge.Errorf(knowledge.InvalidArgs, "Negated globs are not supported.")
	}
	cleaned, err := knowledge.CleanGlob(glob)
	// Authors of nested rule files write globs both from the file's folder and from the root.
	if folder := s.Scope.Rel() + "/"; err == nil && s.Scope != knowledge.Root && !strings.HasPrefix(cleaned, folder) {
		cleaned = globSyntax.Replace(folder) + cleaned
	}
	return cleaned, err
}

// Matcher returns the test of some globs of the file's front matter, as its assistant reads them. The last that matches decides.
func (s Source) Matcher(written []string) func(knowledge.Path) bool {
	type test struct {
		matches  func(knowledge.Path) bool
		includes bool
	}
	reading := s.Format.row().globs
	fold := func(text string) string { return text }
	if reading.ignoresCase {
		fold = strings.ToLower
	}
	var tests []test
	for _, item := range written {
		item, isNegated := strings.CutPrefix(item, "!")
		globs, err := s.TranslateGlob(item)
		if err != nil || (isNegated && !reading.negates) {
			continue
		}
		for _, glob := range globs {
			tests = append(tests, test{knowledge.CompileGlob(fold(glob)), !isNegated})
		}
	}
	return func(file knowledge.Path) bool {
		file = knowledge.Path(fold(string(file)))
		for _, t := range slices.Backward(tests) {
			if t.matches(file) {
				return t.includes
			}
		}
		return false
	}
}

// storedGlobs turns the file's globs into an entry's, and notes those that an entry cannot hold.
// If none is left the entry waits to be asked for, which is safer than applying everywhere.
func (s Source) storedGlobs(fields *knowledge.Fields) (notes []string) {
	written := fields.Globs
	fields.Globs = nil
	isEverything := false
	for _, item := range written {
		globs, err := s.TranslateGlob(item)
		switch {
		case strings.HasPrefix(item, "!"):
			notes = append(notes, fmt.Sprintf("The glob %s was left out: an entry's globs cannot be negated.", knowledge.Quote(item)))
		case err != nil || len(fields.Globs)+len(globs) > knowledge.MaxScopeItems:
			notes = append(notes, fmt.Sprintf("The glob %s was left out: it is invalid, or past the limit of %d.",
				knowledge.Quote(item), knowledge.MaxScopeItems))
		default:
			fields.Globs = append(fields.Globs, globs...)
			isEverything = isEverything || s.meansEverything(item)
		}
	}
	if isEverything {
		fields.Globs = nil
	} else if len(written) > 0 && len(fields.Globs) == 0 {
		fields.Activation = knowledge.OnRequest
	}
	return notes
}

func (s Source) meansEverything(written string) bool {
	return written == "**" || written == "**/*" || (written == "*" && s.Format.row().globs.translate != nil)
}

// AppliesTo reports whether the section governs a file or folder. Unlike its Globs, which are what an entry can
// hold, this follows the file's assistant in ignoring case and in what a negated glob takes out.
func (l Located) AppliesTo(path knowledge.Path) bool {
	if slices.ContainsFunc(l.RelatedPaths, func(related knowledge.Path) bool { return related.Covers(path) }) {
		return true
	}
	matches := func(written WrittenGlobs) bool {
		return written.Source.Scope.Covers(path) && written.Source.Matcher(written.Globs)(path)
	}
	return l.NodePath.Covers(path) && (l.Written == nil || slices.ContainsFunc(l.Written, matches))
}
