package exchange

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestADocumentReadsBackAsItsEntry(t *testing.T) {
	for _, title := range []string{
		"Plain", "0123", "a: b # c", `"quoted" 'twice'`, "null", "*star", "[x]", "---", strings.Repeat("word ", 39) + "end",
	} {
		fields := Must(knowledge.Fields{
			Kind: knowledge.Rule, Title: title, Content: "\n---\nkey: value\n---\ntext\r\n", NodePath: "/app/[id]",
			Globs:        []string{"**/*.{ts,tsx}"},
			RelatedPaths: []knowledge.Path{"/a, b"}, Priority: knowledge.High, Activation: knowledge.OnRequest,
			Description: "Two\n---\nlines: " + title,
		}.Clean())
		parsed, faults := ParseDocument(Render(fields), knowledge.Fields{Kind: knowledge.Rule, Title: "Old"})
		Equal(t, len(faults), 0)
		Equal(t, parsed, fields)
	}
}
