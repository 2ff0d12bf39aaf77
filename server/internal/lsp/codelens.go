package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/session"
	"freshet/server/internal/wire"
)

// CodeLens implements protocol.Server. Above a flagged entry it shows the reason and what can be done.
func (s *Server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	ref, ok := currentEntry(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	caller, err := s.open(ctx, ref.Folder)
	if err != nil {
		return nil, err
	}
	entry, err := service.GetEntry.Call(ctx, caller, service.GetEntryParams{ID: ref.ID})
	if knowledge.CodeOf(err) == knowledge.NotFound {
		return nil, nil // purged while its tab was open
	} else if err != nil {
		return nil, err
	}
	return entryLenses(ctx, caller, ref, entry.Entry, protocol.Position{})
}

func entryLenses(ctx context.Context, caller *session.Session, ref EntryRef, entry knowledge.Entry, at protocol.Position) ([]protocol.CodeLens, error) {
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
		return nil, nil
	}
	task, err := service.GetRefresh.Call(ctx, caller, service.GetRefreshParams{RefreshID: ref.RefreshID})
	if err != nil {
		return nil, err
	}
	reason := lens("⚠ "+lensText(task.Reason), "freshet.showTask")
	reason.Command.Tooltip = &task.Reason
	lenses := []protocol.CodeLens{reason}
	if task.Status == knowledge.InProgress {
		lenses = append(lenses, lens("Being repaired by "+lensText(task.ClaimedBy), "freshet.showTask"))
	} else {
		lenses = append(lenses, lens("Repair with assistant", "freshet.repairWithAssistant"))
	}
	return append(lenses, lens("Mark applied", "freshet.markApplied"), lens("Reject", "freshet.rejectTask")), nil
}

// lensText makes a user's words short enough to leave room for the actions, and keeps $(name) from becoming an icon.
func lensText(text string) string {
	return strings.ReplaceAll(knowledge.Shorten(strings.Join(strings.Fields(text), " "), 70), "$(", "$\u200b(")
}
