package check

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/review"
)

// dropInherited takes out of a staged merge's findings and questions those that came with the other branch.
// What is left is the merge's own doing, as when one side names a file that the other removed.
func (p Pipeline) dropInherited(ctx context.Context, j job, checked *Checked) error {
	j.withPossible, j.marksUnmerged = true, false
	for _, parent := range p.commitsBeingMerged() {
		if len(checked.Findings)+len(checked.Review) == 0 {
			return nil
		}
		j.parent, j.since = parent, parent
		caused, err := p.run(ctx, j)
		if err != nil {
			return err
		}
		// That side may know nothing of a finding, such as one about a file that it never had.
		j.since = ""
		known, err := p.run(ctx, j)
		if err != nil {
			return err
		}
		checked.Findings = slices.DeleteFunc(checked.Findings, func(f drift.Finding) bool {
			return !caused.hasAt(f) && (known.hasAt(f) || f.Kind == drift.GuardBroken)
		})
		checked.Review = slices.DeleteFunc(checked.Review, func(item review.Item) bool {
			return !slices.ContainsFunc(caused.Review, func(other review.Item) bool { return other.Place() == item.Place() })
		})
	}
	return nil
}

// hasAt goes by the place, since the two sides' histories may give one finding different evidence, and so different ids.
func (c Checked) hasAt(f drift.Finding) bool {
	return slices.ContainsFunc(c.Findings, func(other drift.Finding) bool {
		return other.Subject.Key() == f.Subject.Key() && other.Start == f.Start && other.Ref == f.Ref
	})
}

// commitsBeingMerged returns the next commit's parents beside HEAD.
func (p Pipeline) commitsBeingMerged() (commits []string) {
	if !p.Folder.Checkout.HasGit() {
		return nil
	}
	if heads, err := os.ReadFile(filepath.Join(p.Folder.Checkout.GitDir, "MERGE_HEAD")); err == nil {
		return strings.Fields(string(heads))
	}
	// Git runs the hook pre-merge-commit before it writes that file, with a variable named for each.
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if commit, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
			commits = append(commits, commit)
		}
	}
	return commits
}
