package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
)

// renameAnnotation marks the edits that an editor is to ask about.
const renameAnnotation = "freshet.rename"

// renames is what a window has said of its renames.
type renames struct {
	mu sync.Mutex
	// announced is the latest rename that the editor asked about beforehand. An Undo or a Redo is not announced.
	announced []protocol.FileRename
	// editsFiles is set once it has asked, since the files' edits are then its own to make and to undo.
	editsFiles bool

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
	return r.folder == earlier.folder && !slices.ContainsFunc(earlier.moves, isLeft)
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

// WillRenameFiles implements protocol.Server. The instruction files' edits become part of the rename, and of its Undo.
func (s *Server) WillRenameFiles(ctx context.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	client := s.client()
	if !client.asksBeforeRenameEdits() {
		return nil, nil
	}
	s.renames.mu.Lock()
	s.renames.announced, s.renames.editsFiles = cloneRenames(params.Files), true
	s.renames.mu.Unlock()

	var changes []tabChange
	for _, r := range s.readRenames(ctx, params.Files) {
		more, err := s.planRename(ctx, r)
		if err != nil {
			return nil, err
		}
		changes = append(changes, more...)
	}
	if len(changes) == 0 {
		return nil, nil
	}
	edit := client.workspaceEdit(changes...)
	if !client.ConfirmsRenames {
		askAbout(&edit)
	}
	return &edit, nil
}

// cloneRenames copies what is only lent for the length of a request.
func cloneRenames(files []protocol.FileRename) (clones []protocol.FileRename) {
	for _, file := range files {
		clones = append(clones, protocol.FileRename{OldURI: strings.Clone(file.OldURI), NewURI: strings.Clone(file.NewURI)})
	}
	return clones
}

func (s *Server) planRename(ctx context.Context, r rename) (changes []tabChange, err error) {
	caller, err := s.open(ctx, r.folder)
	if err != nil {
		return nil, err
	}
	files, err := caller.Pipeline.FilesAsShown(ctx)
	if err != nil {
		return nil, err
	}
	fixable, left := splitFixable(caller.Pipeline.PlanMoves(ctx, files, r.moves))
	s.tellOfLeft(ctx, left)
	for _, group := range bySubject(fixable) {
		changes = append(changes, s.changeOfFile(caller, group))
	}
	return changes, nil
}

func (s *Server) changeOfFile(caller *app.Session, findings []drift.Finding) tabChange {
	subject := findings[0].Subject
	location := caller.Checkout.File(subject.File)
	change := tabChange{address: uri.File(s.asOpened(location)), edits: editsFor(subject.Text, drift.Replacements(findings))}
	if address, _, isOpen := (tabs{s}).find(location); isOpen {
		change.address = address
		_, change.version = tabs{s}.read(address)
	}
	return change
}

// askAbout has the editor ask the person before it makes an edit.
func askAbout(edit *protocol.WorkspaceEdit) {
	edit.ChangeAnnotations = map[protocol.ChangeAnnotationIdentifier]protocol.ChangeAnnotation{
		renameAnnotation: {Label: "Update the paths in instruction files", NeedsConfirmation: new(true)},
	}
	for _, change := range edit.DocumentChanges {
		edits := change.(*protocol.TextDocumentEdit).Edits
		for i, plain := range edits {
			edits[i] = &protocol.AnnotatedTextEdit{TextEdit: *plain.(*protocol.TextEdit), AnnotationID: renameAnnotation}
		}
	}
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

// DidRenameFiles implements protocol.Server. It offers to update what the editor's own edit does not reach.
func (s *Server) DidRenameFiles(ctx context.Context, params *protocol.RenameFilesParams) error {
	defer s.reviewAll()
	s.renames.mu.Lock()
	editsFiles := s.renames.editsFiles || s.client().ConfirmsRenames
	mayBeUndo := editsFiles && !slices.Equal(s.renames.announced, params.Files)
	s.renames.announced = nil
	s.renames.mu.Unlock()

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
			if mayBeUndo {
				s.takeBack(ctx, caller, r)
			}
			return s.offerUpdate(ctx, caller, updateOffer{rename: r, oldPaths: r.oldPaths(), withFiles: !editsFiles})
		})
	}
	return nil
}
