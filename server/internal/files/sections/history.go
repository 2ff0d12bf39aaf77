package sections

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sort"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// Step is one version of a section: a commit, an edit by Freshet, or a text that somebody wrote by hand and has not committed.
type Step struct {
	knowledge.Version
	// Edit is set if Freshet made it.
	Edit   *Edit
	commit *committed
}

// IsByHand reports whether the text is neither in a commit nor Freshet's doing.
func (s Step) IsByHand() bool { return s.Edit == nil && s.commit == nil }

// History lists a section's versions, oldest first. isThere is false for one that was deleted.
// If git fails, the list has Freshet's edits alone, and the error says why.
func (l *Library) History(ctx context.Context, section knowledge.Section, isThere bool) ([]Step, error) {
	edits, err := l.EditsOf(section.Origin.SectionID())
	if err != nil {
		return nil, err
	}
	commits, err := l.commits(ctx, section)
	if err == nil {
		edits = l.ofThisBranch(ctx, edits, commits, section, isThere)
	}
	steps := interleave(commits, edits)
	if isThere {
		steps = withText(steps, section, l.modifiedAt(section.Origin.File))
	}
	for i := range steps {
		steps[i].EntryID, steps[i].Number = section.Origin.SectionID(), i+1
	}
	return steps, err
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

// EditsOf returns the saved edits of a section, oldest first. They include those from before Freshet changed its heading, and so its id.
func (l *Library) EditsOf(id string) (own []Edit, err error) {
	edits, err := l.Journal().Edits()
	for _, edit := range slices.Backward(edits) {
		if edit.SectionID() == id {
			own = append(own, edit)
			id = cmp.Or(edit.Before, edit.After).Origin.SectionID()
		}
	}
	slices.Reverse(own)
	return own, err
}

func (l *Library) commits(ctx context.Context, section knowledge.Section) ([]committed, error) {
	var siblings []knowledge.Section
	if file := l.files[section.Origin.File]; file != nil {
		for _, s := range file.Sections {
			if s.Origin.Key() != section.Origin.Key() {
				siblings = append(siblings, s.Section)
			}
		}
	}
	commits, isSound := ask(ctx, l, func(view *evidence.View) []committed { return commitsOf(view, section, siblings) })
	if !isSound {
		return nil, ErrNoCommits
	}
	return commits, nil
}

// ErrNoCommits goes with a history that git could not complete.
var ErrNoCommits = knowledge.Errorf(knowledge.Internal,
	"Git could not read the history of this section's file. Run `freshet doctor` to see why.")

// interleave puts each edit after the commit that it was made on. Where that is not among these, as after a rebase, time decides.
func interleave(commits []committed, edits []Edit) (steps []Step) {
	takeCommits := func(count int) {
		for i := range commits[:count] {
			c := &commits[i]
			entry := c.Section.Entry()
			step := stepOf(knowledge.Section{Fields: entry.Fields, Origin: c.Section.Origin}, len(steps))
			step.commit, step.Committed = c, true
			step.Person, step.Commit, step.CreatedAt = c.Person, c.Commit, c.At
			steps = append(steps, step)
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
		step := stepOf(edit.Section(), len(steps))
		step.Edit, step.Action, step.Author, step.CreatedAt = edit, edit.Action, edit.Author, edit.CreatedAt
		step.Archived, step.RefreshID, step.RevertedTo = edit.After == nil, edit.RefreshID, edit.RevertedTo
		steps = append(steps, step)
	}
	takeCommits(len(commits))
	return steps
}

func stepOf(section knowledge.Section, earlier int) Step {
	version := knowledge.Version{VersionID: section.Origin.Hash, Action: knowledge.Edit, Fields: section.Fields, Origin: &section.Origin}
	if earlier == 0 {
		version.Action = knowledge.Create
	}
	return Step{Version: version}
}

// withText makes the last step one that has a section's text.
func withText(steps []Step, section knowledge.Section, at time.Time) []Step {
	if last := len(steps) - 1; last >= 0 && !steps[last].Archived && section.Origin.ReadsAs(steps[last].Origin) {
		return steps
	}
	step := stepOf(section, len(steps))
	step.CreatedAt = at
	return append(steps, step)
}

func (l *Library) modifiedAt(file knowledge.Path) time.Time {
	info, err := os.Stat(l.folder.Checkout.File(file))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().UTC().Truncate(time.Millisecond)
}

// Whole returns a step's version with its content.
func (l *Library) Whole(ctx context.Context, step Step) (knowledge.Version, error) {
	if step.commit == nil {
		return step.Version, nil
	}
	fields, isSound := ask(ctx, l, step.commit.load)
	if !isSound || fields.Content == "" {
		return step.Version, ErrNoCommits
	}
	step.Fields = fields
	return step.Version, nil
}

// number gives each of some edits, which are about to be made, its place in its section's history.
func (l *Library) number(ctx context.Context, edits []*Edit) error {
	versions := map[string]int{}
	for _, edit := range edits {
		before := *cmp.Or(edit.Before, edit.After)
		// An edit can be made and undone without git.
		steps, err := l.History(ctx, before, edit.Before != nil)
		if err != nil && !errors.Is(err, ErrNoCommits) {
			return err
		}
		for _, step := range steps {
			if step.commit != nil {
				edit.Follows = step.Commit
			}
		}
		edit.Version = cmp.Or(versions[before.Origin.SectionID()], len(steps)) + 1
		versions[edit.SectionID()] = edit.Version
	}
	return nil
}

// Deleted returns the deletions whose sections are still gone, newest first.
func (l *Library) Deleted(ctx context.Context) (deletions []Edit, err error) {
	edits, err := l.Journal().Edits()
	if err != nil {
		return nil, err
	}
	for _, edit := range NotUndone(edits) {
		if edit.After != nil {
			continue
		}
		origin := edit.Before.Origin
		file, err := l.File(ctx, origin.File, edit.Before.NodePath)
		if err != nil {
			return nil, err
		}
		// Git may have brought it back.
		isBack := func(s *Section) bool {
			return s.Origin.Hash == origin.Hash && slices.Equal(s.Origin.Heading, origin.Heading)
		}
		if file == nil || !slices.ContainsFunc(file.Sections, isBack) {
			deletions = append(deletions, edit)
		}
	}
	return deletions, nil
}

// Entry returns the section as the edit left it.
func (e Edit) Entry() knowledge.Entry {
	entry := asEntry(e.Section())
	entry.Version, entry.Archived, entry.UpdatedAt = e.Version, e.After == nil, e.CreatedAt
	return entry
}
