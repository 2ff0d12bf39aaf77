package knowledge

import "fmt"

// StatementState is where a statement stands.
type StatementState string

// A Changed statement was found true, and one of its citations no longer holds. Advice is what no change to the code could make false.
const (
	Unverified StatementState = "unverified"
	Verified   StatementState = "verified"
	Changed    StatementState = "changed"
	Advice     StatementState = "advice"
	Flagged    StatementState = "flagged"
)

// Values lists every state.
func (StatementState) Values() []string {
	return Names(Unverified, Verified, Changed, Advice, Flagged)
}

// Statement is a list item, table row, paragraph or piece of a code block, in a file or an entry.
type Statement struct {
	// ID stays the same until its words change, or the name of its file.
	ID      string         `json:"id"`
	File    string         `json:"file,omitzero"`
	EntryID string         `json:"entry_id,omitzero"`
	Line    int            `json:"line"`
	EndLine int            `json:"end_line"`
	Text    string         `json:"text"`
	State   StatementState `json:"state"`
	// Cites are its citations, where they are now. ChangedCites are those of them that no longer hold, where they were.
	Cites        []string `json:"cites,omitzero"`
	ChangedCites []string `json:"changed_cites,omitzero"`
}

// NeedsReading reports whether an audit offers the statement.
func (s Statement) NeedsReading() bool { return s.State == Unverified || s.State == Changed }

// Place says where the statement is, for a person.
func (s Statement) Place() string {
	if s.File == "" {
		return fmt.Sprintf("entry %s, line %d", s.EntryID, s.Line)
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// Tally is a number of statements, by state.
type Tally struct {
	Total      int `json:"total"`
	Verified   int `json:"verified"`
	Changed    int `json:"changed"`
	Unverified int `json:"unverified"`
	Advice     int `json:"advice"`
	Flagged    int `json:"flagged"`
}

// Progress is such as "143 of 210 verified". Advice cannot be verified, so it is not among the 210.
func (c Tally) Progress() string {
	progress := fmt.Sprintf("%d of %d verified", c.Verified, c.Total-c.Advice)
	for _, more := range []struct {
		count int
		what  string
	}{{c.Changed, "changed since"}, {c.Flagged, "flagged"}, {c.Advice, "more marked as advice"}} {
		if more.count > 0 {
			progress += fmt.Sprintf(", %d %s", more.count, more.what)
		}
	}
	return progress
}
