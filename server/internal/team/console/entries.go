package console

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

func entryPath(id string) string { return "entries/" + url.PathEscape(id) }

func flagEntry(v *visit) error {
	reason := textfile.UnixLines(v.field("reason"))
	flag := api.FlagParams{SubjectID: v.id(), Kind: knowledge.TaskKind(v.field("task_kind")), Reason: reason}
	task, err := call(v, api.RequestRefresh, flag)
	if err != nil {
		return err
	}
	if task.AlreadyPending {
		return v.redirect(entryPath(task.SubjectID), "joined")
	}
	return v.redirect(entryPath(task.SubjectID), "flagged")
}

// TaskKinds lists what a flag can say.
func (*visit) TaskKinds() []string { return knowledge.Drift.Values() }

// taskKindName is a kind of task as people read it.
func taskKindName(kind any) string {
	name := fmt.Sprint(kind)
	if name == string(knowledge.Drift) {
		return "stale"
	}
	return strings.ReplaceAll(name, "_", " ")
}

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
	if err := cmp.Or(err, api.PurgeEntries.Permit(v.session.Actor), api.CheckPurgeable(entry.Entry)); err != nil {
		return err
	}
	return v.render("purge", "Purge this entry?", entry)
}

func purgeEntry(v *visit) error {
	_, err := call(v, api.PurgeEntries, api.PurgeParams{EntryIDs: v.entryIDs(), Confirmed: true})
	if err != nil {
		return err
	}
	return v.redirect("settings/archive", "purged")
}
