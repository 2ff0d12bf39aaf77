package sections

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

// An assistant that has claimed a task may edit the file with its own tools. Its edit is saved like one of Freshet's
// when it resolves the task, so that it has a name in the history and can be taken back.

// claimedText is a file as an assistant found it, which neither the store nor git may have.
type claimedText struct {
	Origin knowledge.Origin `json:"origin"`
	Text   string           `json:"text"`
	// LastEdit is the number of the journal's latest edit at that time.
	LastEdit int `json:"last_edit"`
}

func (j Journal) claimsDir() string { return filepath.Join(j.Dir, "claims") }

func (j Journal) claimFile(refreshID string) string {
	return filepath.Join(j.claimsDir(), knowledge.Digest(refreshID))
}

// NoteClaim keeps the text of a section that an assistant has claimed. A claim that is only renewed keeps the first text.
func (l *Library) NoteClaim(refreshID string, section *Section, isRenewed bool) error {
	journal := l.Journal()
	if _, err := os.Stat(journal.claimFile(refreshID)); err == nil && isRenewed {
		return nil
	}
	if err := os.MkdirAll(journal.claimsDir(), 0o700); err != nil {
		return err
	}
	claimed := claimedText{Origin: section.Origin, Text: section.File.Text, LastEdit: journal.lastBegun()}
	return textfile.WriteOwn(journal.claimFile(refreshID), wire.Marshal(claimed), textfile.Private)
}

// ForgetClaim drops the text that NoteClaim kept, if it kept any.
func (l *Library) ForgetClaim(refreshID string) { _ = os.Remove(l.Journal().claimFile(refreshID)) }

// CreditRepair saves what has become of a claimed section as the caller's edit. now is nil if it was removed. The library must be locked.
func (l *Library) CreditRepair(ctx context.Context, refreshID string, now *Section) error {
	var claimed claimedText
	data, err := os.ReadFile(l.Journal().claimFile(refreshID))
	if err != nil || json.Unmarshal(data, &claimed) != nil {
		return nil // it was claimed in another worktree, or not at all
	}
	edit, err := l.editSince(ctx, claimed, now)
	if edit == nil || err != nil {
		return err
	}
	defer l.Forget()
	edit.RefreshID, edit.Author, edit.CreatedAt = refreshID, l.store.Author(ctx), l.home.Now().UTC().Truncate(time.Millisecond)
	if err := l.number(ctx, []*Edit{edit}); err != nil {
		return err
	}
	return l.Journal().record([]*Edit{edit}, func() error { return nil })
}

// editSince returns nil if the history has the change already: as a commit, or in part as an edit through Freshet.
func (l *Library) editSince(ctx context.Context, claimed claimedText, now *Section) (*Edit, error) {
	file := l.files[claimed.Origin.File]
	since, err := l.Journal().After(claimed.LastEdit)
	isOfIt := func(e Edit) bool { return e.Before != nil && e.Before.Origin.Key() == claimed.Origin.Key() }
	if file == nil || err != nil || slices.ContainsFunc(since, isOfIt) {
		return nil, err
	}
	d := &draft{source: file.Source, text: claimed.Text}
	old, err := d.find(claimed.Origin)
	if err != nil {
		return nil, err
	}
	if now == nil {
		return d.removalOf(old)
	}
	steps, err := l.history(ctx, now.Section, true)
	if err != nil || !steps[len(steps)-1].isByHand() {
		return nil, err
	}
	splice := newSplice(claimed.Text, startOf(file.Source, old), old.End, now.File.Text[startOf(file.Source, now.Located):now.End])
	isWholeFile := splice.Start < old.HeadingStart
	return &Edit{Action: knowledge.Edit, Before: &old.Section, After: &now.Section, Splice: splice, IsWholeFile: isWholeFile}, nil
}

// removalOf returns nil for a section that is its whole file, whose bytes and mode were not kept.
func (d *draft) removalOf(s instructions.Located) (*Edit, error) {
	if d.source.IsOneSection() {
		return nil, nil
	}
	edits, err := d.remove([]instructions.Located{s})
	return &edits[0], err
}
