package api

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
