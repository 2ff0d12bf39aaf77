// Package sessionkit is a scratch data folder with sessions on it, for the tests of the packages that a session wires together.
package sessionkit

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/testkit"
)

// Machine is one data folder.
type Machine struct {
	t    testing.TB
	Home *home.Home
}

// New makes a machine whose data folder does not exist yet.
func New(t testing.TB) Machine { return open(t, filepath.Join(t.TempDir(), "data")) }

// Restarted is another process on the same data folder, which has nothing in memory.
func (m Machine) Restarted() Machine { return open(m.t, m.Home.Dir()) }

func open(t testing.TB, dir string) Machine {
	h := home.New(dir, time.Now)
	t.Cleanup(func() { testkit.OK(t, h.Close()) })
	return Machine{t: t, Home: h}
}

// In opens a person's session in a folder. It waits for checks, however busy the machine is.
func (m Machine) In(folder testkit.Folder) *app.Session { return m.As(folder, workspace.Options{}) }

// As is In for another kind of caller.
func (m Machine) As(folder testkit.Folder, options workspace.Options) *app.Session {
	s := testkit.Must(app.Open(m.t.Context(), m.Home, folder.Dir, options))
	s.CheckTimeout = time.Hour
	return s
}

// Write creates a memory, and returns its id.
func (m Machine) Write(folder testkit.Folder, fields knowledge.Fields) string {
	fields.Kind = knowledge.Memory
	return testkit.Must(api.CreateEntry.Call(m.t.Context(), m.In(folder), api.CreateParams{Fields: fields})).ID
}

// Warnings reads an entry, which must get checked, and lists its warnings.
func (m Machine) Warnings(folder testkit.Folder, id string) string {
	m.t.Helper()
	entry := testkit.Must(api.GetEntry.Call(m.t.Context(), m.In(folder), api.GetEntryParams{ID: id}))
	testkit.Equal(m.t, entry.ReferencesChecked, true)
	var lines strings.Builder
	for _, warning := range entry.Warnings {
		lines.WriteString(warning.Message + "\n")
	}
	return lines.String()
}

// Check runs a check that includes the possible findings.
func (m Machine) Check(folder testkit.Folder) check.Checked {
	return testkit.Must(m.In(folder).Pipeline.Check(m.t.Context(), check.CheckParams{All: true}))
}

// Findings lists what a check finds, one to a line, each with its replacement if it has one.
func (m Machine) Findings(folder testkit.Folder) string {
	var lines strings.Builder
	for _, f := range m.Check(folder).Findings {
		line := fmt.Sprintf("%s:%d %s %s %s", f.File+f.EntryTitle, f.Line, f.Confidence, f.Kind, f.Ref)
		if f.Replacement != "" {
			line += " => " + f.Replacement
		}
		lines.WriteString(line + "\n")
	}
	return lines.String()
}

// CopySections makes an entry of every section and leaves the files alone, as the imports of earlier releases did.
func CopySections(t testing.TB, s *app.Session) []knowledge.Entry {
	var copies api.RecordsParams
	for _, section := range sections.Of(testkit.Must(s.Pipeline.Library().All(t.Context()))) {
		copies.Records = append(copies.Records, knowledge.Record{Entry: knowledge.Entry{Fields: section.Fields, Origin: &section.Origin}})
	}
	testkit.Must(api.ImportRecords.Call(t.Context(), s.Workspace, copies))
	return testkit.Must(api.ListEntries.Call(t.Context(), s.Workspace, api.ListEntriesParams{})).Entries
}
