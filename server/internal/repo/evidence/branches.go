package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// DefaultBranch is the branch that work is merged into.
type DefaultBranch struct {
	// Name is empty if the repository has no branch that looks like one.
	Name string
	refs []string
	// ahead is the commits of HEAD that it lacks.
	ahead map[string]bool
}

// DefaultBranch finds the default branch: the one that origin calls so, or failing that one with a usual name.
func (v *View) DefaultBranch() DefaultBranch {
	listing, _ := v.git("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes/origin")
	var refs []string
	names := []string{"main", "master", "trunk"}
	for line := range strings.Lines(listing) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs = append(refs, ref)
		if ref == "refs/remotes/origin/HEAD" {
			names = slices.Insert(names, 0, strings.TrimPrefix(target, "refs/remotes/origin/"))
		}
	}
	for _, name := range names {
		own := []string{"refs/heads/" + name, "refs/remotes/origin/" + name}
		own = slices.DeleteFunc(own, func(ref string) bool { return !slices.Contains(refs, ref) })
		if len(own) > 0 && v.head().Commit != "" {
			ahead, _ := v.git(slices.Concat([]string{"rev-list", "HEAD", "--not"}, own, []string{"--"})...)
			return DefaultBranch{Name: name, refs: own, ahead: knowledge.SetOf(ahead)}
		}
	}
	return DefaultBranch{}
}

// Lacks reports whether a change has yet to reach the branch. commit is "" for an uncommitted one.
// After a squash merge the commit never arrives, so the loss of the path that it removed counts too.
func (v *View) Lacks(branch DefaultBranch, commit string, removedPath knowledge.Path) bool {
	if commit != "" && !branch.ahead[commit] {
		return false
	}
	return commit == "" || removedPath == "" || !slices.ContainsFunc(branch.refs, func(ref string) bool {
		listed, ok := v.git("--literal-pathspecs", "ls-tree", ref, "--", removedPath.Rel())
		return ok && listed == ""
	})
}

// IsCalled reports whether a repository's name on a code host is this one's, going by its remotes and its folder.
func (v *View) IsCalled(name string) bool {
	known := v.remember(func() string {
		remotes := v.gitMay("config", "--get-regexp", `^remote\..*\.url$`)
		names := []string{v.checkout.Name()}
		for word := range strings.FieldsSeq(remotes) {
			names = append(names, strings.TrimSuffix(path.Base(word), ".git"))
		}
		return strings.Join(names, "\n")
	}, "names", v.checkout.Root, v.stamp(filepath.Join(v.checkout.CommonDir, "config")))
	// A clone is often named for its owner too, as in acme-shop.
	return slices.ContainsFunc(strings.Split(strings.ToLower(known), "\n"), func(own string) bool {
		before, ok := strings.CutSuffix(own, strings.ToLower(name))
		return ok && (before == "" || strings.ContainsAny(before[len(before)-1:], "-_+."))
	})
}
