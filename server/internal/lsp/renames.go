package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
)

// renames is the updates that a window's renames have led to.
type renames struct {
	// updating guards updates, and keeps an Undo from overtaking the update that it takes back.
	updating sync.Mutex
	updates  []update
}

// rename is the part of one rename in the editor that is within one checkout.
type rename struct {
	folder string
	moves  []drift.Move
}

func (r rename) oldPaths() (paths []knowledge.Path) {
	for _, move := range r.moves {
		paths = append(paths, move.From)
	}
	return paths
}

// undoes reports whether a rename puts back all that another moved.
func (r rename) undoes(earlier rename) bool {
	isLeft := func(move drift.Move) bool { return !slices.Contains(r.moves, drift.Move{From: move.To, To: move.From}) }
	return len(earlier.moves) > 0 && r.folder == earlier.folder && !slices.ContainsFunc(earlier.moves, isLeft)
}

// place is where a file is after the rename.
func (r rename) place(file knowledge.Path) knowledge.Path {
	for _, move := range r.moves {
		if move.From.Covers(file) {
			return move.To.Join(file.Below(move.From))
		}
	}
	return file
}

// readRenames leaves out a file that moves to another checkout, for which no path can be written.
func (s *Server) readRenames(ctx context.Context, files []protocol.FileRename) (found []rename) {
	for _, file := range files {
		from, to := locationOf(file.OldURI), locationOf(file.NewURI)
		if from == "" || to == "" {
			continue
		}
		folder := s.folderOf(from)
		caller, err := s.open(ctx, folder)
		if err != nil {
			continue
		}
		old, wasInside := caller.Checkout.Relative(ctx, from)
		moved, isInside := caller.Checkout.Relative(ctx, to)
		if !wasInside || !isInside || old == knowledge.Root {
			continue
		}
		at := slices.IndexFunc(found, func(r rename) bool { return r.folder == folder })
		if at < 0 {
			at = len(found)
			found = append(found, rename{folder: folder})
		}
		found[at].moves = append(found[at].moves, drift.Move{From: old, To: moved})
	}
	return found
}

func locationOf(address string) string {
	parsed, err := uri.Parse(strings.Clone(address))
	if err != nil || !parsed.IsFile() {
		return ""
	}
	return parsed.FsPath()
}

func splitFixable(findings []drift.Finding) (fixable, left []drift.Finding) {
	for _, f := range findings {
		if f.CanFix() {
			fixable = append(fixable, f)
		} else {
			left = append(left, f)
		}
	}
	return fixable, left
}

// tellOfLeft names the places that a rename makes stale, and that no edit can mend.
func (s *Server) tellOfLeft(ctx context.Context, left []drift.Finding) {
	var places []string
	for _, f := range left {
		if f.Subject.IsFile() {
			places = append(places, fmt.Sprint(f.File, ":", f.Line))
		} else {
			places = append(places, knowledge.Quote(f.EntryTitle))
		}
	}
	if len(places) > 0 {
		s.tell(ctx, protocol.MessageTypeWarning, "The new path does not fit in "+someOf(slices.Compact(places))+". Edit that yourself.")
	}
}

// DidRenameFiles implements protocol.Server. It offers to update what names the old paths.
// A rename that puts everything back, as the editor's Undo does, takes its update back instead.
func (s *Server) DidRenameFiles(ctx context.Context, params *protocol.RenameFilesParams) error {
	defer s.reviewAll()
	for _, r := range s.readRenames(ctx, params.Files) {
		caller, err := s.open(ctx, r.folder)
		if err != nil {
			return err
		}
		// This is done on the read loop, which keeps the moves in order.
		if err := caller.Pipeline.NoteMoves(ctx, r.moves); err != nil {
			return err
		}
		s.inBackground("following a rename", func(ctx context.Context) error {
			if s.takeBack(ctx, caller, r) {
				return nil
			}
			return s.offerUpdate(ctx, caller, updateOffer{rename: r, oldPaths: r.oldPaths(), withFiles: true, withEntries: true})
		})
	}
	return nil
}
