package checkout

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

// DismissalsFile is where a repository commits the findings in its files that are still true.
// It has one to a line, sorted, so that two branches' dismissals merge.
const DismissalsFile = ".freshet/dismissed.jsonl"

// Dismissal is a finding that somebody has judged. Only its ID is matched; the rest is for reviewers.
type Dismissal struct {
	File string `json:"file"`
	Ref  string `json:"ref,omitzero"`
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// Dismissed returns the ids of the findings that the checkout has dismissed.
func (c Checkout) Dismissed() ([]string, error) {
	path := knowledge.FromRoot(DismissalsFile)
	if !c.Has(path) {
		return nil, nil
	}
	text, err := c.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", DismissalsFile, err)
	}
	return dismissedIn(DismissalsFile, text.Content)
}

// DismissedIn returns the ids in a file of dismissals that is kept outside the checkout, and need not exist.
func DismissedIn(file textfile.File) ([]string, error) {
	text, err := textfile.ReadOptional(file.Location)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return dismissedIn(file.Name, text.Content)
}

func dismissedIn(name, text string) (ids []string, err error) {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var dismissal Dismissal
		if json.Unmarshal([]byte(line), &dismissal) != nil || dismissal.ID == "" {
			return nil, knowledge.Errorf(knowledge.InvalidArgs,
				"%s, line %d is not a dismissal. Remove the line, or finish the merge that left it.", name, i+1)
		}
		ids = append(ids, dismissal.ID)
	}
	return ids, nil
}

// Dismiss records a dismissal in the file that the repository commits.
func (c Checkout) Dismiss(ctx context.Context, added Dismissal) error {
	file, err := c.ForWriting(knowledge.FromRoot(DismissalsFile))
	if err != nil {
		return err
	}
	return added.AddTo(ctx, file)
}

// AddTo records the dismissal in a file. The other lines keep their words, such as a note that a reviewer added.
func (d Dismissal) AddTo(ctx context.Context, file textfile.File) error {
	return file.Update(ctx, func(current string) (string, error) {
		ids, err := dismissedIn(file.Name, current)
		if err != nil || slices.Contains(ids, d.ID) {
			return current, err
		}
		lines := []string{string(wire.Marshal(d))}
		for line := range strings.Lines(current) {
			if line := strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
		slices.Sort(lines)
		return textfile.KeepLineEnds(current, strings.Join(slices.Compact(lines), "\n")+"\n"), nil
	})
}

// RemoveDismissal takes a finding's line out of a file of dismissals, and removes a file that has no other.
func RemoveDismissal(ctx context.Context, file textfile.File, id string) error {
	current, err := file.Current()
	if err != nil {
		return err
	}
	isOfFinding := func(line string) bool {
		ids, _ := dismissedIn(file.Name, line) // a damaged line stays
		return slices.Contains(ids, id)
	}
	rest := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(current)), isOfFinding), "")
	switch rest {
	case current:
		return nil
	case "":
		return file.Remove(ctx, current)
	}
	return file.Rewrite(ctx, current, rest)
}
