package check

import (
	"context"
	"slices"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/parallel"
)

// submodule is a repository inside the checkout, whose history the checkout's own lacks, with the files that speak of it.
type submodule struct {
	checkout checkout.Checkout
	root     knowledge.Path
	// files have their paths from root.
	files []instructions.File
	// since is the commit that the change under check has moved it from, if any.
	since string
}

// takeSubmodules takes out of a job the files that govern a submodule.
// One that only supplies rules to the repository around it, as at .cursor/rules, keeps its files there.
func (j *job) takeSubmodules(in checkout.Checkout) (all []*submodule) {
	take := func(file instructions.File) bool {
		inner, root, isInner := in.InnerAt(file.Scope)
		if !isInner || !root.Covers(file.Path) {
			return false
		}
		at := slices.IndexFunc(all, func(s *submodule) bool { return s.root == root })
		if at < 0 {
			at, all = len(all), append(all, &submodule{checkout: inner, root: root})
		}
		file.Path, file.Scope = file.Path[len(root):], knowledge.Root.Join(string(file.Scope[len(root):]))
		all[at].files = append(all[at].files, file)
		return true
	}
	j.files = slices.DeleteFunc(slices.Clone(j.files), take)
	j.linked = slices.DeleteFunc(slices.Clone(j.linked), take)
	return all
}

// isMoved reports whether a change has added the submodule or moved it to another commit, which is the one on disk.
func (s *submodule) isMoved(ctx context.Context, outer *evidence.View, change evidence.Change, j job) bool {
	s.since = outer.SubmoduleAt(change.Base, s.root)
	staged := outer.SubmoduleAt("", s.root)
	head, _ := s.checkout.Head(ctx) // its own check says why not
	if staged == s.since {
		return !j.isStaged && staged != "" && head.Commit != staged
	}
	if head.Commit != staged {
		outer.AddGap(s.introduce("The commit that the change moves it to is not checked out. Run `git submodule update`."))
	}
	return head.Commit == staged
}

// findIn checks a submodule's files against its own history, and leaves out what it has dismissed itself.
func (p Pipeline) findIn(ctx context.Context, s *submodule, j job) (findings []drift.Finding, unchecked []string) {
	view := p.Home.Evidence(s.checkout).View(ctx)
	defer view.Close()
	dismissed, err := s.checkout.Dismissed()
	if err != nil {
		view.AddGap(err.Error())
	}
	pass := drift.Pass{Context: ctx, View: view, Now: p.Home.Now(), IsForRead: j.isForRead, Documents: parallel.Map(s.files, p.Document)}
	if s.since != "" {
		change, err := view.Since(s.since)
		if err != nil {
			return nil, []string{s.introduce(err.Error())}
		}
		pass.Change = &change
	}
	findings = slices.DeleteFunc(pass.Run(min(j.most, drift.ReadsHistory)), func(f drift.Finding) bool {
		return f.IsAmong(dismissed) || (pass.Change != nil && !causedBy(view, *pass.Change, f))
	})
	if j.marksUnmerged {
		markUnmerged(view, findings)
	}
	for i, f := range findings {
		findings[i] = s.seenFromOutside(f)
	}
	for _, gap := range view.Gaps {
		unchecked = append(unchecked, s.introduce(gap))
	}
	return findings, unchecked
}

func (s *submodule) introduce(message string) string { return "In " + s.root.Rel() + ": " + message }

// seenFromOutside gives a finding the paths, and so the id, that it has in the checkout.
func (s *submodule) seenFromOutside(f drift.Finding) drift.Finding {
	f.Subject = knowledge.FileSubject(s.root+f.Subject.File, f.Subject.Text)
	f.File, f.Message = f.Subject.File.Rel(), s.introduce(f.Message)
	if f.OldPath != "" {
		f.OldPath = s.root.Join(f.OldPath.Rel())
	}
	if f.MovedTo != "" {
		f.MovedTo = s.root.Join(f.MovedTo).Rel()
	}
	f.ID = f.IDIn(f.Subject.Key())
	return f
}
