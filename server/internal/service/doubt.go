package service

import "freshet/server/internal/knowledge"

// Judge gives the warnings that a checkout has about an entry.
type Judge func(knowledge.Entry) []knowledge.Warning

// Delivery is a result that hands entries to somebody. The service warns of open
// tasks; a caller with a checkout adds what it knows of dead references.
type Delivery interface {
	AddWarnings(Judge)
	ReferenceCheck() *References
}

// References says whether a result's entries were checked against a checkout.
type References struct {
	ReferencesChecked bool `json:"references_checked"`
	// Dismissed is the findings that rejected tasks have settled, for the caller that does the check.
	Dismissed []string `json:"dismissed_findings,omitzero"`
}

// ReferenceCheck makes a result that embeds References part of a Delivery.
func (r *References) ReferenceCheck() *References { return r }

func (judge Judge) warn(entry *knowledge.Entry) {
	entry.Warnings = append(entry.Warnings, judge(*entry)...)
}

// warn puts each open task's warning on its entry. Every entry that leaves the service passes through here.
func (u *unit) warn(entries ...*knowledge.Entry) (References, error) {
	var references References
	if len(entries) == 0 {
		return references, nil
	}
	ids := make([]string, len(entries))
	byID := make(map[string]*knowledge.Entry, len(entries))
	for i, entry := range entries {
		ids[i], byID[entry.ID] = entry.ID, entry
	}
	doubts, err := u.tx.DoubtsAbout(ids)
	for _, doubt := range doubts {
		if doubt.Status.IsOpen() {
			byID[doubt.EntryID].Warnings = []knowledge.Warning{knowledge.TaskWarning(doubt.RefreshID, doubt.Reason)}
		} else {
			references.Dismissed = append(references.Dismissed, doubt.Findings...)
		}
	}
	return references, err
}

// entriesOf points at the entry in each item.
func entriesOf[T any](items []T, entry func(*T) *knowledge.Entry) []*knowledge.Entry {
	entries := make([]*knowledge.Entry, len(items))
	for i := range items {
		entries[i] = entry(&items[i])
	}
	return entries
}
