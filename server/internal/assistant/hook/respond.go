package hook

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
)

// Some of what is loaded has been sent already, so more is loaded than could fit.
const mostEntries = delivery.MostEntries + 40

// Response is one answer to an event.
type Response struct {
	Event   Event
	Session *app.Session

	memories  string
	paths     []knowledge.Path
	actions   []assistant.Action
	unchecked atomic.Pointer[[][]knowledge.Path]
}

// Unchecked returns the paths that are still being checked, or could not be in time. Any goroutine may call it.
func (r *Response) Unchecked() [][]knowledge.Path {
	if batches := r.unchecked.Load(); batches != nil {
		return *batches
	}
	return nil
}

// Write writes what the conversation has not yet been told, if there is anything.
func (r *Response) Write(ctx context.Context, out io.Writer) error {
	e, s := r.Event, r.Session
	// Answering an event whose context is dropped would have those entries counted as delivered.
	isHeard := e.kind != compacting && e.kind != afterFailure && !e.isAt(e.sender.Hooks.DropsContextAt)
	if !isHeard && !e.changesCourse() {
		return nil
	}
	workspaceID, err := s.Workspace.ID(ctx)
	if err != nil {
		return err
	}
	r.memories = s.Home.ConversationsDir()
	if e.kind == prompted {
		r.Event.prompt = e.ownWords(peek(r.memories, e))
	}
	if isHeard {
		r.findPaths(ctx)
	}
	if r.wasCovered() {
		return nil
	}
	gathered, err := r.gather(ctx)
	if code := knowledge.CodeOf(err); code == knowledge.AuthRequired || code == knowledge.Offline {
		text := "Freshet cannot send the team's knowledge, or this repository's. " + err.Error()
		_, err = r.tellOnce(ctx, notice{cause: string(code), text: text}, out)
		return err
	}
	if err != nil {
		return err
	}
	// A repository with no instructions at all hears only of settings that cannot be read.
	hasAny := len(r.paths) > 0 && (workspaceID != "" || len(gathered.Sections) > 0)
	if isHeard && (!hasAny || len(gathered.Unread) > 0) {
		hasTold, err := r.tellOnce(ctx, brokenSettingsNotice(s.Checkout), out)
		if err != nil {
			return err
		}
		hasAny = hasAny && !hasTold // a hook has one answer
	}
	if !hasAny && !e.changesCourse() {
		return nil
	}
	told, err := recall(ctx, r.memories, e)
	if err != nil {
		return err
	}
	defer told.unlock()
	told.follow(e, s.Dir)
	told.save()
	if e.kind == opening {
		defer forgetOld(r.memories)
		defer forgetOld(filepath.Join(s.Home.CacheDir(), "conversations")) // version 0.2.0 left uncommitted texts there
	}
	if !hasAny {
		return nil
	}
	return r.tell(ctx, gathered, told, out)
}

// notice says why something has stopped working, which nobody would see otherwise. A conversation hears of each cause once.
type notice struct{ cause, text string }

// takeFor returns the words of a notice that is new to a conversation, and marks it as heard.
func (n notice) takeFor(conversation *memory) string {
	mark := "s" + knowledge.Digest(n.cause)
	if n.text == "" || conversation.marks[mark] {
		return ""
	}
	conversation.add(mark)
	return "Tell the user that " + n.text
}

func brokenSettingsNotice(in checkout.Checkout) notice {
	if _, err := in.Config(); err != nil {
		text := "Freshet cannot send this repository's instruction files, and holds only the guards of the last commit. " + err.Error()
		return notice{cause: err.Error(), text: text}
	}
	return brokenGuardsNotice(in)
}

// tellOnce answers with a notice alone.
func (r *Response) tellOnce(ctx context.Context, n notice, out io.Writer) (hasTold bool, err error) {
	if n.text == "" {
		return false, nil
	}
	told, err := recall(ctx, r.memories, r.Event)
	if err != nil {
		return false, err
	}
	defer told.unlock()
	text := n.takeFor(told)
	if text == "" {
		return false, nil
	}
	if !r.Event.isAt(r.Event.sender.Hooks.MayDropContextAt) {
		told.save()
	}
	_, err = out.Write(append(r.Event.answer(text), '\n'))
	return true, err
}

// findPaths keeps the event's paths that are in the workspace. A start or a prompt is also about the working folder.
func (r *Response) findPaths(ctx context.Context) {
	e, s := r.Event, r.Session
	touches := e.touches(s.Dir, s.Checkout.Root)
	if e.kind == opening || e.kind == prompted {
		touches = append(touches, touch{s.Dir, assistant.Other})
	}
	for _, t := range touches {
		if path, inside := s.Checkout.Relative(ctx, t.location); inside && knowledge.CheckPathText("path", string(path)) == nil {
			r.paths = append(r.paths, s.Checkout.AsOnDisk(path))
			r.actions = append(r.actions, t.action)
		}
	}
}

func coveredMark(path knowledge.Path) string { return "c" + knowledge.Digest(string(path)) }

// wasCovered spares most edits the wait for their context, since the hook after their file was read has given it.
// Whatever has changed since comes with the hook after the edit, which the model hears at the same moment.
func (r *Response) wasCovered() bool {
	if r.Event.kind != beforeTool || len(r.paths) == 0 {
		return false
	}
	told := peek(r.memories, r.Event)
	return !slices.ContainsFunc(r.paths, func(path knowledge.Path) bool { return !told.marks[coveredMark(path)] })
}

func (r *Response) gather(ctx context.Context) (api.Gathered, error) {
	if len(r.paths) == 0 {
		return api.Gathered{}, nil
	}
	r.unchecked.Store(&[][]knowledge.Path{r.paths})
	gathered, err := api.GatherContext.Call(ctx, r.Session, api.GatherParams{Paths: r.paths, Intent: r.Event.prompt, Limit: mostEntries})
	if ctx.Err() == nil && !r.Session.CheckTimedOut {
		r.unchecked.Store(nil)
		return gathered, err
	}
	// A prompt's words bring entries from elsewhere, and the prompt itself is not to be kept.
	places := slices.Clone(r.paths)
	for _, c := range slices.Concat(gathered.Entries, gathered.Sections) {
		if !slices.ContainsFunc(places, c.NodePath.Covers) && len(places) < knowledge.MaxScopeItems {
			places = append(places, c.NodePath)
		}
	}
	r.unchecked.Store(&[][]knowledge.Path{r.paths, places})
	return gathered, err
}

func (r *Response) tell(ctx context.Context, gathered api.Gathered, told *memory, out io.Writer) error {
	e := r.Event
	native := r.nativeFiles(ctx, told)
	native.dropForeign(&gathered)
	// With no conversation to remember it by, the opening words are for the opening alone.
	opens := !told.marks[openingMark] && (e.session != "" || e.kind == opening)
	text := compose(delivery.Merge(gathered, e.prompt), opens, told, native.hasAny)
	text = withOfflineNote(text, r.Session.Freshness(), told)
	if opens || e.kind == prompted {
		text = strings.TrimSpace(text + "\n\n" + brokenGuardsNotice(r.Session.Checkout).takeFor(told))
	}
	if text != "" {
		if _, err := out.Write(append(e.answer(text), '\n')); err != nil {
			return err
		}
	}
	if e.kind == afterTool {
		native.remember()
		for _, path := range r.paths {
			told.add(coveredMark(path))
		}
	}
	if e.kind == opening && e.sender.Hooks.EchoesOpening {
		told.add(echoMark(text))
	}
	if !e.isAt(e.sender.Hooks.MayDropContextAt) {
		told.save()
	}
	r.Session.NoteDelivered(told.delivered)
	return nil
}

func (r *Response) nativeFiles(ctx context.Context, told *memory) *nativeFiles {
	e, s := r.Event, r.Session
	began, isInside := s.Checkout.Relative(ctx, cmp.Or(told.facts[beganIn], s.Checkout.Root))
	read := s.Files()
	n := &nativeFiles{
		folderFiles: newFolderFiles(e.sender, s.Checkout, cmp.Or(began, knowledge.Root), read), read: read, told: told,
		atStart: map[knowledge.Path]int{}, now: map[knowledge.Path]bool{},
	}
	// One that began in another repository has loaded nothing of this one.
	if !isInside {
		return n
	}
	isSubagent := e.agent != "" || e.isAt([]string{"subagentstart"})
	n.loadStart(isSubagent && n.StartsBare != nil && n.StartsBare(e.agentType))
	for i, path := range r.paths {
		n.loadFor(path, r.actions[i])
	}
	return n
}
