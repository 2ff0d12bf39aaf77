package api

import (
	"bytes"
	"encoding/json"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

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
	// Unread says which of the checkout's instruction files gave no sections, and why.
	Unread []string `json:"unread,omitzero"`
	// Dismissed is the findings that rejected tasks have settled, for the caller that does the check. No door shows it.
	Dismissed []string `json:"-"`
}

// forChecker is what travels beside a result from the service to the caller that checks it.
type forChecker struct {
	Dismissed []string `json:"dismissed_findings"`
}

// Encode writes a result for a team's client, or for a retry: with the dismissed findings, which its plain JSON leaves out.
func Encode(result any) json.RawMessage {
	data := wire.Marshal(result)
	delivery, ok := result.(Delivery)
	if !ok || len(delivery.ReferenceCheck().Dismissed) == 0 {
		return data
	}
	extra := wire.Marshal(forChecker{Dismissed: delivery.ReferenceCheck().Dismissed})
	return slices.Concat(bytes.TrimSuffix(data, []byte("}")), []byte(","), bytes.TrimPrefix(extra, []byte("{")))
}

// Decode reads what Encode wrote into a pointer to a result.
func Decode(data []byte, result any) error {
	if delivery, ok := result.(Delivery); ok {
		var extra forChecker
		if err := json.Unmarshal(data, &extra); err != nil {
			return err
		}
		delivery.ReferenceCheck().Dismissed = extra.Dismissed
	}
	return json.Unmarshal(data, result)
}

// ReferenceCheck makes a result that embeds References part of a Delivery.
func (r *References) ReferenceCheck() *References { return r }

func (judge Judge) warn(entry *knowledge.Entry) {
	entry.Warnings = append(entry.Warnings, judge(*entry)...)
}
