package importer_test

import (
	"os"
	"path/filepath"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func TestAnExportReplacesOnlyAnEarlierOneAndNeverWithNothing(t *testing.T) {
	ctx, place := t.Context(), NewFolder(t)
	s, _, _ := imported(t, "## Keep\n\nKeep me.\n")
	Must(s.Importer.ExportBackup(ctx, place.Path("backup.jsonl")))
	Must(s.Importer.ExportMarkdown(ctx, place.Path("folder")))

	freshClone := sessionkit.New(t).In(NewRepo(t))
	_, err := freshClone.Importer.ExportBackup(ctx, place.Path("backup.jsonl"))
	Refused(t, err, knowledge.NoWorkspace, "left alone")
	_, err = freshClone.Importer.ExportMarkdown(ctx, place.Path("folder"))
	Refused(t, err, knowledge.NoWorkspace, "left alone")
	Contains(t, place.Read("backup.jsonl"), "Keep me.")
	Equal(t, len(Must(filepath.Glob(place.Path("folder/*.md")))), 1)

	place.Write("notes.txt", "Mine")
	_, err = s.Importer.ExportBackup(ctx, place.Path("notes.txt"))
	Refused(t, err, knowledge.InvalidArgs, "not an earlier export")
	Equal(t, place.Read("notes.txt"), "Mine")
}

func TestAnExportWritesThroughALink(t *testing.T) {
	place := NewFolder(t)
	s, _, _ := imported(t, "## Keep\n\nKeep me.\n")
	OK(t, os.Symlink("real.jsonl", place.Path("link.jsonl")))
	Must(s.Importer.ExportBackup(t.Context(), place.Path("link.jsonl")))
	Contains(t, place.Read("real.jsonl"), "Keep me.")
}

func TestAnInterruptedExportDoesNotBlockTheNext(t *testing.T) {
	ctx, place := t.Context(), NewFolder(t)
	s, _, ids := imported(t, "## A\n\nOne.\n\n## B\n\nTwo.\n")
	editAll := func(suffix string) {
		for _, id := range ids {
			Must(api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: new(id + suffix)}}))
		}
	}
	Must(s.Importer.ExportMarkdown(ctx, place.Dir))
	first, second := "a."+ids[0]+".md", "b."+ids[1]+".md"

	// A folder in the place of its draft stops the export between the two files.
	editAll(" halfway")
	place.Write("."+second+".freshet-draft/x", "")
	_, err := s.Importer.ExportMarkdown(ctx, place.Dir)
	Refused(t, err, knowledge.PermissionDenied)
	Contains(t, place.Read(first)+place.Read(second), "halfway", "Two.")

	OK(t, os.RemoveAll(place.Path("."+second+".freshet-draft")))
	editAll(" at last")
	Must(s.Importer.ExportMarkdown(ctx, place.Dir))
	Contains(t, place.Read(first)+place.Read(second), ids[0]+" at last", ids[1]+" at last")
}
