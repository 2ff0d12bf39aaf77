package console

import (
	"cmp"
	"strconv"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// draft is the editor's form. Its version is the one that the edit starts from.
type draft struct {
	knowledge.Entry
	IsOutdated bool
	// Task is the entry's open task, if it has one.
	Task knowledge.Refresh
	// IsRepair is set if saving is to close that task.
	IsRepair bool
	// Clashes are where the form would replace what somebody saved meanwhile.
	Clashes []clash
	// Deletion is set if the entry is in the archive.
	Deletion knowledge.Version
}

// number reads a field that counts from 1. Anything else is 0.
func (v *visit) number(name string) int {
	number, _ := strconv.Atoi(v.field(name))
	return number
}

// showDraft shows the editor even to somebody who may not save, since their role may have changed under a draft.
func (v *visit) showDraft(title string, d draft) error {
	v.Problem = cmp.Or(v.Problem, api.UpdateEntry.Permit(v.session.Actor))
	return v.render("editor", title+" "+string(d.Kind), d)
}

func showNewEntry(v *visit) error {
	fields := v.typedFields()
	fields.Kind = cmp.Or(fields.Kind, knowledge.Memory)
	fields.NodePath = cmp.Or(fields.NodePath, knowledge.Root)
	if err := knowledge.CheckEnum("kind", fields.Kind); err != nil {
		return err
	}
	return v.showDraft("New", draft{Entry: knowledge.Entry{Fields: fields}})
}

func createEntry(v *visit) error {
	fields := v.typedFields()
	if err := checkScope(knowledge.Fields{}, fields); err != nil {
		return err
	}
	created, err := call(v, api.CreateEntry, api.CreateParams{Fields: fields})
	if err != nil {
		return explainSave(err, fields)
	}
	return v.redirect(entryPath(created.ID), "created")
}

// showEditor puts the version that the edit starts from into the address.
// So when Back or a reload puts a draft into the page, its base is there too.
func showEditor(v *visit) error {
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err != nil {
		return err
	}
	if v.number("version") == 0 && v.May(knowledge.MemberRole) {
		query := v.r.URL.Query()
		query.Set("version", strconv.Itoa(current.Version))
		v.goTo(v.Base() + entryPath(v.id()) + "/edit?" + query.Encode())
		return nil
	}
	base, err := v.version(cmp.Or(v.number("version"), current.Version))
	if err != nil {
		return err
	}
	return v.showEdit(draft{Entry: base.Entry()})
}

func showTypedEdit(v *visit) error {
	typed := knowledge.Entry{ID: v.id(), Fields: v.typedFields(), Version: v.number("version"), VersionID: v.field("version_id")}
	return v.showEdit(draft{Entry: typed})
}

// showEdit adds how the entry stands now. If that cannot be read, the draft is still shown.
func (v *visit) showEdit(d draft) error {
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	d.IsOutdated = err == nil && current.VersionID != d.VersionID
	if taskID := current.OpenTaskID(); taskID != "" {
		d.Task, _ = call(v, api.GetRefresh, api.GetRefreshParams{RefreshID: taskID}) // without it, no repair is offered
		d.IsRepair = taskID == v.field("refresh_id")
	}
	if current.Archived {
		d.Deletion, _ = v.version(current.Version) // without it, saving still says so
	}
	return v.showDraft("Edit", d)
}

func saveEntry(v *visit) error {
	merged, err := v.mergeTyped()
	if err != nil {
		return explainSave(err, v.typedFields())
	}
	if err := checkScope(merged.base.Fields, merged.mine); err != nil {
		return err
	}
	precondition := api.Precondition{
		ExpectedVersionID: merged.VersionID, RefreshID: v.field("refresh_id"), LastReportRead: v.number("last_report"),
	}
	if len(merged.clashes) > 0 {
		// The service refuses this, unless it is a repeat of a save that was made.
		precondition.ExpectedVersionID = cmp.Or(v.field("version_id"), "unknown")
	}
	saved, err := call(v, api.UpdateEntry, api.UpdateParams{ID: v.id(), Patch: merged.AsPatch(), Precondition: precondition})
	switch {
	case knowledge.CodeOf(err) == knowledge.Conflict:
		return v.explainConflict()
	case err != nil:
		return explainSave(err, merged.Fields)
	case saved.FollowUpID != "":
		return v.redirect(taskPath(saved.FollowUpID), "unread")
	}
	return v.redirect(entryPath(saved.ID), saveNotice(saved, v.number("version")))
}

func saveNotice(saved api.WriteResult, baseVersion int) string {
	wasMerged := saved.Changed && baseVersion > 0 && saved.Version > baseVersion+1
	switch {
	case saved.RefreshResolved && !saved.Changed:
		return "closed"
	case saved.RefreshResolved && wasMerged:
		return "merged-repaired"
	case saved.RefreshResolved:
		return "repaired"
	case wasMerged:
		return "merged"
	}
	return noticeIf(saved.Changed, "saved")
}

// explainSave rewords the refusals that speak of flags and fields which the console does not have.
func explainSave(err error, fields knowledge.Fields) error {
	code := knowledge.CodeOf(err)
	switch {
	case code == knowledge.Duplicate:
		return knowledge.Errorf(code, "There is a %s titled %s at %s already. Edit that one, or choose another title.",
			fields.Kind, knowledge.Quote(fields.Title), cmp.Or(fields.NodePath, knowledge.Root))
	case code == knowledge.Claimed:
		return knowledge.Errorf(code, "Somebody else has claimed this entry's task, and nothing was saved. "+
			"Untick “This repairs its task” to save without closing it.")
	case code == knowledge.TooLarge && max(len(fields.Globs), len(fields.RelatedPaths)) > knowledge.MaxScopeItems:
		return knowledge.Errorf(code,
			"An entry can have %d globs and as many further paths. Use fewer, wider ones.", knowledge.MaxScopeItems)
	}
	return err
}
