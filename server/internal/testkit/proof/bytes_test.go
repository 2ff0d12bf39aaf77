package proof

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// blocks are what the files are made of. Each § in one becomes a number, so that its words are in no other.
var blocks = rapid.SampledFrom([]string{
	"## Part §\n\nAlpha § is in `src/old.ts`.\n",
	"## Tip\n\nBeta §.\n",
	"### Detail §\nGamma §.\n\n\n",
	"Topic §\n-------\n\n```sh\n# delta §\n```\n",
	"## Bare §\n",
	"## Own §\n\nMine §.\n\n<!-- BEGIN routes -->\n## Made §\n\nIts §.\n<!-- END routes -->\n",
	"## Near §\n\nBefore §.\n\n<<<<<<< HEAD\n## Ours §\n\nTabs §.\n\n=======\n## Theirs §\n\nSpaces §.\n>>>>>>> work\n",
})

func awkwardFile(t *rapid.T) string {
	text := "# Guide\n"
	for i, block := range rapid.SliceOfN(blocks, 1, 7).Draw(t, "blocks") {
		text += "\n" + strings.ReplaceAll(block, "§", fmt.Sprint("n", i, "x"))
	}
	var mixed strings.Builder
	style := rapid.SampledFrom([]string{"unix", "windows", "mixed"}).Draw(t, "line ends")
	for line := range strings.Lines(text) {
		if style == "windows" || (style == "mixed" && rapid.Bool().Draw(t, "crlf")) {
			line = strings.TrimSuffix(line, "\n") + "\r\n"
		}
		mixed.WriteString(line)
	}
	if rapid.Bool().Draw(t, "no last newline") {
		return strings.TrimRight(mixed.String(), "\r\n")
	}
	return mixed.String()
}

// scribe makes changes to one file, and remembers how to take each back.
type scribe struct {
	*rapid.T
	ctx     context.Context
	repo    Folder
	machine sessionkit.Machine
	undos   []undo
	made    map[string]int
}

// undo takes back a change, after which the file must be as it was before it.
type undo struct {
	run    func() error
	before string
}

func (s *scribe) session() *app.Session { return s.machine.In(s.repo) }

// text is empty while a move has taken the file's last section, and the file with it.
func (s *scribe) text() string {
	if _, err := os.Stat(s.repo.Path("AGENTS.md")); err != nil {
		return ""
	}
	return s.repo.Read("AGENTS.md")
}

func (s *scribe) sections() []*sections.Section {
	return sections.Of(Must(s.session().Pipeline.Library().All(s.ctx)))
}

func (s *scribe) anySection() *sections.Section {
	all := s.sections()
	if len(all) == 0 {
		s.Skip("the file has no section")
	}
	return all[rapid.IntRange(0, len(all)-1).Draw(s.T, "section")]
}

// settle checks a change that was asked for: it was refused and wrote nothing, or it changed no byte outside a stretch.
func (s *scribe) settle(kind, before string, start, end int, err error, takeBack func() error) {
	after := s.text()
	if code := knowledge.CodeOf(err); code == knowledge.Conflict || code == knowledge.InvalidArgs {
		same(s.T, after, before)
		return
	}
	same(s.T, err, nil)
	if !strings.HasPrefix(after, before[:start]) || !strings.HasSuffix(after[start:], before[end:]) {
		s.Fatalf("a %s of %q made %q of %q", kind, before[start:end], after, before)
	}
	for _, marker := range []string{"<!-- BEGIN", "<!-- END", "<<<<<<<", "=======", ">>>>>>>"} {
		same(s.T, strings.Count(after, marker), strings.Count(before, marker))
	}
	s.made[kind]++
	s.undos = append(s.undos, undo{takeBack, before})
}

// withBlankLines widens a section to the blank space on both sides, some of which goes with it.
func withBlankLines(text string, section *sections.Section) (start, end int) {
	return len(strings.TrimRight(text[:section.HeadingStart], "\r\n")), len(text) - len(strings.TrimLeft(text[section.End:], "\r\n"))
}

func (s *scribe) undoing(versions ...knowledge.Entry) func() error {
	return func() error {
		var spans api.Spans
		for _, version := range versions {
			spans.Spans = append(spans.Spans, api.Span{ID: version.ID, Before: version.Version - 1, After: version.Version})
		}
		_, err := api.UndoChanges.Call(s.ctx, s.session(), spans)
		return err
	}
}

func (s *scribe) restoring(id string) func() error {
	return func() error {
		_, err := api.RestoreEntries.Call(s.ctx, s.session(), api.EntryIDs{IDs: []string{id}})
		return err
	}
}

func (s *scribe) edit(*rapid.T) {
	section, before := s.anySection(), s.text()
	content := fmt.Sprint("New ", len(s.undos), ".\nAnd more.")
	written, err := api.UpdateEntry.Call(s.ctx, s.session(), api.UpdateParams{ID: section.ID(), Patch: knowledge.Patch{Content: &content}})
	s.settle("edit", before, section.Start, section.End, err, s.undoing(written.Entry))
}

func (s *scribe) remove(*rapid.T) {
	section, before := s.anySection(), s.text()
	params := api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{section.ID()}}}
	params.ExpectedVersionID = section.Origin.Hash
	_, err := api.DeleteEntries.Call(s.ctx, s.session(), params)
	start, end := withBlankLines(before, section)
	s.settle("delete", before, start, end, err, s.restoring(section.ID()))
}

func (s *scribe) moveToStore(*rapid.T) {
	section, before := s.anySection(), s.text()
	_, err := s.session().MoveToStore(s.ctx, app.ToStoreParams{IDs: []string{section.ID()}})
	start, end := withBlankLines(before, section)
	s.settle("move to the store", before, start, end, err, s.restoring(section.ID()))
}

func (s *scribe) moveToFile(*rapid.T) {
	fields := knowledge.Fields{Kind: knowledge.Memory, Title: rapid.SampledFrom([]string{"Tip", "Lesson"}).Draw(s.T, "title")}
	fields.Content = fmt.Sprint("Learnt ", len(s.undos), rapid.SampledFrom([]string{".", ".\n\n# Why\n\nBecause."}).Draw(s.T, "ending"))
	before := s.text()
	id := Must(api.CreateEntry.Call(s.ctx, s.session(), api.CreateParams{Fields: fields, AllowDuplicate: true})).ID
	_, err := s.session().MoveToFile(s.ctx, app.ToFileParams{IDs: []string{id}, File: "AGENTS.md"})
	s.settle("move to the file", before, len(before), len(before), err, s.restoring(id))
}

func (s *scribe) fix(*rapid.T) {
	before := s.text()
	request := check.Request{CheckParams: check.CheckParams{Files: true}, Fix: true, Agrees: func(...string) bool { return true }}
	if !Must(s.session().Pipeline.Run(s.ctx, request)).Fixed {
		same(s.T, s.text(), before)
		return
	}
	same(s.T, s.text(), strings.ReplaceAll(before, "src/old.ts", "src/new.ts"))
	var fixed []knowledge.Entry
	for _, section := range s.sections() {
		if strings.Contains(section.Content, "src/new.ts") {
			fixed = append(fixed, Must(api.GetEntry.Call(s.ctx, s.session(), api.GetEntryParams{ID: section.ID()})).Entry)
		}
	}
	s.made["fix"]++
	s.undos = append(s.undos, undo{s.undoing(fixed...), before})
}

func (s *scribe) undoLast(*rapid.T) {
	if last := len(s.undos) - 1; last >= 0 {
		same(s.T, s.undos[last].run(), nil)
		same(s.T, s.text(), s.undos[last].before)
		s.undos = s.undos[:last]
	}
}

func TestNoByteOutsideATargetChangesAndUndoingAllGivesTheFirstBytesBack(t *testing.T) {
	made := map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		s := &scribe{T: rt, ctx: t.Context(), repo: NewRepo(t), machine: sessionkit.New(t), made: made}
		first := awkwardFile(rt)
		s.repo.Write("AGENTS.md", first)
		s.repo.Write("src/old.ts", "export const a = 1;\n")
		s.repo.Commit("Add")
		s.repo.Git("mv", "src/old.ts", "src/new.ts")
		s.repo.Commit("Move")
		steps := []func(*rapid.T){s.edit, s.remove, s.moveToStore, s.moveToFile, s.fix, s.undoLast}
		for range 10 {
			steps[rapid.IntRange(0, len(steps)-1).Draw(rt, "step")](rt)
		}
		for len(s.undos) > 0 {
			s.undoLast(rt)
		}
		same(rt, s.text(), first)
	})
	Equal(t, slices.Sorted(maps.Keys(made)), []string{"delete", "edit", "fix", "move to the file", "move to the store"})
}
