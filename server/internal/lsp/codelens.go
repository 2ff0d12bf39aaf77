package lsp

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// CodeLens implements protocol.Server.
// Above a flagged entry, or the heading of a flagged section, it shows what can be done and the reason.
// The reason is last, since an editor cuts off what it has no room for.
func (s *Server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, err error) {
	d, err := s.openDocument(ctx, params.TextDocument.URI)
	switch {
	case d == nil || err != nil:
	case d.ref.ID == "":
		lenses, err = s.headingLenses(ctx, d)
	default:
		var entry api.EntryResult
		if entry, err = d.entry(ctx); err == nil {
			lenses, err = s.entryLenses(ctx, d, entry.Entry, protocol.Position{})
		}
	}
	return lenses, unlessAbsent(err)
}

// unlessAbsent drops the errors that only mean that there is nothing to show: no workspace, or an entry purged while its tab was open.
func unlessAbsent(err error) error {
	if code := knowledge.CodeOf(err); code == knowledge.NotFound || code == knowledge.NoWorkspace {
		return nil
	}
	return err
}

func (s *Server) headingLenses(ctx context.Context, d *document) (lenses []protocol.CodeLens, err error) {
	files, err := d.caller.Pipeline.Library().Use(ctx, []instructions.File{d.file})
	if err != nil {
		return nil, err
	}
	for _, section := range files[0].Sections {
		more, err := s.entryLenses(ctx, d, section.Entry(), positionOf(d.text, section.HeadingStart))
		if err != nil {
			return nil, err
		}
		lenses = append(lenses, more...)
	}
	return lenses, nil
}

func (s *Server) entryLenses(ctx context.Context, d *document, entry knowledge.Entry, at protocol.Position) ([]protocol.CodeLens, error) {
	ref := d.ref
	ref.ID, ref.RefreshID = entry.ID, entry.OpenTaskID()
	lens := func(title, command string) protocol.CodeLens {
		return protocol.CodeLens{
			Range:   protocol.Range{Start: at, End: at},
			Command: protocol.Command{Title: title, Command: command, Arguments: []protocol.LSPAny{wire.Marshal(ref)}},
		}
	}
	if entry.Archived {
		return []protocol.CodeLens{lens("Deleted, and kept in the archive: Restore", "freshet.restoreEntry")}, nil
	}
	if ref.RefreshID == "" {
		at := slices.IndexFunc(entry.Warnings, func(w knowledge.Warning) bool { return w.AppliedRefreshID != "" })
		if at < 0 {
			return nil, nil
		}
		ref.RefreshID = entry.Warnings[at].AppliedRefreshID
		repaired, _, _ := strings.Cut(entry.Warnings[at].Message, ", and this checkout")
		notice := lens("⚠ "+lensText(repaired, longestReason), "freshet.showTask")
		notice.Command.Tooltip = &entry.Warnings[at].Message
		return []protocol.CodeLens{lens("Reopen", "freshet.reopenTask"), notice}, nil
	}
	task, err := api.GetRefresh.Call(ctx, d.caller.Workspace, api.GetRefreshParams{RefreshID: ref.RefreshID})
	if err != nil {
		return nil, err
	}
	var lenses []protocol.CodeLens
	switch {
	case task.Status != knowledge.InProgress:
		lenses = append(lenses, lens("Repair with assistant", "freshet.repairWithAssistant"))
	case task.ClaimedBy == d.person(ctx):
		lenses = append(lenses, lens("Release my claim", "freshet.releaseTask"))
	default:
		held := ref
		held.ClaimedBy = lensText(task.ClaimedBy, longestHolder)
		holder := lens("Being repaired by "+held.ClaimedBy, "freshet.showTask")
		holder.Command.Arguments = []protocol.LSPAny{wire.Marshal(held)}
		lenses = append(lenses, holder, lens("Take over", "freshet.takeOver"))
	}
	if task.Status == knowledge.InProgress {
		s.refreshLensesAt(task.LeaseEndsAt)
	}
	reason := lens("⚠ "+lensText(task.Reason, longestReason), "freshet.showTask")
	reason.Command.Tooltip = &task.Reason
	return append(lenses, lens("Mark applied", "freshet.markApplied"), lens("Reject", "freshet.rejectTask"), reason), nil
}

// person is the name under which the editor's user claims a task.
func (d *document) person(ctx context.Context) string {
	if team, _ := d.caller.Workspace.TeamStatus(ctx, api.NoParams{}); team.URL != "" {
		return team.Email
	}
	return d.caller.Workspace.Author(ctx).Person
}

// refreshLensesAt has the editor ask again when a claim runs out, which no write announces.
func (s *Server) refreshLensesAt(end time.Time) {
	// A timer stands still while the machine sleeps, and a team's clock may be behind this one.
	wait := min(max(time.Until(end), time.Second), time.Minute)
	due := time.Now().Add(wait)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lensesDue.Before(time.Now()) || due.Before(s.lensesDue.Add(-time.Second)) {
		s.lensesDue = due
		time.AfterFunc(wait, s.refreshLenses)
	}
}

// The most characters of a user's words that a lens has.
const (
	longestReason = 70
	longestHolder = 28
)

func lensText(text string, longest int) string {
	return inert(knowledge.Shorten(strings.Join(strings.Fields(text), " "), longest))
}
