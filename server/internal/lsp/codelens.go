package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"freshet/server/internal/api"
	"freshet/server/internal/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/sections"
	"freshet/server/internal/wire"
)

// CodeLens implements protocol.Server.
// Above a flagged entry, or the heading of a flagged section, it shows the reason and what can be done.
func (s *Server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, err error) {
	d, err := s.openDocument(ctx, params.TextDocument.URI)
	switch {
	case d == nil || err != nil:
	case d.ref.ID == "":
		lenses, err = d.headingLenses(ctx)
	default:
		var entry api.EntryResult
		if entry, err = d.entry(ctx); err == nil {
			lenses, err = d.entryLenses(ctx, entry.Entry, protocol.Position{})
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

func (d *document) headingLenses(ctx context.Context) (lenses []protocol.CodeLens, err error) {
	files, err := d.caller.Pipeline.Library().Use(ctx, []instructions.File{d.file})
	if err != nil {
		return nil, err
	}
	for _, section := range files[0].Sections {
		more, err := d.entryLenses(ctx, subjectOf(section), positionOf(d.text, section.HeadingStart))
		if err != nil {
			return nil, err
		}
		lenses = append(lenses, more...)
	}
	return lenses, nil
}

// subjectOf returns what a heading stands for: its section, or the import that follows it or has taken its place.
func subjectOf(section *sections.Section) knowledge.Entry {
	if section.HasEditedImport() && section.Task == nil {
		return section.Import.Entry
	}
	return section.Delivered()
}

func (d *document) entryLenses(ctx context.Context, entry knowledge.Entry, at protocol.Position) ([]protocol.CodeLens, error) {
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
		notice := lens("⚠ "+lensText(repaired), "freshet.showTask")
		notice.Command.Tooltip = &entry.Warnings[at].Message
		return []protocol.CodeLens{notice, lens("Reopen", "freshet.reopenTask")}, nil
	}
	task, err := api.GetRefresh.Call(ctx, d.caller.Workspace, api.GetRefreshParams{RefreshID: ref.RefreshID})
	if err != nil {
		return nil, err
	}
	reason := lens("⚠ "+lensText(task.Reason), "freshet.showTask")
	reason.Command.Tooltip = &task.Reason
	lenses := []protocol.CodeLens{reason}
	if task.Status == knowledge.InProgress {
		held := ref
		held.ClaimedBy = task.ClaimedBy
		holder := lens("Being repaired by "+lensText(task.ClaimedBy), "freshet.showTask")
		holder.Command.Arguments = []protocol.LSPAny{wire.Marshal(held)}
		lenses = append(lenses, holder, lens("Take over", "freshet.takeOver"))
	} else {
		lenses = append(lenses, lens("Repair with assistant", "freshet.repairWithAssistant"))
	}
	return append(lenses, lens("Mark applied", "freshet.markApplied"), lens("Reject", "freshet.rejectTask")), nil
}

// lensText makes a user's words short enough to leave room for the actions.
func lensText(text string) string {
	return inert(knowledge.Shorten(strings.Join(strings.Fields(text), " "), 70))
}
