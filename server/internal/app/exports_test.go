package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func TestAnExportReplacesOnlyAnEarlierOneAndNeverWithNothing(t *testing.T) {
	ctx, place := t.Context(), NewFolder(t)
	s := withEntry(t)
	Must(s.ExportBackup(ctx, place.Path("backup.jsonl")))
	Must(s.ExportMarkdown(ctx, place.Path("folder")))

	freshClone := sessionkit.New(t).In(NewRepo(t))
	_, err := freshClone.ExportBackup(ctx, place.Path("backup.jsonl"))
	Refused(t, err, knowledge.NoWorkspace, "left alone")
	_, err = freshClone.ExportMarkdown(ctx, place.Path("folder"))
	Refused(t, err, knowledge.NoWorkspace, "left alone")
	Contains(t, place.Read("backup.jsonl"), "Three retries.")
	Equal(t, len(Must(filepath.Glob(place.Path("folder/*.md")))), 1)

	place.Write("notes.txt", "Mine")
	_, err = s.ExportBackup(ctx, place.Path("notes.txt"))
	Refused(t, err, knowledge.InvalidArgs, "not an earlier export")
	Equal(t, place.Read("notes.txt"), "Mine")
}

func TestAnExportWritesThroughALink(t *testing.T) {
	place := NewFolder(t)
	s := withEntry(t)
	OK(t, os.Symlink("real.jsonl", place.Path("link.jsonl")))
	Must(s.ExportBackup(t.Context(), place.Path("link.jsonl")))
	Contains(t, place.Read("real.jsonl"), "Three retries.")
}

func TestAnInterruptedExportDoesNotBlockTheNext(t *testing.T) {
	ctx, place := t.Context(), NewFolder(t)
	c := withFiles(t)
	s, ids := c.person(), []string{
		c.machine.Write(c.Folder, knowledge.Fields{Title: "A", Content: "One."}),
		c.machine.Write(c.Folder, knowledge.Fields{Title: "B", Content: "Two."}),
	}
	editAll := func(suffix string) {
		for _, id := range ids {
			Must(api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: new(id + suffix)}}))
		}
	}
	Must(s.ExportMarkdown(ctx, place.Dir))
	first, second := "a."+ids[0]+".md", "b."+ids[1]+".md"

	// A folder in the place of its draft stops the export between the two files.
	editAll(" halfway")
	place.Write("."+second+".freshet-draft/x", "")
	_, err := s.ExportMarkdown(ctx, place.Dir)
	Refused(t, err, knowledge.PermissionDenied)
	Contains(t, place.Read(first)+place.Read(second), "halfway", "Two.")

	OK(t, os.RemoveAll(place.Path("."+second+".freshet-draft")))
	editAll(" at last")
	Must(s.ExportMarkdown(ctx, place.Dir))
	Contains(t, place.Read(first)+place.Read(second), ids[0]+" at last", ids[1]+" at last")
}

func withEntry(t *testing.T) *app.Session {
	c := withFiles(t)
	c.addRetries()
	return c.person()
}
