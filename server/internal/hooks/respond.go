package hooks

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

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

// Respond writes what the conversation has not yet been told, if there is anything. cacheDir keeps what it has.
func Respond(ctx context.Context, s *session.Session, e Event, cacheDir string, out io.Writer) error {
	paths := e.pathsIn(ctx, s)
	if id, err := s.WorkspaceID(); id == "" || (len(paths) == 0 && e.moment != compacting) {
		return err
	}
	dir := filepath.Join(cacheDir, "conversations")
	told, err := recall(ctx, dir, e.conversation)
	if err != nil {
		return err
	}
	defer told.close()
	if e.forgets || (e.mayForget && told.countTurn() >= turnsRemembered) {
		told.forget()
	}
	if e.moment == compacting {
		told.save()
		return nil
	}
	gathered, err := api.GatherContext.Call(ctx, s, api.GatherParams{Paths: knowledge.AsPaths(paths), Intent: e.prompt, Limit: mostEntries})
	if err != nil {
		return err
	}
	workingIn, _ := s.Resolve(ctx, ".") // the session's own folder is in its workspace
	native := &nativeFiles{client: e.client, checkout: s.Checkout, workingIn: string(workingIn), loaded: map[string][]string{}}
	// With no conversation to remember it by, the opening words are for the opening alone.
	opens := !told.marks[openingMark] && (e.conversation != "" || e.moment == opening)
	if text := compose(gathered, opens, told, native); text != "" {
		if _, err := out.Write(append(e.answer(text), '\n')); err != nil {
			return err
		}
		told.save()
	}
	if e.moment == opening {
		forgetOld(dir)
	}
	return nil
}

// pathsIn returns the event's paths that are in the workspace. A start or a prompt is also about the working folder.
func (e Event) pathsIn(ctx context.Context, s *session.Session) (paths []string) {
	candidates := e.paths(s.Dir)
	if e.moment == opening || e.moment == prompted {
		candidates = append(candidates, s.Dir)
	}
	for _, candidate := range candidates {
		if path, inside := s.Checkout.Relative(ctx, candidate); inside && knowledge.CheckPathText("path", path) == nil {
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
		if !told.marks[bodyMark(c.Entry)] && !isListedAlready(c, told) && !native.has(c.Entry) {
			return false
		}
		label := c.Label()
		if label.Warnings = slices.DeleteFunc(label.Warnings, func(w knowledge.Warning) bool { return told.marks[warningMark(c.ID, w)] }); len(label.Warnings) > 0 {
			doubts = append(doubts, label)
		}
		if gathered.Counts.Add(c.Kind, -1); c.Tier() == knowledge.HighRuleTier {
			gathered.HighPriorityRules--
		}
		return true
	})
	doubts = delivery.FirstThatFit(doubts, warningsRoom)
	context := delivery.Fit(gathered, budget-delivery.Size(doubts))
	if !opens && len(context.Entries)+len(context.More)+len(doubts) == 0 {
		return ""
	}
	told.add(openingMark)
	for _, c := range gathered.Entries {
		isWhole := slices.ContainsFunc(context.Entries, func(sent api.Candidate) bool { return sent.ID == c.ID })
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
func isListedAlready(c api.Candidate, told *memory) bool {
	deservesBody := c.Activation == knowledge.Auto && len(c.Content) < budget/2 && (c.Kind == knowledge.Rule || strings.Contains(c.Why, api.ByIntent))
	return told.marks[titleMark(c.Entry)] && !deservesBody
}

func (m *memory) addWarnings(label knowledge.Label) {
	for _, warning := range label.Warnings {
		m.add(warningMark(label.ID, warning))
	}
}
