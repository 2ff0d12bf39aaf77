package delivery

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Merge makes one list, in Entries, of what the store and the checkout have, with each text once.
func Merge(gathered api.Gathered, intent string) api.Gathered {
	for _, section := range gathered.Sections {
		gathered.Count(section.Fields, 1)
	}
	gathered.Entries, gathered.Sections = slices.Concat(gathered.Entries, gathered.Sections), nil
	gathered.Intent = intent
	mergeCopies(&gathered)
	return gathered
}

// mergeCopies delivers a text that several files have once, with the warnings of all.
func mergeCopies(gathered *api.Gathered) {
	var kept []api.Candidate
	byText := map[string]int{}
	for _, c := range gathered.Entries {
		if !c.IsSection() {
			kept = append(kept, c)
			continue
		}
		text := c.Origin.Hash
		at, isCopy := byText[text]
		if !isCopy || kept[at].Origin.File == c.Origin.File {
			byText[text] = len(kept)
			kept = append(kept, c)
			continue
		}
		// The one that is sent whole stands for both.
		isBetter := c.Activation == knowledge.Auto && kept[at].Activation != knowledge.Auto
		if isBetter {
			kept[at], c = c, kept[at]
		}
		absorb(&kept[at], c)
		gathered.Count(c.Fields, -1)
	}
	gathered.Entries = kept
}

func absorb(into *api.Candidate, duplicate api.Candidate) {
	into.Copies = slices.Concat(into.Copies, duplicate.Copies, []knowledge.Entry{duplicate.Entry})
	for _, warning := range duplicate.Warnings {
		if !slices.Contains(into.Warnings, warning) {
			into.Warnings = append(slices.Clip(into.Warnings), warning)
		}
	}
}
