package console

import (
	"cmp"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
)

// draft is the editor's form.
type draft struct {
	knowledge.Entry
	// Conflict is how the form differs from a version that was saved meanwhile.
	Conflict []diffLine
}

func entryPath(id string) string { return "/entries/" + id }

func (v *visit) typedFields() knowledge.Fields {
	lines := func(name string) (items []string) {
		for line := range strings.Lines(v.field(name)) {
			line = strings.TrimSpace(line)
			if line != "" {
				items = append(items, line)
			}
		}
		return items
	}
	return knowledge.Fields{
		Kind:         knowledge.Kind(v.field("kind")),
		Title:        v.field("title"),
		NodePath:     knowledge.Path(v.field("node_path")),
		Globs:        lines("globs"),
		RelatedPaths: knowledge.AsPaths(lines("related_paths")),
		Activation:   knowledge.Activation(v.field("activation")),
		Priority:     knowledge.Priority(v.field("priority")),
		// A browser sends every line break as CRLF.
		Description: textfile.UnixLines(v.field("description")),
		Content:     textfile.UnixLines(v.field("content")),
	}
}

func showNewEntry(v *visit) error {
	fields := v.typedFields()
	fields.Kind = cmp.Or(fields.Kind, knowledge.Memory)
	fields.NodePath = cmp.Or(fields.NodePath, knowledge.Root)
	if err := cmp.Or(knowledge.CheckEnum("kind", fields.Kind), api.CreateEntry.Permit(v.who.Actor)); err != nil {
		return err
	}
	return v.render("editor", "New "+string(fields.Kind), draft{Entry: knowledge.Entry{Fields: fields}})
}

func createEntry(v *visit) error {
	created, err := call(v, api.CreateEntry, api.CreateParams{Fields: v.typedFields()})
	if err != nil {
		return v.showRefused(err, showNewEntry)
	}
	return v.redirect(entryPath(created.ID), "created")
}

func showEditor(v *visit) error {
	entry, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err := cmp.Or(err, api.UpdateEntry.Permit(v.who.Actor)); err != nil {
		return err
	}
	return v.render("editor", "Edit "+string(entry.Kind), draft{Entry: entry.Entry})
}

func saveEntry(v *visit) error {
	fields := v.typedFields()
	base := cmp.Or(v.field("version_id"), "unknown")
	saved, err := call(v, api.UpdateEntry, api.UpdateParams{
		ID: v.id(), Patch: fields.AsPatch(), Guard: api.Guard{ExpectedVersionID: base, RefreshID: v.field("refresh_id")},
	})
	if err == nil {
		return v.redirect(entryPath(saved.ID), noticeIf(saved.Changed, "saved"))
	}
	// Whatever went wrong, the text comes back.
	kept := draft{Entry: knowledge.Entry{ID: v.id(), Fields: fields, VersionID: base}}
	current, readErr := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	kept.Warnings = current.Warnings
	wasEditedMeanwhile := readErr == nil && current.VersionID != base && !current.Archived
	if wasEditedMeanwhile && knowledge.CodeOf(err) == knowledge.Conflict {
		kept.VersionID = current.VersionID
		kept.Conflict = diffOf(exchange.Render(current.Fields), exchange.Render(fields))
		err = knowledge.Errorf(knowledge.Conflict,
			"Somebody changed this entry while you were editing it, and nothing was saved. "+
				"Below is what saving again would do to their version.")
	}
	v.Problem = err
	return v.render("editor", "Edit entry", kept)
}

func flagEntry(v *visit) error {
	flag := api.FlagParams{SubjectID: v.id(), Kind: knowledge.TaskKind(v.field("task_kind")), Reason: v.field("reason")}
	task, err := call(v, api.RequestRefresh, flag)
	if err != nil {
		return v.showRefused(err, showEntry)
	}
	return v.redirect(entryPath(task.SubjectID), "flagged")
}

// TaskKinds lists what a flag can say.
func (*visit) TaskKinds() []string { return knowledge.Drift.Values() }

func (v *visit) entryIDs() api.EntryIDs { return api.EntryIDs{IDs: []string{v.id()}} }

// deleteEntry asks nothing: the entry's page then offers Undo.
func deleteEntry(v *visit) error {
	_, err := call(v, api.DeleteEntries, api.DeleteParams{EntryIDs: v.entryIDs()})
	if err != nil {
		return err
	}
	return v.redirect(entryPath(v.id()), "deleted")
}

func restoreEntry(v *visit) error {
	_, err := call(v, api.RestoreEntries, v.entryIDs())
	if err != nil {
		return err
	}
	return v.redirect(entryPath(v.id()), "restored")
}

func confirmPurge(v *visit) error {
	entry, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err := cmp.Or(err, api.PurgeEntries.Permit(v.who.Actor), api.CheckPurgeable(entry.Entry)); err != nil {
		return err
	}
	return v.render("purge", "Purge this entry?", entry)
}

func purgeEntry(v *visit) error {
	_, err := call(v, api.PurgeEntries, api.PurgeParams{EntryIDs: v.entryIDs(), Confirmed: true})
	if err != nil {
		return err
	}
	return v.redirect("/settings/archive", "purged")
}
