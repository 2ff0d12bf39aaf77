package delivery

import (
	"fmt"
	"strings"

	"freshet/server/internal/knowledge"
)

// Prose words a context for a hook, in less room than its JSON takes. doubts are new warnings on entries that the
// assistant has already. It states facts, because clients distrust injected text that reads like orders.
func Prose(c Context, doubts []knowledge.Label, opens bool) string {
	var text strings.Builder
	if opens {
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
	if !c.IsEmpty() && c.Omitted.Total() > 0 {
		fmt.Fprintf(&text, "Not shown: %d more, %d of them rules. pathrule_search finds them.\n", c.Omitted.Total(), c.Omitted.Rules)
	}
	if len(doubts) > 0 {
		text.WriteString("\nSome instructions already in this conversation are in doubt:\n")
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
