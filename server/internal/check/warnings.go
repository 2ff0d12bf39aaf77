package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// An entry with more findings than this is summed up, so that it still fits in a result.
const maxWarnings = 4

// Warn adds the sure findings to a result's entries and sections. If the library will not wait for that, the
// result goes out marked as unchecked, and the work goes on so that the next call finds the evidence ready.
func (p Pipeline) Warn(ctx context.Context, library *sections.Library, result api.Delivery) {
	var entries []knowledge.Entry
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning {
		if !entry.Archived {
			entries = append(entries, entry)
		}
		return nil
	})
	references := result.ReferenceCheck()
	j := p.jobFor(ctx, library, entries, references.Dismissed)
	references.Unread = library.Unread
	// A bug in a check is logged where it runs, and leaves this nil, so that it does not cost the caller the entries.
	var checked *Checked
	byID := map[string][]drift.Finding{}
	inTime := library.Wait(ctx, func(ctx context.Context) {
		if found, err := p.run(ctx, j); err == nil {
			checked = &found
		}
	})
	if inTime && checked != nil {
		references.ReferencesChecked = len(checked.Unchecked) == 0
		for _, f := range checked.Findings {
			byID[f.EntryID] = append(byID[f.EntryID], f)
			byID[f.SectionID] = append(byID[f.SectionID], f)
		}
	}
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning {
		if entry.Archived {
			return nil
		}
		return warningsFor(byID[entry.ID])
	})
}

// jobFor looks for what is surely stale in some entries and sections, at a cost that a read can afford.
func (p Pipeline) jobFor(ctx context.Context, library *sections.Library, entries []knowledge.Entry, dismissed []string) job {
	j := job{dismissed: dismissed, most: drift.ReadsHistory, isForRead: true}
	var addErr error
	for _, entry := range entries {
		addErr = cmp.Or(addErr, j.add(ctx, library, entry))
	}
	if err := cmp.Or(j.finish(library, p.Folder.Checkout), addErr); err != nil {
		j.unchecked = append(j.unchecked, err.Error())
	}
	return j
}

// messagesOf lists what some findings say, each thing once.
func messagesOf(findings []drift.Finding) (messages []string) {
	for _, f := range findings {
		if !slices.Contains(messages, f.Message) {
			messages = append(messages, f.Message)
		}
	}
	return messages
}

func warningsFor(findings []drift.Finding) (warnings []knowledge.Warning) {
	messages := messagesOf(findings)
	if extra := len(messages) - maxWarnings; extra > 1 {
		messages = append(messages[:maxWarnings], fmt.Sprintf("%d more references are stale too; `freshet check` lists them.", extra))
	}
	for _, message := range messages {
		warnings = append(warnings, knowledge.Warning{Message: knowledge.Shorten(message, 300)})
	}
	return warnings
}
