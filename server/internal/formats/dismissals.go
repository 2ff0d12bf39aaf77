package formats

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

// DismissalsFile is where a repository commits the findings in its files that are still true.
// It has one to a line, sorted, so that two branches' dismissals merge.
const DismissalsFile = ".freshet/dismissed.jsonl"

// Dismissal is a finding that somebody has judged. Only its ID is matched; the rest is for reviewers.
type Dismissal struct {
	File string `json:"file"`
	Ref  string `json:"ref"`
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// ReadDismissals reads a checkout's dismissals.
func ReadDismissals(c checkout.Checkout) ([]Dismissal, error) {
	if _, err := os.Lstat(c.File(DismissalsFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	text, err := ReadText(c.File(DismissalsFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", DismissalsFile, err)
	}
	var dismissals []Dismissal
	for i, line := range strings.Split(text.Content, "\n") {
		var dismissal Dismissal
		if strings.TrimSpace(line) == "" {
			continue
		}
		if json.Unmarshal([]byte(line), &dismissal) != nil || dismissal.ID == "" {
			return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s, line %d is not a dismissal. Remove the line, or finish the merge that left it.", DismissalsFile, i+1)
		}
		dismissals = append(dismissals, dismissal)
	}
	return dismissals, nil
}

// AddDismissals records further dismissals in a checkout.
func AddDismissals(c checkout.Checkout, added ...Dismissal) error {
	dismissals, err := ReadDismissals(c)
	if err != nil {
		return err
	}
	var lines []string
	for _, dismissal := range append(dismissals, added...) {
		lines = append(lines, string(wire.Marshal(dismissal))+"\n")
	}
	slices.Sort(lines)
	return c.Replace(DismissalsFile, []byte(strings.Join(slices.Compact(lines), "")))
}
