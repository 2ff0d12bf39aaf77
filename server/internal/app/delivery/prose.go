package delivery

import (
	"fmt"
	"strings"

	"freshet/server/internal/knowledge"
)

// Telling is what one hook has to say.
type Telling struct {
	Context
	// Opens is set for a conversation's first.
	Opens bool
	// Doubts are new warnings on texts that are not in Context.
	Doubts []knowledge.Label
	// Files have instructions that apply and did not fit. Unlisted counts the entries that did not, even by title.
	Files    []string
	Unlisted int
}

// Prose words it, in less room than JSON takes. It states facts, because clients distrust injected text that reads like orders.
func (t Telling) Prose() string {
	c, doubts := t.Context, t.Doubts
	var text strings.Builder
	if t.Opens {
		fmt.Fprintf(&text,
			"Freshet keeps this repository's instructions true. "+
				"A stale one can be flagged with the pathrule_request_refresh tool, by its id or by its file and heading. "+
				"Refresh tasks waiting: %d.\n\n", c.OpenRefreshes)
	}
	if !c.IsEmpty() {
		fmt.Fprintf(&text, "The team's instructions for %s:\n\n", strings.Join(knowledge.Names(c.Paths...), ", "))
	}
	for _, entry := range c.Entries {
		fmt.Fprintf(&text, "## %s\n%s\n\n", describe(entry.Label()), strings.TrimSpace(entry.Content))
	}
	for _, section := range c.Sections {
		label := section.Label()
		if section.Part {
			label.Title += ", in part"
		}
		fmt.Fprintf(&text, "## %s\n%s\n\n", describe(label), strings.TrimSpace(section.Content))
	}
	if len(c.More) > 0 {
		text.WriteString("By title only; pathrule_read_memory, _rule or _skill gives the text:\n")
	}
	for _, listed := range c.More {
		fmt.Fprintf(&text, "- %s\n", describe(listed.Label))
	}
	if len(t.Files) > 0 {
		fmt.Fprintf(&text, "More instructions that apply here are in: %s\n", strings.Join(t.Files, ", "))
	}
	if t.Unlisted > 0 {
		fmt.Fprintf(&text, "Entries that apply here and are not shown: %d. pathrule_search finds them.\n", t.Unlisted)
	}
	if len(doubts) > 0 {
		text.WriteString("\nSome instructions that apply here are in doubt:\n")
	}
	for _, doubt := range doubts {
		doubt.Description = ""
		fmt.Fprintf(&text, "- %s\n", describe(doubt))
	}
	if !c.ReferencesChecked && !c.IsEmpty() {
		text.WriteString("\nThe paths in these entries were not checked against this checkout (references_checked: false).\n")
	}
	return strings.TrimSpace(text.String())
}

func describe(l knowledge.Label) string {
	kind := string(l.Kind)
	if l.Priority == knowledge.High {
		kind = "high-priority rule"
	}
	text := fmt.Sprintf("%s (%s %s, at %s)", l.Title, kind, l.ID, l.NodePath)
	if l.File != "" {
		text = fmt.Sprintf("%s (section %s of %s)", l.Title, l.ID, l.File)
	}
	if l.Description != "" {
		text += ": " + strings.Join(strings.Fields(l.Description), " ")
	}
	for _, warning := range l.Warnings {
		text += "\n  Warning: " + strings.Join(strings.Fields(warning.Message), " ")
	}
	return text
}
