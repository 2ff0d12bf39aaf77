package hook

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/check/guard"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

const (
	cannotAsk = "This assistant cannot ask for approval, so a person has to make the edit."
	// A patch may be stopped in any number of files.
	mostReasonChars = 2000
)

// Refuse writes the answer that stops a tool, if a guard forbids one of its edits. dir is the event's folder, as an absolute path.
// An edit that is not judged by the time ctx is done counts as too large to read.
func Refuse(ctx context.Context, e Event, dir string, out io.Writer) (isRefused bool, err error) {
	if e.kind != beforeTool {
		return false, nil
	}
	j := judge{dir: from(dir, e.tool.folder), sets: map[checkout.Checkout]guard.Set{}}
	edits := e.tool.edits()
	for _, edit := range edits {
		j.checkEdit(ctx, edit, e.isCut)
	}
	// The part of a patch that was cut off may name any file.
	if e.isCut && (len(e.tool.patches()) > 0 || (len(edits) == 0 && e.tool.action == assistant.Edit)) {
		set, _ := j.guardsOf(ctx, filepath.Join(j.dir, "any"))
		j.add(set.JudgeUnread())
	}
	if len(j.reasons) == 0 {
		return false, nil
	}
	decision, reason := guard.Deny, knowledge.Shorten(strings.Join(j.reasons, "\n"), mostReasonChars)
	if !j.denies && e.sender.Hooks.CanAsk {
		decision = guard.Ask
	} else if !j.denies {
		reason += "\n" + cannotAsk
	}
	_, err = out.Write(append(wire.Marshal(e.sender.Hooks.Refusal(string(decision), reason)), '\n'))
	return true, err
}

// judge gathers the verdicts on one tool call.
type judge struct {
	dir     string
	sets    map[checkout.Checkout]guard.Set
	reasons []string
	denies  bool
}

// checkEdit judges an edit under the name that it was given, and under the file's real one if that is a link.
func (j *judge) checkEdit(ctx context.Context, edit fileEdit, isCut bool) {
	named := from(j.dir, edit.path)
	for _, location := range slices.Compact([]string{named, textfile.RealPath(named)}) {
		set, path := j.guardsOf(ctx, location)
		if set.IsEmpty() {
			continue
		}
		if isCut || ctx.Err() != nil || !j.read(ctx, set, path, edit) {
			j.add(set.Judge(guard.Edit{Path: path, IsUnread: true}))
		}
	}
}

// read judges an edit by its texts, which for a large one with many patterns may take seconds. It reports whether that ended in time.
func (j *judge) read(ctx context.Context, set guard.Set, path knowledge.Path, edit fileEdit) bool {
	var verdict guard.Verdict
	var isStopped bool
	isJudged := make(chan bool, 1)
	go func() {
		defer func() { isJudged <- recover() == nil }()
		// A file that is new, or is no text, has no matches yet.
		text, _ := textfile.Read(from(j.dir, cmp.Or(edit.movedFrom, edit.path)))
		before, after := edit.apply(textfile.UnixLines(text.Content))
		verdict, isStopped = set.Judge(guard.Edit{Path: path, Before: before, After: after})
	}()
	select {
	case ok := <-isJudged:
		j.add(verdict, isStopped)
		return ok
	case <-ctx.Done():
		return false
	}
}

func (j *judge) add(verdict guard.Verdict, isStopped bool) {
	if isStopped && !slices.Contains(j.reasons, verdict.Message) {
		j.reasons = append(j.reasons, verdict.Message)
		j.denies = j.denies || verdict.Action == guard.Deny
	}
}

// guardsOf returns the guards of the checkout that has a file, which may be another than the assistant works in.
func (j *judge) guardsOf(ctx context.Context, location string) (guard.Set, knowledge.Path) {
	holder, found := checkout.Find(ctx, filepath.Dir(location))
	relative, err := filepath.Rel(holder.Root, location)
	if !found || err != nil {
		return guard.Set{}, ""
	}
	set, isLoaded := j.sets[holder]
	if !isLoaded {
		set = guard.InForce(ctx, holder)
		j.sets[holder] = set
	}
	return set, knowledge.FromRoot(filepath.ToSlash(relative))
}

// brokenGuardsNotice speaks up for a guard that cannot be read, since whoever wrote it believes that it holds.
func brokenGuardsNotice(in checkout.Checkout) notice {
	_, problems := guard.Load(in)
	if len(problems) == 0 {
		return notice{}
	}
	return notice{cause: errors.Join(problems...).Error(), text: "a guard does not hold. `freshet doctor` says why."}
}
