package console

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// draft is the editor's form. Its version is the one that the edit starts from.
type draft struct {
	knowledge.Entry
	IsOutdated bool
	// Task is the entry's open task, if it has one.
	Task knowledge.Refresh
	// Conflict is how the form differs from a version that was saved meanwhile.
	Conflict []diffLine
	// HadConflict is set when that page is loaded again. Its draft is then known only to the browser.
	HadConflict bool
}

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
	created, err := call(v, api.CreateEntry, api.CreateParams{Fields: fields})
	if err != nil {
		return explainSave(err, fields)
	}
	return v.redirect(entryPath(created.ID), "created")
}

// editorAddress names the version that the edit starts from. So when Back or a reload puts a draft into the page, its base is there too.
func (v *visit) editorAddress(version int) string {
	return fmt.Sprintf("%s%s/edit?version=%d", v.Base(), entryPath(v.id()), version)
}

func showEditor(v *visit) error {
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err != nil {
		return err
	}
	if v.number("version") == 0 && v.May(knowledge.MemberRole) {
		v.goTo(v.editorAddress(current.Version))
		return nil
	}
	base, err := v.version(cmp.Or(v.number("version"), current.Version))
	if err != nil {
		return err
	}
	return v.showEdit(draft{Entry: base.Entry(), HadConflict: v.field("conflict") != ""})
}

func showTypedEdit(v *visit) error {
	typed := knowledge.Entry{ID: v.id(), Fields: v.typedFields(), Version: v.number("version"), VersionID: v.field("version_id")}
	return v.showEdit(draft{Entry: typed})
}

// showEdit adds how the entry stands now. If that cannot be read, the draft is still shown.
func (v *visit) showEdit(d draft) error {
	v.address = v.editorAddress(d.Version)
	if len(d.Conflict) > 0 {
		v.address += "&conflict=1"
	}
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	d.IsOutdated = err == nil && current.VersionID != d.VersionID
	if taskID := current.OpenTaskID(); taskID != "" {
		d.Task, _ = call(v, api.GetRefresh, api.GetRefreshParams{RefreshID: taskID}) // without it, no repair is offered
	}
	return v.showDraft("Edit", d)
}

// mergeTyped returns the form's fields on top of the entry as it is now, and whether that undoes nobody's change.
func (v *visit) mergeTyped() (_ knowledge.Entry, isMerged bool, err error) {
	current, err := call(v, api.GetEntry, api.GetEntryParams{ID: v.id()})
	if err != nil {
		return knowledge.Entry{}, false, err
	}
	entry := current.Entry
	mine := v.typedFields()
	mine.Kind = entry.Kind
	if mine, err = mine.Clean(); err != nil {
		return entry, false, err
	}
	base := entry
	if entry.VersionID != v.field("version_id") {
		version, err := v.version(v.number("version"))
		if err != nil || version.VersionID != v.field("version_id") {
			// With no base to tell whose change is whose, the person must compare the two.
			entry.Fields = mine
			return entry, false, nil
		}
		base = version.Entry()
	}
	entry.Fields, isMerged = mergeFields(base.Fields, entry.Fields, mine)
	return entry, isMerged, nil
}

func saveEntry(v *visit) error {
	merged, isMerged, err := v.mergeTyped()
	if err != nil {
		return explainSave(err, v.typedFields())
	}
	precondition := api.Precondition{
		ExpectedVersionID: merged.VersionID, RefreshID: v.field("refresh_id"), LastReportRead: v.number("last_report"),
	}
	if !isMerged {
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

// explainConflict says what has happened since the editor was opened. For a rival edit, it shows the draft on top of that.
func (v *visit) explainConflict() error {
	merged, _, err := v.mergeTyped()
	if err != nil {
		return err
	}
	theirs, err := v.version(merged.Version)
	switch {
	case err != nil:
		return err
	case theirs.Archived:
		return knowledge.Errorf(knowledge.Conflict,
			"%s deleted this entry, and nothing was saved. Restore it from the archive in Settings, then save again.", theirs.Name())
	case v.field("refresh_id") != "" && v.field("refresh_id") != merged.OpenTaskID():
		return knowledge.Errorf(knowledge.Conflict, "The task was closed meanwhile, and nothing was saved. Save again to keep your edit.")
	}
	v.Problem = knowledge.Errorf(knowledge.Conflict,
		"%s has changed the same part of this entry, and this edit was not saved. Below is what saving again would do to that version.",
		theirs.Name())
	before := textfile.UnixLines(exchange.Render(theirs.Fields))
	after := textfile.UnixLines(exchange.Render(merged.Fields))
	return v.showEdit(draft{Entry: merged, Conflict: diffOf(before, after)})
}
