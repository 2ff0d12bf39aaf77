package turn

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// maxReadBytes is how much committed text is read. Of the files past it, only moves and removals are seen.
const maxReadBytes = 16 << 20

// ErrMerging says that the work cannot be told yet from what a merge is bringing in.
var ErrMerging = errors.New("git is halfway through a merge")

// Work is what an assistant has edited.
type Work struct {
	// Base is a commit from before the edits.
	Base string
	// Before has each file that it added, edited or removed, with the text that it found there.
	Before map[knowledge.Path]string
}

// Work returns what has been edited since the start, whether or not it has been committed.
func (s Start) Work(ctx context.Context, in checkout.Checkout) (Work, error) {
	head, err := in.Head(ctx)
	if err != nil || head.Commit == "" {
		return Work{}, err
	}
	if err := checkNotMerging(ctx, in); err != nil {
		return Work{}, err
	}
	if s, err = s.complete(ctx, in); err != nil {
		return Work{}, err
	}
	base, arrivedIn, err := s.arrivedFiles(ctx, in, head.Commit)
	if err != nil {
		return Work{}, err
	}
	// After a switch to an unrelated branch, the commits from before it are in no history that can be checked.
	if base != head.Commit {
		if _, err := in.Git(ctx, "merge-base", base, head.Commit); checkout.ExitCode(err) == 1 {
			base = head.Commit
		}
	}
	paths, err := s.candidates(ctx, in, base, head.Commit)
	if err != nil {
		return Work{}, err
	}
	atStart, err := committed(ctx, in, paths, func(knowledge.Path) string { return s.Commit })
	if err != nil {
		return Work{}, err
	}
	arrived, err := committed(ctx, in, paths, func(path knowledge.Path) string { return arrivedIn[path] })
	if err != nil {
		return Work{}, err
	}
	work := Work{Base: base, Before: map[knowledge.Path]string{}}
	for _, path := range paths {
		before, isEdited := s.compare(in, path, atStart[path])
		if brought, hasArrived := arrived[path]; hasArrived {
			var isKnown bool
			before, isKnown = s.afterArrival(path, atStart[path], brought)
			isEdited = isEdited && isKnown && differs(in, path, before) && differs(in, path, brought)
		}
		if isEdited {
			work.Before[path] = before.text
		}
	}
	return work, nil
}

// afterArrival returns what a file was once other work had arrived in it, together with the person's uncommitted edits.
// If those were not kept or do not merge, the assistant's cannot be told from them.
func (s Start) afterArrival(path knowledge.Path, inCommit, brought content) (_ content, isKnown bool) {
	if _, wasUncommitted := s.Stamps[path]; !wasUncommitted {
		return brought, true
	}
	persons, isKept := s.Texts[path]
	if !isKept || !brought.exists || brought.isUnread || inCommit.isUnread {
		return brought, false
	}
	merged, isClean := textfile.Merge(inCommit.text, brought.text, persons)
	return content{exists: true, text: merged}, isClean
}

// compare returns the best that is known of a file at the start, and whether it has changed since.
func (s Start) compare(in checkout.Checkout, path knowledge.Path, inCommit content) (before content, isEdited bool) {
	stamp, wasUncommitted := s.Stamps[path]
	text, isKept := s.Texts[path]
	switch {
	case isKept:
		before = content{exists: true, text: text}
	case !wasUncommitted:
		before = inCommit
	case stamp != "":
		return inCommit, stamp != stampOf(in, path)
	}
	return before, differs(in, path, before)
}

// candidates lists the files that may have been edited.
func (s Start) candidates(ctx context.Context, in checkout.Checkout, base, head string) ([]knowledge.Path, error) {
	paths, err := uncommitted(ctx, in)
	if err != nil {
		return nil, err
	}
	inCommits, err := changedBetween(ctx, in, base, head)
	paths = slices.Concat(paths, inCommits, slices.Collect(maps.Keys(s.Stamps)))
	// Git is asked for them by the line.
	paths = slices.DeleteFunc(paths, func(path knowledge.Path) bool { return strings.ContainsAny(string(path), "\r\n") })
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// differs reports whether a file is no longer as it was.
func differs(in checkout.Checkout, path knowledge.Path, before content) bool {
	if !before.exists || before.isUnread {
		return before.exists != in.Has(path)
	}
	now := current(in, path)
	return !now.exists || (!now.isUnread && before.text != now.text)
}

// committed reads each file from the commit that commitOf names for it, if it names one.
func committed(
	ctx context.Context, in checkout.Checkout, paths []knowledge.Path, commitOf func(knowledge.Path) string,
) (map[knowledge.Path]content, error) {
	paths = filter(paths, func(path knowledge.Path) bool { return commitOf(path) != "" })
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = commitOf(path) + ":" + path.Rel()
	}
	objects, err := in.Objects(ctx, names, maxReadBytes)
	contents := map[knowledge.Path]content{}
	for i, object := range objects {
		contents[paths[i]] = content{exists: object.Exists, isUnread: object.IsTooLarge}
		if object.Exists && !object.IsTooLarge {
			contents[paths[i]] = contentOf(textfile.Decode([]byte(object.Content)))
		}
	}
	return contents, err
}
