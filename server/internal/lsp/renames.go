package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

const (
	waitAction   = "Wait for the Merge"
	updateAction = "Update Now"
)

// DidRenameFiles implements protocol.Server. One message offers to update all the entries that name the old paths.
func (s *Server) DidRenameFiles(_ context.Context, params *protocol.RenameFilesParams) error {
	s.reviewAll()
	byFolder := map[string][]string{}
	for _, file := range params.Files {
		if old, err := uri.Parse(strings.Clone(file.OldURI)); err == nil && old.IsFile() {
			folder := s.folderOf(old.FsPath())
			byFolder[folder] = append(byFolder[folder], old.FsPath())
		}
	}
	for folder, files := range byFolder {
		s.inBackground("offering to follow a rename", func(ctx context.Context) error { return s.offerToFollow(ctx, folder, files) })
	}
	return nil
}

func (s *Server) offerToFollow(ctx context.Context, folder string, files []string) error {
	caller, err := s.open(ctx, folder)
	if err != nil {
		return err
	}
	oldPaths, err := caller.ResolveAll(ctx, files)
	if err != nil {
		return err
	}
	fixes, branch, err := plannedFixes(ctx, caller, oldPaths)
	if err != nil || len(fixes) == 0 {
		return err
	}
	var choice *protocol.MessageActionItem
	offer := protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeInfo, Message: inert(offerText(fixes, oldPaths, branch)),
		Actions: []protocol.MessageActionItem{{Title: waitAction}, {Title: updateAction}},
	}
	_, err = s.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, &offer, &choice)
	if err != nil || choice == nil || choice.Title != updateAction {
		return err
	}
	// The message may have stood a long while, so the edits are worked out afresh.
	fixes, _, err = plannedFixes(ctx, caller, oldPaths)
	if err == nil {
		err = caller.Pipeline.ApplyFixes(ctx, fixes)
	}
	if err != nil {
		message := protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: inert(err.Error())}
		return s.conn.Notify(ctx, protocol.MethodWindowShowMessage, &message)
	}
	return nil
}

// plannedFixes returns nothing unless an entry is among them: a file alone has its diagnostics.
// It also names the default branch.
func plannedFixes(ctx context.Context, caller *session.Session, oldPaths []knowledge.Path) ([]check.Fix, string, error) {
	checked, err := caller.Pipeline.CheckMoved(ctx, oldPaths)
	ready, _ := checked.Fixable(true)
	if len(ready) == 0 || ready[0].EntryID == "" {
		return nil, "", err
	}
	return check.PlanFixes(ready), checked.DefaultBranch, err
}

func offerText(fixes []check.Fix, oldPaths []knowledge.Path, branch string) string {
	var entries int
	var files []string
	for _, fix := range fixes {
		if fix.File == "" {
			entries++
		} else {
			files = append(files, fix.File)
		}
	}
	who, what := "1 entry names", oldPaths[0].Base()
	if entries > 1 {
		who = fmt.Sprint(entries, " entries name")
	}
	if len(oldPaths) > 1 {
		what = "the files that moved"
	}
	if len(files) > 0 {
		what += ", and so does " + strings.Join(files, ", ")
	}
	return fmt.Sprintf("%s the old path of %s. Entries are shared by every branch, and %s does not have this move yet.",
		who, what, cmp.Or(branch, "the default branch"))
}

// inert keeps a user's text from becoming a link or an icon in the editor.
var inert = strings.NewReplacer("](", "]\u200b(", "$(", "$\u200b(").Replace
