package hook

import (
	"context"
	"io"
	"path/filepath"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

const (
	// Some of what is loaded has been sent already, so more is loaded than could fit.
	mostEntries = delivery.MostEntries + 40
	// Where a compaction cannot be seen, one is assumed after this many turns.
	turnsRemembered = 40
)

// Respond writes what the conversation has not yet been told, if there is anything.
func Respond(ctx context.Context, s *session.Session, e Event, out io.Writer) error {
	paths := e.pathsIn(ctx, s)
	workspaceID, err := s.Workspace.ID(ctx)
	if err != nil || (len(paths) == 0 && e.kind != compacting) {
		return err
	}
	var gathered api.Gathered
	if e.kind != compacting {
		gathered, err = api.GatherContext.Call(ctx, s, api.GatherParams{Paths: paths, Intent: e.prompt, Limit: mostEntries})
		// A repository with no instructions at all is none of Freshet's business.
		if err != nil || (workspaceID == "" && len(gathered.Sections) == 0) {
			return err
		}
	}
	dir := filepath.Join(s.Home.CacheDir(), "conversations")
	told, err := recall(ctx, dir, e.conversation)
	if err != nil {
		return err
	}
	defer told.unlock()
	if e.forgets || (e.mayForget && told.countTurn() >= turnsRemembered) {
		told.forget()
	}
	if e.kind == compacting {
		told.save()
		return nil
	}
	workingIn, _ := s.Resolve(ctx, ".") // the session's own folder is in its workspace
	native := &nativeFiles{
		NativeFiles: e.sender.Native, checkout: s.Checkout, workingIn: workingIn, loaded: map[knowledge.Path][]knowledge.Path{},
	}
	// With no conversation to remember it by, the opening words are for the opening alone.
	opens := !told.marks[openingMark] && (e.conversation != "" || e.kind == opening)
	if text := compose(delivery.Merge(gathered, e.prompt), opens, told, native.hasAny); text != "" {
		if _, err := out.Write(append(e.answer(text), '\n')); err != nil {
			return err
		}
		told.save()
	}
	s.NoteDelivered(told.delivered)
	if e.kind == opening {
		forgetOld(dir)
	}
	return nil
}

// pathsIn returns the event's paths that are in the workspace. A start or a prompt is also about the working folder.
func (e Event) pathsIn(ctx context.Context, s *session.Session) (paths []knowledge.Path) {
	candidates := e.paths(s.Dir)
	if e.kind == opening || e.kind == prompted {
		candidates = append(candidates, s.Dir)
	}
	for _, candidate := range candidates {
		if path, inside := s.Checkout.Relative(ctx, candidate); inside && knowledge.CheckPathText("path", string(path)) == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
