package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/knowledge"
)

// An entry with more findings than this is summed up, so that it still fits in a result.
const maxWarnings = 4

// Warn adds the sure findings to a result's entries. If that takes longer than timeout, the result
// goes out marked as unchecked, and the work goes on so that the next call finds the evidence ready.
func (p Pipeline) Warn(ctx context.Context, result api.Delivery, timeout time.Duration) (timedOut bool) {
	if timeout <= 0 {
		return true
	}
	var entries []knowledge.Entry
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning {
		if !entry.Archived {
			entries = append(entries, entry)
		}
		return nil
	})
	references := result.ReferenceCheck()
	dismissed := references.Dismissed
	// A bug in a check is logged there and leaves this nil, so that it does not cost the caller the entries.
	var checked *Checked
	done := p.Home.InBackground(func(ctx context.Context) {
		if found, err := p.checkEntries(ctx, entries, dismissed); err == nil {
			checked = &found
		}
	})
	select {
	case <-done:
	case <-ctx.Done():
		return false
	case <-time.After(timeout):
		return true
	}
	if checked == nil {
		return false
	}
	byEntry := map[string][]drift.Finding{}
	for _, f := range checked.Findings {
		byEntry[f.EntryID] = append(byEntry[f.EntryID], f)
	}
	references.ReferencesChecked = len(checked.Unchecked) == 0
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning { return warningsFor(byEntry[entry.ID]) })
	return false
}

// checkEntries finds what is surely stale in some entries, at a cost that a read can afford.
func (p Pipeline) checkEntries(ctx context.Context, entries []knowledge.Entry, dismissed []string) (Checked, error) {
	j := job{dismissed: dismissed, most: drift.ReadsHistory}
	for _, entry := range entries {
		j.documents = append(j.documents, drift.EntryDocument(entry))
	}
	return p.run(ctx, j)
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
