package app_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestAnUpdateChangesThoseBytesAlone(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            guide,
		"windows":          "\ufeff" + strings.ReplaceAll(guide, "\n", "\r\n"),
		"mixed line ends":  strings.Replace(guide, "\n", "\r\n", 3),
		"no last newline":  "## Packages\n\nInstall with npm.",
		"odd spacing":      "Packages\n========\n\n\n\nInstall with npm.  \n\t\n<!-- a note -->\n\n\n# Next  #\nText\n",
		"with frontmatter": "---\nowner:   web\n---\n## Packages\nInstall with npm.\n",
	} {
		t.Run(name, func(t *testing.T) {
			c := withFiles(t, "AGENTS.md", text)
			id := c.section("Install").ID
			written := Must(c.update(api.UpdateParams{ID: id, Patch: replacing("npm", "pnpm")}))
			Equal(t, c.Read("AGENTS.md"), strings.Replace(text, "npm", "pnpm", 1))
			Equal(t, c.Git("status", "--short"), "M AGENTS.md")
			Equal(t, c.Git("diff", "--staged"), "")

			span := api.Span{ID: id, Before: written.Version - 1, After: written.Version}
			Must(api.UndoChanges.Call(t.Context(), c.person(), api.Spans{Spans: []api.Span{span}}))
			Equal(t, c.Read("AGENTS.md"), text)
		})
	}
}

func TestANewTitleIsTheHeadingAndKeepsTheHistory(t *testing.T) {
	c := withGuide(t)
	renamed := Must(c.update(api.UpdateParams{ID: c.section("Install").ID, Patch: knowledge.Patch{Title: new("Installing")}}))
	Equal(t, c.Read("AGENTS.md"), strings.Replace(guide, "Packages", "Installing", 1))
	Equal(t, []any{renamed.ID, len(c.history(renamed.ID))}, []any{c.section("Install").ID, 2})
	Must(c.update(api.UpdateParams{ID: renamed.ID, RevertTo: new(1)}))
	Equal(t, c.Read("AGENTS.md"), guide)
}

func TestWhatASectionCannotTakeIsRefusedAndTheFileLeftAlone(t *testing.T) {
	c := withGuide(t)
	section := c.section("Install")
	for _, refused := range []struct {
		patch  knowledge.Patch
		base   string
		code   knowledge.Code
		phrase string
	}{
		{knowledge.Patch{NodePath: new(knowledge.Path("/src"))}, "", knowledge.InvalidArgs, "Only a section's content and title"},
		{knowledge.Patch{Content: new("One.\n\n## Two\n\nMore.")}, section.VersionID, knowledge.InvalidArgs, "would not be one section"},
		{knowledge.Patch{Content: new("```sh\nopen")}, section.VersionID, knowledge.InvalidArgs, "open code fence"},
		{knowledge.Patch{Content: new("Other.")}, "outdated", knowledge.Conflict, section.VersionID},
		{knowledge.Patch{Content: new("Other.")}, "", knowledge.CodeOf(knowledge.ErrNoBase), "expected_version_id"},
	} {
		update := api.UpdateParams{ID: section.ID, Patch: refused.patch, Precondition: api.Precondition{ExpectedVersionID: refused.base}}
		_, err := api.UpdateEntry.Call(t.Context(), c.assistant(), update)
		Refused(t, err, refused.code, refused.phrase)
	}
	_, err := api.MoveEntries.Call(t.Context(), c.person(), api.MoveParams{IDs: []string{section.ID}, To: "/src"})
	Refused(t, err, knowledge.InvalidArgs, "Move the text")
	Equal(t, c.Read("AGENTS.md"), guide)
}

func TestADeleteIsUndoneByteForByte(t *testing.T) {
	for name, example := range map[string]struct{ text, without string }{
		"first":            {"## A\n\nGone.\n\n## B\n\nb\n", "## B\n\nb\n"},
		"middle":           {"## A\r\na\r\n\r\n## B\r\nGone.\r\n\r\n\r\n## C\r\nc", "## A\r\na\r\n\r\n## C\r\nc"},
		"last":             {"## A\n\na\n\n## B\n\nGone.\n", "## A\n\na\n"},
		"only":             {"Gone.\n", ""},
		"with subsections": {"# A\n\nGone.\n\n## B\n\nb\n\n## C\n\nc\n", "# A\n\n## B\n\nb\n\n## C\n\nc\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := withFiles(t, "AGENTS.md", example.text)
			id := c.section("Gone.").ID
			OK(t, c.remove(id, api.Precondition{}))
			Equal(t, c.Read("AGENTS.md"), example.without)
			Equal(t, c.list(api.ListEntriesParams{Archived: true}).Sections[0].Content, "Gone.")

			c.machine = c.machine.Restarted()
			OK(t, os.RemoveAll(filepath.Join(c.machine.Home.Dir(), "cache")))
			OK(t, c.restore(id))
			Equal(t, c.Read("AGENTS.md"), example.text)
			Equal(t, len(c.list(api.ListEntriesParams{Archived: true}).Sections), 0)
		})
	}
}

func TestDeletingARuleRemovesItsFileAndUndoBringsItBack(t *testing.T) {
	const file, text = ".cursor/rules/ts.mdc", "\ufeff---\r\nglobs: *.ts\r\n---\r\nNever use any.\r\n"
	c := withFiles(t, file, text)
	id := c.section("Never").ID
	OK(t, c.remove(id, api.Precondition{}))
	Equal(t, c.Git("status", "--short"), "D "+file)
	OK(t, c.restore(id))
	Equal(t, c.Read(file), text)
}

func TestAnOldUndoDoesNotBringBackTheTextBeforeALaterDelete(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## A\n\nOld.\n\n## B\n\nb\n")
	id := c.section("Old.").ID
	deleted := Must(api.DeleteEntries.Call(t.Context(), c.person(), api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{id}}})).Entries[0]
	OK(t, c.restore(id))
	c.Write("AGENTS.md", "## A\n\nNew.\n\n## B\n\nb\n")
	OK(t, c.remove(id, api.Precondition{}))
	spans := api.Spans{Spans: []api.Span{{ID: id, Before: deleted.Version - 1, After: deleted.Version}}}
	_, err := api.UndoChanges.Call(t.Context(), c.person(), spans)
	Refused(t, err, knowledge.Conflict, "undone already")
}

func TestANamesakeIsDeletedOnlyByItsVersion(t *testing.T) {
	const text = "## Tip\n\nFirst.\n\n## Tip\n\nSecond.\n"
	c := withFiles(t, "AGENTS.md", text)
	first := c.section("First")
	Refused(t, c.remove(first.ID, api.Precondition{}), knowledge.InvalidArgs, first.VersionID)
	OK(t, c.remove(first.ID, api.Precondition{ExpectedVersionID: first.VersionID}))
	// The second has taken over the id, so a repeated call must not take it too.
	Refused(t, c.remove(first.ID, api.Precondition{ExpectedVersionID: first.VersionID}), knowledge.Conflict)
	OK(t, c.restore(first.ID))
	Equal(t, c.Read("AGENTS.md"), text)
}

func TestAnUndoSurvivesEditsElsewhereAndIsAConflictAfterOneInItsPlace(t *testing.T) {
	c := withGuide(t)
	packages, layout := c.section("Install").ID, c.section("Start at").ID
	OK(t, c.remove(packages, api.Precondition{}))
	c.Write("AGENTS.md", "Read this first.\n\n"+c.Read("AGENTS.md"))
	OK(t, c.restore(packages))
	Equal(t, c.Read("AGENTS.md"), "Read this first.\n\n"+guide)

	written := Must(c.update(api.UpdateParams{ID: layout, Patch: replacing("Start", "Begin")}))
	byHand := strings.Replace(c.Read("AGENTS.md"), "Begin", "Open", 1)
	c.Write("AGENTS.md", byHand)
	span := api.Span{ID: layout, Before: written.Version - 1, After: written.Version}
	_, err := api.UndoChanges.Call(t.Context(), c.person(), api.Spans{Spans: []api.Span{span}})
	Refused(t, err, knowledge.Conflict, "has changed since")
	Equal(t, c.Read("AGENTS.md"), byHand)
}

func TestAPurgeLeavesNoneOfTheTextOnThisMachine(t *testing.T) {
	c := withFiles(t, "AGENTS.md", guide)
	c.Write("AGENTS.md", guide+"\n## Keys\n\nThe password is swordfish.\n")
	id := c.section("swordfish").ID
	OK(t, c.remove(id, api.Precondition{}))
	holders := func() (count int) {
		OK(t, filepath.WalkDir(c.machine.Home.Dir(), func(location string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(location) // a folder has none
			count += min(1, bytes.Count(data, []byte("swordfish")))
			return err
		}))
		return count
	}
	Equal(t, holders() > 0, true)
	purge := api.PurgeParams{EntryIDs: api.EntryIDs{IDs: []string{id}}, Confirmed: true}
	_, err := api.PurgeEntries.Call(t.Context(), c.assistant(), purge)
	Refused(t, err, knowledge.PermissionDenied)
	Must(api.PurgeEntries.Call(t.Context(), c.person(), purge))
	Equal(t, holders(), 0)
	Refused(t, c.restore(id), knowledge.NotFound)
}

// openTab is an editor with one file open.
type openTab struct {
	text    string
	isSaved bool
}

func (o *openTab) Text(string) (string, bool) { return o.text, true }

func (o *openTab) Edit(_ context.Context, _, _, after string, save bool) error {
	o.text, o.isSaved = after, save
	return nil
}

func TestAnEditGoesThroughAnOpenTabAndSavesOnlyACleanOne(t *testing.T) {
	for _, typed := range []string{"", "\n## New\n\nNot saved yet.\n"} {
		c, tab := withGuide(t), &openTab{text: guide + typed}
		editor := c.machine.As(c.Folder, workspace.Options{Buffers: tab})
		Must(api.UpdateEntry.Call(t.Context(), editor, api.UpdateParams{ID: c.section("Install").ID, Patch: replacing("npm", "pnpm")}))
		Equal(t, *tab, openTab{text: mended + typed, isSaved: typed == ""})
		Equal(t, c.Read("AGENTS.md"), guide)
	}
}

func TestADeletedRuleFileComesBackThoughItsTabIsStillOpen(t *testing.T) {
	const file, rule = ".claude/rules/style.md", "Be brief.\n"
	c := withFiles(t, file, rule)
	editor := c.machine.As(c.Folder, workspace.Options{Buffers: &openTab{text: rule}})
	ids := api.EntryIDs{IDs: []string{c.section("Be brief").ID}}
	Must(api.DeleteEntries.Call(t.Context(), editor, api.DeleteParams{EntryIDs: ids}))
	Must(api.RestoreEntries.Call(t.Context(), editor, ids))
	Equal(t, c.Read(file), rule)
}

func TestASectionInConflictIsDoubtedAndNotWritten(t *testing.T) {
	const conflict = "<<<<<<< HEAD\nUse npm.\n=======\nUse bun.\n>>>>>>> other\n"
	c := withFiles(t, "AGENTS.md", "## Packages\n\n"+conflict+"\n## Merging\n\nA sample:\n\n```\n"+conflict+"```\n")
	Equal(t, strings.Count(c.delivered("."), "markers of a merge conflict"), 1)
	id := c.section("Use bun").ID
	_, err := c.update(api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: new("Use pnpm.")}})
	Refused(t, err, knowledge.Conflict, "merge conflict")
	Refused(t, c.remove(id, api.Precondition{}), knowledge.Conflict, "merge conflict")
	OK(t, c.remove(c.section("A sample").ID, api.Precondition{}))
}

func TestADeleteDoesNotTakeOneEndOfAToolsBlock(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## Own\n\nMine.\n\n<!-- tool:start -->\n## Made\n\nIts.\n<!-- tool:end -->\n\n"+
		"## Whole\n\n<!-- BEGIN_DOCS -->\nBoth ends.\n<!-- END_DOCS -->\n")
	Refused(t, c.remove(c.section("Mine").ID, api.Precondition{}), knowledge.InvalidArgs, "starts or ends a block")
	Refused(t, c.remove(c.section("Its.").ID, api.Precondition{}), knowledge.InvalidArgs, "starts or ends a block")
	OK(t, c.remove(c.section("Both ends").ID, api.Precondition{}))
}
