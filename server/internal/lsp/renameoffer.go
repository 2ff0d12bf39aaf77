package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

const (
	waitAction   = "Wait for the Merge"
	filesAction  = "Update Files Only"
	updateAction = "Update Now"
)

// updateOffer is the question whether to update what still names some old paths.
type updateOffer struct {
	// rename is what moved them, and is empty after the merge, when there is no Undo to follow.
	rename                 rename
	oldPaths               []knowledge.Path
	withFiles, withEntries bool
	isMerged               bool
}

func (s *Server) offerUpdate(ctx context.Context, caller *app.Session, offer updateOffer) error {
	plan, err := s.planUpdate(ctx, caller, offer)
	if err != nil {
		return err
	}
	s.tellOfLeft(ctx, plan.left)
	if plan.isEmpty() {
		return nil
	}
	question := protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: inert(offer.text(ctx, caller, plan))}
	if plan.entries() > 0 && !offer.isMerged && caller.Checkout.HasGit() {
		later := waitAction
		if len(plan.files()) > 0 {
			later = filesAction
		}
		question.Actions = append(question.Actions, protocol.MessageActionItem{Title: later})
	}
	question.Actions = append(question.Actions, protocol.MessageActionItem{Title: updateAction})
	var choice protocol.MessageActionItem
	if _, err := s.conn.Call(ctx, protocol.MethodWindowShowMessageRequest, &question, &choice); err != nil {
		return err
	}
	switch choice.Title {
	case filesAction:
		offer.withEntries = false
		err = s.update(ctx, caller, offer)
		fallthrough
	case waitAction:
		err = cmp.Or(err, caller.Pipeline.AwaitMerge(ctx, offer.oldPaths))
		// The merge may have come while the question stood.
		s.offerAfterMerge(offer.rename.folder)
	case updateAction:
		err = s.update(ctx, caller, offer)
	}
	if err != nil {
		s.tell(ctx, protocol.MessageTypeError, err.Error())
	}
	return nil
}

func (offer updateOffer) text(ctx context.Context, caller *app.Session, plan updatePlan) string {
	what := "the old path of " + offer.oldPaths[0].Base()
	if len(offer.oldPaths) > 1 {
		what = "the old paths of the files that moved"
	}
	files := plan.files()
	if plan.entries() == 0 {
		return fmt.Sprintf("Update %s in %s?", what, someOf(files))
	}
	text := "1 entry names " + what
	if plan.entries() > 1 {
		text = fmt.Sprint(plan.entries(), " entries name ", what)
	}
	if len(files) > 0 {
		text += ", and so does " + someOf(files)
	}
	if !caller.Checkout.HasGit() {
		return text + "."
	}
	branch := cmp.Or(caller.Pipeline.DefaultBranch(ctx), "the default branch")
	if offer.isMerged {
		return text + ". The move has reached " + branch + "."
	}
	return text + ". Entries are shared by every branch, and " + branch + " does not have this move yet."
}

// watchForMerges looks at the awaited moves when the window opens, and after each commit, pull and fetch.
func (s *Server) watchForMerges(ctx context.Context, folder string) {
	var last string
	for {
		if opened, err := checkout.OpenFolder(ctx, folder); err == nil && opened.Checkout.HasGit() {
			in := opened.Checkout
			stamp := in.HeadStamp() + checkout.FileStamp(filepath.Join(in.GitDir, "FETCH_HEAD"))
			if stamp != last {
				last = stamp
				s.offerAfterMerge(folder)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietInterval):
		}
	}
}

func (s *Server) offerAfterMerge(folder string) {
	s.inBackground("looking for merged moves", func(ctx context.Context) error {
		caller, err := s.open(ctx, folder)
		if err != nil {
			return err
		}
		merged, err := caller.Pipeline.TakeMerged(ctx)
		if err != nil || len(merged) == 0 {
			return err
		}
		slices.Sort(merged)
		return s.offerUpdate(ctx, caller, updateOffer{oldPaths: slices.Compact(merged), withEntries: true, isMerged: true})
	})
}

func (s *Server) tell(ctx context.Context, kind protocol.MessageType, message string) {
	params := protocol.ShowMessageParams{Type: kind, Message: inert(message)}
	_ = s.conn.Notify(ctx, protocol.MethodWindowShowMessage, &params) // fails only once the editor has gone
}

// someOf lists as many names as a message has room for, and counts the rest.
func someOf(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// inert keeps a user's text from becoming a link or an icon in the editor.
var inert = strings.NewReplacer("](", "]\u200b(", "$(", "$\u200b(").Replace
