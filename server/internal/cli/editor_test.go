package cli

import (
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAnEditorOnWindowsMayHaveSpacesInItsPath(t *testing.T) {
	Equal(t, editorCommand("windows", `"C:\Program Files\Ed\ed.exe" --wait --profile="My own"`, "a.md"),
		[]string{`C:\Program Files\Ed\ed.exe`, "--wait", "--profile=My own", "a.md"})
	Equal(t, editorCommand("windows", " ", "a.md"), []string{"notepad", "a.md"})
}
