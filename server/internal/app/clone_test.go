package app_test

import (
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

const guide = "# Guide\n\n## Packages\n\nInstall with npm.\n\n## Layout\n\nStart at `src/a.ts`.\n"

// mended is the guide once its one stale word is repaired.
var mended = strings.Replace(guide, "npm", "pnpm", 1)

// clone is somebody's checkout, on their own machine. Each call is a request of its own, as at every door.
type clone struct {
	Folder
	t       *testing.T
	machine sessionkit.Machine
}

// withFiles makes a repository that has committed some files, each given as its name and then its text.
func withFiles(t *testing.T, files ...string) clone {
	c := clone{Folder: NewRepo(t), t: t, machine: sessionkit.New(t)}
	c.Write("src/a.ts", "export const a = 1;\n")
	for file := range slices.Chunk(files, 2) {
		c.Write(file[0], file[1])
	}
	c.Commit("Add")
	return c
}

func withGuide(t *testing.T) clone { return withFiles(t, "AGENTS.md", guide) }

func (c clone) person() *app.Session { return c.machine.In(c.Folder) }

func (c clone) assistant() *app.Session {
	return c.machine.As(c.Folder, workspace.Options{Assistant: "Assistant", Process: "one"})
}

// delivered lists what an assistant is given whole for a path, one to a line, each with its warnings.
func (c clone) delivered(path string) string {
	given := Must(c.assistant().Context(c.t.Context(), delivery.ContextParams{Paths: []string{path}}))
	var lines []string
	add := func(line string, warnings []knowledge.Warning) {
		for _, warning := range warnings {
			line += " ! " + warning.Message
		}
		lines = append(lines, line)
	}
	for _, entry := range given.Entries {
		add("entry: "+entry.Content, entry.Warnings)
	}
	for _, section := range given.Sections {
		add(section.File+": "+section.Content, section.Warnings)
	}
	return strings.Join(lines, "\n")
}

func (c clone) list(p api.ListEntriesParams) api.EntryList {
	return Must(api.ListEntries.Call(c.t.Context(), c.person(), p))
}

// section finds the first section that has a phrase.
func (c clone) section(phrase string) api.FileSection {
	c.t.Helper()
	for _, section := range c.list(api.ListEntriesParams{}).Sections {
		if strings.Contains(section.Content, phrase) {
			return section
		}
	}
	c.t.Fatalf("no section has %q", phrase)
	return api.FileSection{}
}

func (c clone) get(id string) knowledge.Entry {
	return Must(api.GetEntry.Call(c.t.Context(), c.person(), api.GetEntryParams{ID: id})).Entry
}

func (c clone) history(id string) []knowledge.Version {
	return Must(api.GetHistory.Call(c.t.Context(), c.person(), api.HistoryParams{ID: id})).Versions
}

func replacing(find, replacement string) knowledge.Patch {
	return knowledge.Patch{ContentEdit: &knowledge.ContentEdit{Op: knowledge.StrReplace, Find: find, Replace: &replacement}}
}

func (c clone) update(p api.UpdateParams) (api.WriteResult, error) {
	return api.UpdateEntry.Call(c.t.Context(), c.person(), p)
}

func (c clone) remove(id string, precondition api.Precondition) error {
	_, err := api.DeleteEntries.Call(c.t.Context(), c.person(),
		api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{id}}, Precondition: precondition})
	return err
}

func (c clone) restore(id string) error {
	_, err := api.RestoreEntries.Call(c.t.Context(), c.person(), api.EntryIDs{IDs: []string{id}})
	return err
}

// flag flags the guide's section on packages.
func (c clone) flag() api.Flagged {
	return Must(c.assistant().Flag(c.t.Context(), api.FlagParams{File: "AGENTS.md", Heading: "Packages", Reason: "We use pnpm."}))
}

func (c clone) claim(taskID string) api.Brief {
	return Must(api.ClaimRefresh.Call(c.t.Context(), c.assistant(), api.ClaimParams{RefreshID: taskID}))
}

func (c clone) repair(brief api.Brief) (api.WriteResult, error) {
	precondition := api.Precondition{RefreshID: brief.ID, ClaimToken: brief.ClaimToken}
	repair := api.UpdateParams{ID: brief.Subject.ID, Patch: replacing("npm", "pnpm"), Precondition: precondition}
	return api.UpdateEntry.Call(c.t.Context(), c.assistant(), repair)
}

func (c clone) resolve(brief api.Brief, status knowledge.Status) error {
	verdict := api.ResolveParams{RefreshID: brief.ID, ClaimToken: brief.ClaimToken, Status: status}
	_, err := api.ResolveRefresh.Call(c.t.Context(), c.assistant(), verdict)
	return err
}

func (c clone) task(id string) knowledge.Refresh {
	return Must(api.GetRefresh.Call(c.t.Context(), c.person(), api.GetRefreshParams{RefreshID: id}))
}
