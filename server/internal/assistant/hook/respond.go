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

	logsDir   string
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
	if !isHeard && !e.updatesLog() {
		return nil
	}
	workspaceID, err := s.Workspace.ID(ctx)
	if err != nil {
		return err
	}
	r.logsDir = s.Home.ConversationsDir()
	if e.kind == prompted {
		r.Event.prompt = e.ownWords(readLog(r.logsDir, e))
	}
	if isHeard {
		r.findPaths(ctx)
	}
	if r.wasCovered() {
		return nil
	}
	gathered, err := r.gather(ctx)
	if code := knowledge.CodeOf(err); code == knowledge.AuthRequired || code == knowledge.Offline {
		_, err = r.tellOnce(ctx, teamNotice(err), out)
		return err
	}
	if err != nil {
		return err
	}
	// A repository with no instructions at all hears only of settings that cannot be read.
	hasAny := len(r.paths) > 0 && (workspaceID != "" || len(gathered.Sections) > 0)
	if isHeard && (!hasAny || len(gathered.Unread) > 0) {
		hasAnswered, err := r.tellOnce(ctx, brokenSettingsNotice(s.Checkout), out)
		if err != nil {
			return err
		}
		hasAny = hasAny && !hasAnswered // a hook has one answer
	}
	if !hasAny && !e.updatesLog() {
		return nil
	}
	conversation, err := lockLog(ctx, r.logsDir, e)
	if err != nil {
		return err
	}
	defer conversation.unlock()
	conversation.update(e, s.Dir)
	conversation.save()
	if e.kind == opening {
		defer removeOld(r.logsDir)
		defer removeOld(filepath.Join(s.Home.CacheDir(), "conversations")) // version 0.2.0 left uncommitted texts there
	}
	if !hasAny {
		return nil
	}
	return r.tell(ctx, gathered, conversation, out)
}

// notice says why something has stopped working, which nobody would see otherwise. A conversation hears of each cause once.
type notice struct{ cause, text string }

// takeFor returns the words of a notice that is new to a conversation, and marks it as heard.
func (n notice) takeFor(conversation *conversationLog) string {
	mark := "s" + knowledge.Digest(n.cause)
	if n.text == "" || conversation.marks[mark] {
		return ""
	}
	conversation.add(mark)
	return "Tell the user that " + n.text
}

func teamNotice(failure error) notice {
	if failure == nil {
		return notice{}
	}
	return notice{cause: string(knowledge.CodeOf(failure)), text: "Freshet cannot send the team's knowledge. " + failure.Error()}
}

func brokenSettingsNotice(in checkout.Checkout) notice {
	if _, err := in.Config(); err != nil {
		text := "Freshet cannot send this repository's instruction files, and holds only the guards of the last commit. " + err.Error()
		return notice{cause: err.Error(), text: text}
	}
	return brokenGuardsNotice(in)
}

// tellOnce answers with a notice alone.
func (r *Response) tellOnce(ctx context.Context, n notice, out io.Writer) (hasAnswered bool, err error) {
	if n.text == "" {
		return false, nil
	}
	conversation, err := lockLog(ctx, r.logsDir, r.Event)
	if err != nil {
		return false, err
	}
	defer conversation.unlock()
	text := n.takeFor(conversation)
	if text == "" {
		return false, nil
	}
	if !r.Event.isAt(r.Event.sender.Hooks.MayDropContextAt) {
		conversation.save()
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
	conversation := readLog(r.logsDir, r.Event)
	return !slices.ContainsFunc(r.paths, func(path knowledge.Path) bool { return !conversation.marks[coveredMark(path)] })
}

func (r *Response) gather(ctx context.Context) (api.Gathered, error) {
	if len(r.paths) == 0 {
		return api.Gathered{}, nil
	}
	r.unchecked.Store(&[][]knowledge.Path{r.paths})
	// What is on request everywhere is checked at the start and at each prompt, and not again around every tool.
	isTool := r.Event.kind == beforeTool || r.Event.kind == afterTool
	params := api.GatherParams{Paths: r.paths, Intent: r.Event.prompt, Limit: mostEntries, Quick: isTool}
	gathered, err := api.GatherContext.Call(ctx, r.Session, params)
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

func (r *Response) tell(ctx context.Context, gathered api.Gathered, conversation *conversationLog, out io.Writer) error {
	e := r.Event
	native := r.nativeFiles(ctx, conversation)
	native.dropForeign(&gathered)
	// With no conversation to remember it by, the opening words are for the opening alone.
	opens := !conversation.marks[openingMark] && (e.session != "" || e.kind == opening)
	gathered = delivery.Merge(gathered, e.prompt)
	c := composer{conversationLog: conversation, isLoaded: native.hasAny, isPrompt: e.kind == prompted, gathered: gathered}
	text := c.compose(opens)
	text = withOfflineNote(text, r.Session.Freshness(), conversation)
	text = strings.TrimSpace(text + "\n\n" + teamNotice(gathered.TeamFailure).takeFor(conversation))
	if opens || e.kind == prompted {
		text = strings.TrimSpace(text + "\n\n" + brokenGuardsNotice(r.Session.Checkout).takeFor(conversation))
	}
	if text != "" {
		if _, err := out.Write(append(e.answer(text), '\n')); err != nil {
			return err
		}
	}
	if e.kind == afterTool {
		native.remember()
		for _, path := range r.paths {
			conversation.add(coveredMark(path))
		}
	}
	if e.kind == opening && e.sender.Hooks.EchoesOpening {
		conversation.add(echoMark(text))
	}
	if !e.isAt(e.sender.Hooks.MayDropContextAt) {
		conversation.save()
	}
	r.Session.NoteDelivered(conversation.delivered)
	return nil
}

func (r *Response) nativeFiles(ctx context.Context, conversation *conversationLog) *nativeFiles {
	e, s := r.Event, r.Session
	began, isInside := s.Checkout.Relative(ctx, cmp.Or(conversation.facts[beganIn], s.Checkout.Root))
	read := s.Files()
	n := &nativeFiles{
		folderFiles: newFolderFiles(e.sender, s.Checkout, cmp.Or(began, knowledge.Root), read), read: read, conversation: conversation,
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
		// One that reads or edits an instruction file is not told what that says.
		if e.kind == afterTool && read[path] != nil && (r.actions[i] == assistant.Read || r.actions[i] == assistant.Edit) {
			n.now[path] = true
		}
	}
	return n
}
