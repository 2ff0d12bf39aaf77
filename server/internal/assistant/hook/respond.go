package hook

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

const (
	// budget keeps clear of the smallest cap among the clients: about 2,500 tokens, in Codex.
	budget       = 7300
	warningsRoom = 2000
	// Some of what is loaded has been sent already, so more is loaded than could fit.
	mostEntries = delivery.MostEntries + 40
	openingMark = "opened"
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
	if text := compose(delivery.Merge(gathered, e.prompt), opens, told, native); text != "" {
		if _, err := out.Write(append(e.answer(text), '\n')); err != nil {
			return err
		}
		told.save()
	}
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

func bodyMark(e knowledge.Entry) string  { return "b" + e.VersionID }
func titleMark(e knowledge.Entry) string { return "t" + e.VersionID }

func warningMark(id string, w knowledge.Warning) string {
	return "w" + knowledge.Digest(id, w.Message, w.RefreshID)
}

// compose words what is new to the conversation, and marks it as told.
func compose(gathered api.Gathered, opens bool, told *memory, native *nativeFiles) string {
	var doubts []knowledge.Label
	gathered.Entries = slices.DeleteFunc(gathered.Entries, func(c api.Candidate) bool {
		if !told.marks[bodyMark(c.Entry)] && !isListedAlready(c, told, gathered.MatchingIntent) && !native.hasAny(c) {
			return false
		}
		label := c.Label()
		label.Warnings = slices.DeleteFunc(label.Warnings, func(w knowledge.Warning) bool { return told.marks[warningMark(c.ID, w)] })
		if len(label.Warnings) > 0 {
			doubts = append(doubts, label)
		}
		gathered.Count(c.Fields, -1)
		return true
	})
	doubts = delivery.FirstThatFit(doubts, warningsRoom)
	context := delivery.Fit(gathered, budget-delivery.Size(doubts))
	if !opens && context.IsEmpty() && len(doubts) == 0 {
		return ""
	}
	told.add(openingMark)
	for _, c := range gathered.Entries {
		isWhole := context.HasWhole(c.ID)
		if isWhole {
			told.add(bodyMark(c.Entry))
		}
		if isWhole || slices.ContainsFunc(context.More, func(sent delivery.Listed) bool { return sent.ID == c.ID }) {
			told.add(titleMark(c.Entry))
			told.addWarnings(c.Label())
		}
	}
	for _, doubt := range doubts {
		told.addWarnings(doubt)
	}
	return delivery.Prose(context, doubts, opens)
}

// isListedAlready keeps a title from being repeated. A rule, or what a prompt asks about, still comes whole once there is room for it.
func isListedAlready(c api.Candidate, told *memory, matchingIntent []string) bool {
	isWanted := c.Kind == knowledge.Rule || slices.Contains(matchingIntent, c.ID)
	deservesBody := c.Activation == knowledge.Auto && len(c.Content) < budget/2 && isWanted
	return told.marks[titleMark(c.Entry)] && !deservesBody
}

func (m *memory) addWarnings(label knowledge.Label) {
	for _, warning := range label.Warnings {
		m.add(warningMark(label.ID, warning))
	}
}
