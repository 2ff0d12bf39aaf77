package hook

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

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
func Refuse(ctx context.Context, e Event, dir string, out io.Writer) (isRefused bool, err error) {
	if e.kind != beforeTool {
		return false, nil
	}
	j := judge{dir: from(dir, e.tool.folder), sets: map[checkout.Checkout]guard.Set{}}
	for _, edit := range e.tool.edits() {
		j.weigh(ctx, edit)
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

// weigh judges an edit under the name that it was given, and under the file's real one if that is a link.
func (j *judge) weigh(ctx context.Context, edit fileEdit) {
	named := from(j.dir, edit.path)
	for _, location := range slices.Compact([]string{named, textfile.RealPath(named)}) {
		set, path := j.guardsOf(ctx, location)
		if set.IsEmpty() {
			continue
		}
		// A file that is new, or is no text, has no matches yet.
		text, _ := textfile.Read(from(j.dir, cmp.Or(edit.movedFrom, edit.path)))
		before, after := edit.apply(textfile.UnixLines(text.Content))
		verdict, isStopped := set.Judge(guard.Edit{Path: path, Before: before, After: after})
		if isStopped && !slices.Contains(j.reasons, verdict.Message) {
			j.reasons = append(j.reasons, verdict.Message)
			j.denies = j.denies || verdict.Action == guard.Deny
		}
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
		set, _ = guard.Load(holder) // check and doctor name the broken ones
		j.sets[holder] = set
	}
	return set, knowledge.FromRoot(filepath.ToSlash(relative))
}

// withBrokenGuardsNote speaks up for a guard that cannot be read, since whoever wrote it believes that it holds.
func withBrokenGuardsNote(text string, in checkout.Checkout) string {
	if _, problems := guard.Load(in); len(problems) == 0 {
		return text
	}
	return strings.TrimSpace(text + "\n\nTell the user that a guard does not hold. `freshet doctor` says why.")
}
