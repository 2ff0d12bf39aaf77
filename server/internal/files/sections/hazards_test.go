package sections_test

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
)

func TestALineInNoSectionNamesNone(t *testing.T) {
	file := withFiles(t, "CLAUDE.md", "# Guide\n\n## Docs\n\n@more.md\n\n## Rules\n\n### Git\n\nNever push.\n\n").section("Never").File
	for line := 1; line <= 12; line++ {
		_, err := file.SectionOn(line, false)
		_, flagErr := file.SectionOn(line, true)
		Equal(t, []any{line, err == nil, flagErr == nil}, []any{line, line >= 9, line >= 7})
	}
}

func TestAnEditKeepsTheEndsOfAToolsBlock(t *testing.T) {
	const text = "## Style\n\nUse tabs.\n\n<!-- BEGIN routes -->\n## Routes\n\nMade.\n<!-- END routes -->\n"
	r := withFiles(t, "AGENTS.md", text)
	for _, phrase := range []string{"Use tabs", "Made"} {
		_, err := r.write(r.section(phrase).ID(), "Other.")
		Refused(t, err, knowledge.InvalidArgs, "routes -->")
	}
	Must(r.write(r.section("Use tabs").ID(), "Use spaces.\n\n<!-- BEGIN routes -->"))
	Equal(t, r.Read("AGENTS.md"), strings.Replace(text, "tabs", "spaces", 1))
}

func TestEverySectionWithinAConflictIsDoubtedAndNotWritten(t *testing.T) {
	const text = "## A\n\nBefore.\n\n<<<<<<< HEAD\n## Tabs\n\nUse tabs.\n\n=======\n## Inner\n\nWithin.\n\n## Spaces\n\nUse spaces.\n" +
		">>>>>>> work\n\n## Z\n\nAfter.\n"
	r := withFiles(t, "AGENTS.md", text)
	for _, section := range r.sections() {
		_, writeErr := r.write(section.ID(), "After.")
		isSettled := section.Title == "Z"
		Equal(t, []bool{writeErr == nil, len(section.Entry().Warnings) == 0}, []bool{isSettled, isSettled})
	}
	_, err := r.remove(r.section("Within").ID())
	Refused(t, err, knowledge.Conflict, "merge conflict")
	Equal(t, r.Read("AGENTS.md"), text)
}

func TestAWholeRuleFileAsContentIsNotDoubled(t *testing.T) {
	const file, rule = ".cursor/rules/a.mdc", "---\nglobs: src/**\n---\nUse tabs.\n"
	r := withFiles(t, file, rule)
	id, corrected := r.section("tabs").ID(), strings.Replace(rule, "tabs", "spaces", 1)
	Must(r.write(id, corrected))
	_, err := r.write(id, strings.Replace(rule, "src", "web", 1))
	Refused(t, err, knowledge.InvalidArgs, "other front matter")
	Equal(t, r.Read(file), corrected)
}

func TestTheArchiveFollowsARenamedFolder(t *testing.T) {
	r := withFiles(t, "AGENTS.md", guide)
	id := r.section("Install").ID()
	Must(r.remove(id))
	moved := filepath.Join(t.TempDir(), "shop")
	OK(t, os.Rename(r.Dir, moved))
	r.Dir = moved
	Must(r.restore(id))
	Equal(t, r.Read("AGENTS.md"), guide)
}

func TestAPurgeReachesTheSavedEditsOfNeighboursWhichCanStillBeUndone(t *testing.T) {
	r := withFiles(t, "AGENTS.md", "## A\n\na\n\n## Keys\n\nswordfish\n\n## B\n\nBelow.\n\n## C\n\nc\n")
	keys, below := r.section("swordfish").ID(), r.section("Below").ID()
	Must(r.write(below, "Below it."))
	Must(r.remove(keys, below))
	Must(with(r, func(ctx context.Context, texts sections.Texts) (bool, error) {
		doomed, _, err := texts.EditsToPurge(ctx, []string{keys})
		return true, cmp.Or(err, texts.Purge(ctx, doomed, nil))
	}))
	saved := Must(filepath.Glob(filepath.Join(r.home.Dir(), "edits", "*", "*")))
	Equal(t, len(saved), 2)
	for _, file := range saved {
		Equal(t, bytes.Contains(Must(os.ReadFile(file)), []byte("swordfish")), false)
	}
	Must(r.restore(below))
	Equal(t, r.Read("AGENTS.md"), "## A\n\na\n\n## B\n\nBelow it.\n\n## C\n\nc\n")
}

func TestDeletingManyAtOnceIsAsDeletingThemInTurn(t *testing.T) {
	const text = "Intro.\n\n# A\n\n1\n\n## B\n\n2\n\n### C\n\n3\n\n## D\n\n4\n\n# E\n\n5\n"
	r := withFiles(t, "AGENTS.md", text)
	all := r.sections()
	for chosen := 1; chosen < 1<<len(all); chosen += 3 {
		var ids []string
		for i, section := range slices.Backward(all) {
			if chosen&(1<<i) != 0 {
				ids = append(ids, section.ID())
				Must(r.remove(section.ID()))
			}
		}
		inTurn := r.Read("AGENTS.md")
		Must(r.restore(ids...))
		Must(r.remove(ids...))
		Equal(t, r.Read("AGENTS.md"), inTurn)
		Must(r.restore(ids...))
		Equal(t, r.Read("AGENTS.md"), text)
	}
}
