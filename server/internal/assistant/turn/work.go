package turn

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Work is what an assistant has edited.
type Work struct {
	// Base is a commit from before the edits.
	Base string
	// Before has each file that it added, edited or removed, with the text that it found there.
	Before map[knowledge.Path]string
}

// After adds earlier work, that has not been checked.
func (w Work) After(earlier Work) Work {
	before := map[knowledge.Path]string{}
	maps.Copy(before, w.Before)
	maps.Copy(before, earlier.Before)
	return Work{Base: cmp.Or(earlier.Base, w.Base), Before: before}
}

// Work returns what has been edited since the start, whether or not it has been committed.
func (s Start) Work(ctx context.Context, in checkout.Checkout) (Work, error) {
	head, err := in.Head(ctx)
	if err != nil || head.Commit == "" {
		return Work{}, err
	}
	if isHalfway, err := isMerging(ctx, in); isHalfway || err != nil {
		return Work{}, err
	}
	work := Work{Base: s.Commit, Before: map[knowledge.Path]string{}}
	arrivedIn := map[knowledge.Path]string{}
	for _, a := range s.arrivals(ctx, in, head.Commit) {
		paths, err := changedBetween(ctx, in, a.from, a.to)
		if err != nil {
			return Work{}, err
		}
		for _, path := range paths {
			arrivedIn[path] = a.to
		}
		if !a.followsCommit {
			work.Base = a.to
		}
	}
	paths, err := s.candidates(ctx, in, work.Base, head.Commit)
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
	maps.Copy(atStart, s.Uncommitted)
	for _, path := range paths {
		before, now := atStart[path], onDisk(in, path)
		isEdited := differs(before, now)
		if brought, hasArrived := arrived[path]; hasArrived {
			// Where the person's edits were merged with what arrived, the assistant's cannot be told from them.
			_, wasUncommitted := s.Uncommitted[path]
			isEdited = isEdited && !wasUncommitted && differs(brought, now)
			before = brought
		}
		if isEdited {
			work.Before[path] = before.Text
		}
	}
	return work, nil
}

// candidates lists the files that may have been edited.
func (s Start) candidates(ctx context.Context, in checkout.Checkout, base, head string) ([]knowledge.Path, error) {
	paths, err := uncommitted(ctx, in)
	if err != nil {
		return nil, err
	}
	inCommits, err := changedBetween(ctx, in, base, head)
	paths = slices.Concat(paths, inCommits, slices.Collect(maps.Keys(s.Uncommitted)))
	// Git is asked for them by the line.
	paths = slices.DeleteFunc(paths, func(path knowledge.Path) bool { return strings.ContainsAny(string(path), "\r\n") })
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func differs(before, now content) bool {
	return before.Exists != now.Exists || (!before.IsUnread && !now.IsUnread && before.Text != now.Text)
}

// committed reads each file from the commit that commitOf names for it, if it names one.
func committed(
	ctx context.Context, in checkout.Checkout, paths []knowledge.Path, commitOf func(knowledge.Path) string,
) (map[knowledge.Path]content, error) {
	contents := map[knowledge.Path]content{}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path knowledge.Path) bool { return commitOf(path) == "" })
	if len(paths) == 0 {
		return contents, nil
	}
	var names strings.Builder
	for _, path := range paths {
		names.WriteString(commitOf(path) + ":" + path.Rel() + "\n")
	}
	out, err := in.GitWithInput(ctx, names.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		object, rest, isThere := checkout.CutObject(out)
		out = rest
		if !isThere {
			contents[path] = content{}
			continue
		}
		text, err := textfile.Decode([]byte(object))
		contents[path] = contentOf(text.Content, err)
	}
	return contents, nil
}
