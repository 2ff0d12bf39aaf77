package sections

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sort"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// step is one version of a section: a commit, an edit by Freshet, or a text that somebody wrote by hand and has not committed.
type step struct {
	knowledge.Version
	// Edit is set if Freshet made it.
	Edit   *Edit
	commit *committed
}

// isByHand reports whether the text is neither in a commit nor Freshet's doing.
func (s step) isByHand() bool { return s.Edit == nil && s.commit == nil }

// history lists a section's versions, oldest first. isThere is false for one that was deleted.
// If git fails, the list has Freshet's edits alone, and the error says why.
func (l *Library) history(ctx context.Context, section knowledge.Section, isThere bool) ([]step, error) {
	commits, gitErr := l.commits(ctx, []knowledge.Section{section})
	steps, err := l.steps(ctx, section, isThere, commits[0], gitErr == nil)
	return steps, cmp.Or(err, gitErr)
}

func (l *Library) steps(ctx context.Context, section knowledge.Section, isThere bool, commits []committed, hasGit bool) ([]step, error) {
	id := section.Origin.SectionID()
	edits, err := l.ownEdits(section.Origin, isThere)
	if err != nil {
		return nil, err
	}
	if hasGit {
		edits = l.ofThisBranch(ctx, edits, commits, section, isThere)
	}
	steps := interleave(commits, edits)
	if isThere {
		steps = withText(steps, section, l.modifiedAt(section.Origin.File))
	}
	for i := range steps {
		steps[i].EntryID, steps[i].Number = id, i+1
	}
	return steps, nil
}

// ofThisBranch leaves out the edits that were made on another branch, unless they led to a text that this one has or had.
func (l *Library) ofThisBranch(ctx context.Context, edits []Edit, commits []committed, now knowledge.Section, isThere bool) (kept []Edit) {
	if len(edits) == 0 {
		return nil
	}
	head, _ := l.folder.Checkout.Head(ctx) // with no branch to go by, every edit is kept
	texts := []knowledge.Origin{now.Origin}
	for _, c := range commits {
		texts = append(texts, c.Section.Origin)
	}
	isGone := !isThere
	for _, edit := range slices.Backward(edits) {
		ledHere := isGone
		if edit.After != nil {
			ledHere = slices.ContainsFunc(texts, func(text knowledge.Origin) bool { return text.ReadsAs(&edit.After.Origin) })
		}
		if !ledHere && head.Branch != "" && edit.Branch != "" && edit.Branch != head.Branch {
			continue
		}
		kept = append(kept, edit)
		isGone = edit.Before == nil
		if !isGone {
			texts = append(texts, edit.Before.Origin)
		}
	}
	slices.Reverse(kept)
	return kept
}

// editsOf returns the saved edits of every section that has had an id, oldest first, with those from before Freshet changed its heading.
func (l *Library) editsOf(id string) (own []Edit, err error) {
	edits, err := l.Edits()
	for _, edit := range slices.Backward(edits) {
		if edit.SectionID() == id {
			own = append(own, edit)
			id = cmp.Or(edit.Before, edit.After).Origin.SectionID()
		}
	}
	slices.Reverse(own)
	return own, err
}

// commits lists those of each of some sections, which are of one file.
func (l *Library) commits(ctx context.Context, sections []knowledge.Section) ([][]committed, error) {
	isAsked := map[string]bool{}
	for _, section := range sections {
		isAsked[section.Origin.SectionID()] = true
	}
	var siblings []knowledge.Section
	if file := l.files[sections[0].Origin.File]; file != nil {
		for _, s := range file.Sections {
			if !isAsked[s.ID()] {
				siblings = append(siblings, s.Section)
			}
		}
	}
	commits, isSound := ask(ctx, l, func(view *evidence.View) [][]committed { return commitsOf(view, sections, siblings) })
	if !isSound {
		return make([][]committed, len(sections)), errNoCommits
	}
	return commits, nil
}

// errNoCommits goes with a history that git could not complete.
var errNoCommits = knowledge.Errorf(knowledge.Internal,
	"Git could not read the history of this section's file. Run `freshet doctor` to see why.")

// interleave puts each edit after the commit that it was made on. Where that is not among these, as after a rebase, time decides.
func interleave(commits []committed, edits []Edit) (steps []step) {
	takeCommits := func(count int) {
		for i := range commits[:count] {
			c := &commits[i]
			entry := c.Section.Entry()
			next := stepOf(knowledge.Section{Fields: entry.Fields, Origin: c.Section.Origin}, len(steps))
			next.commit, next.Committed = c, true
			next.Person, next.Commit, next.CreatedAt = c.Person, c.Commit, c.At
			steps = append(steps, next)
		}
		commits = commits[count:]
	}
	all := commits
	for i := range edits {
		edit := &edits[i]
		isFollowed := func(c committed) bool { return c.Commit == edit.Follows }
		if slices.ContainsFunc(all, isFollowed) {
			takeCommits(slices.IndexFunc(commits, isFollowed) + 1)
		} else {
			takeCommits(sort.Search(len(commits), func(i int) bool { return !commits[i].At.Before(edit.CreatedAt.Truncate(time.Second)) }))
		}
		if edit.Before != nil {
			steps = withText(steps, *edit.Before, edit.CreatedAt)
		}
		next := stepOf(edit.Section(), len(steps))
		next.Edit, next.Action, next.Author, next.CreatedAt = edit, edit.Action, edit.Author, edit.CreatedAt
		next.Archived, next.RefreshID, next.RevertedTo = edit.After == nil, edit.RefreshID, edit.RevertedTo
		steps = append(steps, next)
	}
	takeCommits(len(commits))
	return steps
}

func stepOf(section knowledge.Section, earlier int) step {
	version := knowledge.Version{VersionID: section.Origin.Hash, Action: knowledge.Edit, Fields: section.Fields, Origin: &section.Origin}
	if earlier == 0 {
		version.Action = knowledge.Create
	}
	return step{Version: version}
}

// withText makes the last step one that has a section's text.
func withText(steps []step, section knowledge.Section, at time.Time) []step {
	if last := len(steps) - 1; last >= 0 && !steps[last].Archived && section.Origin.ReadsAs(steps[last].Origin) {
		return steps
	}
	next := stepOf(section, len(steps))
	next.CreatedAt = at
	return append(steps, next)
}

func (l *Library) modifiedAt(file knowledge.Path) time.Time {
	info, err := os.Stat(l.folder.Checkout.File(file))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().UTC().Truncate(time.Millisecond)
}

// withContent returns a step's version with its content.
func (l *Library) withContent(ctx context.Context, step step) (knowledge.Version, error) {
	if step.commit == nil {
		return step.Version, nil
	}
	fields, isSound := ask(ctx, l, step.commit.load)
	if !isSound || fields.Content == "" {
		return step.Version, errNoCommits
	}
	step.Fields = fields
	return step.Version, nil
}

// number gives each of some edits, which are about to be made, its place in its section's history.
func (l *Library) number(ctx context.Context, edits []*Edit) error {
	byFile := map[knowledge.Path][]*Edit{}
	for _, edit := range edits {
		file := edit.Section().Origin.File
		byFile[file] = append(byFile[file], edit)
	}
	for _, edits := range byFile {
		sections := make([]knowledge.Section, len(edits))
		for i, edit := range edits {
			sections[i] = *cmp.Or(edit.Before, edit.After)
		}
		commits, gitErr := l.commits(ctx, sections) // an edit can be made and undone without git
		versions := map[string]int{}
		for i, edit := range edits {
			steps, err := l.steps(ctx, sections[i], edit.Before != nil, commits[i], gitErr == nil)
			if err != nil {
				return err
			}
			if len(commits[i]) > 0 {
				edit.Follows = commits[i][len(commits[i])-1].Commit
			}
			edit.Version = cmp.Or(versions[sections[i].Origin.SectionID()], len(steps)) + 1
			versions[edit.SectionID()] = edit.Version
		}
	}
	return nil
}

// Deleted returns the deletions whose sections are still gone, newest first.
func (l *Library) Deleted(ctx context.Context) (deletions []Edit, err error) {
	if l.deleted != nil {
		return *l.deleted, nil
	}
	edits, err := l.Edits()
	if err != nil {
		return nil, err
	}
	for _, edit := range notUndone(edits) {
		// Taking back a move deletes nothing: the text is where it was before.
		if edit.After != nil || (edit.Moved != nil && edit.Undoes != 0) {
			continue
		}
		origin := edit.Before.Origin
		file, err := l.File(ctx, origin.File, edit.Before.NodePath)
		if err != nil {
			return nil, err
		}
		if file == nil || !file.hasBack(edit) {
			deletions = append(deletions, edit)
		}
	}
	l.deleted = &deletions
	return deletions, nil
}

// hasBack reports whether a deleted section is in the file again, as after git has brought it back. An equal that never left is not it.
func (f *File) hasBack(deletion Edit) (hasText bool) {
	origin, count := deletion.Before.Origin, 0
	for _, s := range f.Sections {
		if slices.Equal(s.Origin.Heading, origin.Heading) {
			hasText = hasText || s.Origin.Hash == origin.Hash
			count++
		}
	}
	return hasText && count > deletion.Namesakes
}
