package instructions

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// repositoryOf returns the root of the innermost repository that holds a path: a submodule's, or the checkout's own.
func (f *Finder) repositoryOf(path knowledge.Path) knowledge.Path {
	for _, folder := range path.Lineage() {
		if folder != knowledge.Root && f.Checkout.Has(folder.Join(".git")) {
			return folder
		}
	}
	return knowledge.Root
}

// checkoutAt is for running git in one of the repositories that repositoryOf gives.
func (f *Finder) checkoutAt(repository knowledge.Path) checkout.Checkout {
	if repository == knowledge.Root {
		return f.Checkout
	}
	return checkout.Checkout{Root: f.Checkout.File(repository), GitDir: f.Checkout.File(repository.Join(".git"))}
}

func (f *Finder) filesOf(ctx context.Context, repository knowledge.Path) ([]knowledge.Path, error) {
	files, err := f.checkoutAt(repository).Files(ctx)
	if repository != knowledge.Root {
		for i, file := range files {
			files[i] = repository + file
		}
	}
	return files, err
}

// inInnerRepository lists the files of the submodule that a folder is in, which the checkout's own list lacks.
func (f *Finder) inInnerRepository(ctx context.Context, folder knowledge.Path) ([]knowledge.Path, error) {
	if repository := f.repositoryOf(folder); repository != knowledge.Root {
		return f.filesOf(ctx, repository)
	}
	return nil, nil
}

// AddSubmodules adds the instruction files of the submodules that are below the paths which were asked for.
func (f *Found) AddSubmodules(ctx context.Context) error {
	for _, asked := range f.Asked {
		if err := f.addSubmodulesOf(ctx, f.repositoryOf(asked), asked); err != nil {
			return err
		}
	}
	f.FollowImports()
	return nil
}

func (f *Found) addSubmodulesOf(ctx context.Context, repository, below knowledge.Path) error {
	for _, root := range f.submodules(ctx, repository) {
		if !below.Covers(root) || f.Config.Excludes(root) {
			continue
		}
		listed, err := f.filesOf(ctx, root)
		if err != nil {
			return err
		}
		f.Listed = slices.Concat(f.Listed, listed)
		f.addRecognized(root, slices.Concat(f.behindLinks(listed), listed))
		if err := f.addSubmodulesOf(ctx, root, below); err != nil {
			return err
		}
	}
	return nil
}

// everyCandidate lists the files of a repository and its submodules, with the ignored ones that may be instructions.
func (f *Finder) everyCandidate(ctx context.Context, repository knowledge.Path) ([]knowledge.Path, error) {
	if !f.checkoutAt(repository).HasGit() {
		return f.filesOf(ctx, repository)
	}
	// git walks the whole checkout for each list, so it makes the two at once.
	var listed []knowledge.Path
	var listing errgroup.Group
	listing.Go(func() (err error) {
		listed, err = f.filesOf(ctx, repository)
		return err
	})
	ignored, err := f.ignoredCandidates(ctx, repository)
	if err := cmp.Or(listing.Wait(), err); err != nil {
		return nil, err
	}
	files := slices.Concat(listed, ignored)
	for _, submodule := range f.submodules(ctx, repository) {
		inner, err := f.everyCandidate(ctx, submodule)
		if err != nil {
			return nil, err
		}
		files = append(files, inner...)
	}
	return files, nil
}

// ignoredCandidates looks for instruction files in each folder that has something which git ignores.
func (f *Finder) ignoredCandidates(ctx context.Context, repository knowledge.Path) (files []knowledge.Path, err error) {
	ignored, err := f.checkoutAt(repository).Git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	visited := map[knowledge.Path]bool{}
	for name := range strings.FieldsFuncSeq(ignored, func(r rune) bool { return r == 0 }) {
		path := repository.Join(name)
		if !strings.HasSuffix(name, "/") && !strings.Contains("/"+name, "/.") {
			files = append(files, path)
			continue
		}
		folder, ok := toolsFolderAbove(path)
		if !ok {
			folder = path.Dir()
		}
		if !visited[folder] {
			visited[folder] = true
			files = append(files, f.governing(folder)...)
		}
	}
	return files, nil
}

// submodules lists those that are checked out.
func (f *Finder) submodules(ctx context.Context, repository knowledge.Path) (roots []knowledge.Path) {
	if !f.Checkout.Has(repository.Join(".gitmodules")) {
		return nil
	}
	// A file that git cannot read declares none.
	settings, _ := f.checkoutAt(repository).Git(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(settings, "\x00") {
		_, name, _ := strings.Cut(setting, "\n")
		root := repository.Join(name)
		target, _ := f.Checkout.Follow(root)
		if root != repository && repository.Covers(root) && target == root && f.Checkout.Has(root.Join(".git")) {
			roots = append(roots, root)
		}
	}
	return roots
}

// ignored returns those of some real paths that git ignores and does not track.
func (f *Finder) ignored(ctx context.Context, files []knowledge.Path) (map[knowledge.Path]bool, error) {
	ignored := map[knowledge.Path]bool{}
	if !f.Checkout.HasGit() {
		return ignored, nil
	}
	// git answers only for its own repository, so of an inner one it is asked about the folder.
	asked := map[knowledge.Path]string{}
	for _, file := range files {
		for path := file; path != knowledge.Root; {
			repository := f.repositoryOf(path.Dir())
			asked[repository] += "./" + path.Below(repository) + "\x00"
			path = repository
		}
	}
	for repository, names := range asked {
		answer, err := f.checkoutAt(repository).GitWithInput(ctx, names, "check-ignore", "-z", "--stdin")
		if err != nil && checkout.ExitCode(err) != 1 { // 1 means that none is
			return nil, err
		}
		for name := range strings.FieldsFuncSeq(answer, func(r rune) bool { return r == 0 }) {
			for _, file := range files {
				if repository.Join(name).Covers(file) {
					ignored[file] = true
				}
			}
		}
	}
	return ignored, nil
}
