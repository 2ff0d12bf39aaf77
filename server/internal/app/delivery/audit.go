package delivery

import (
	_ "embed"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// AuditPage is the next statements for an assistant to read the code for.
type AuditPage struct {
	Statements []AuditItem     `json:"statements"`
	Counts     knowledge.Tally `json:"counts"`
	Progress   string          `json:"progress"`
	// ToRead counts all that need reading, on this page and the others.
	ToRead     int      `json:"to_read"`
	Unchecked  []string `json:"unchecked,omitempty"`
	NextCursor string   `json:"next_cursor,omitzero"`
}

// AuditItem is a statement with what a check says of its lines, and some files in which its names occur.
type AuditItem struct {
	knowledge.Statement
	Findings []string `json:"findings,omitzero"`
	NamesIn  []string `json:"names_in,omitzero"`
	// Cursor asks for the statements after it.
	Cursor string `json:"-"`
}

//go:embed audit.txt
var auditSteps string

// AuditPrompt asks an assistant to audit some paths, or with none everything.
func AuditPrompt(paths []string) string {
	opening := "Audit this repository's instructions against its code, with the Freshet tools."
	if len(paths) > 0 {
		opening += " Audit only these, by passing them as paths to every call of freshet_audit: " + string(wire.Marshal(paths))
	}
	return opening + "\n\n" + strings.TrimSpace(auditSteps)
}
