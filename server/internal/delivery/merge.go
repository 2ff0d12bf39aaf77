package delivery

import (
	"math"
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
)

// Merge makes one list, in Entries, of what the store and the checkout have: each text once, the most important first.
func Merge(gathered api.Gathered, intent string) api.Gathered {
	isFromCheckout := func(c api.Candidate) bool { return c.Line > 0 }
	if len(gathered.Sections) == 0 && !slices.ContainsFunc(gathered.Entries, isFromCheckout) {
		return gathered
	}
	for _, section := range gathered.Sections {
		gathered.Count(section.Fields, 1)
	}
	gathered.Entries, gathered.Sections = slices.Concat(gathered.Entries, gathered.Sections), nil
	rank(&gathered, intent)
	mergeCopies(&gathered)
	return gathered
}

// rank orders the candidates as the store does its own. Their relevance is among themselves, since no index has them all.
func rank(gathered *api.Gathered, intent string) {
	texts := make([]search.Text, len(gathered.Entries))
	for i, c := range gathered.Entries {
		texts[i] = search.Text{Title: c.Title, Body: c.Description + "\n" + c.Content}
	}
	scores := search.Parse(intent).Score(texts)
	best := math.SmallestNonzeroFloat64
	for _, score := range scores {
		best = max(best, score.Value)
	}
	ranks := map[string]knowledge.Rank{}
	for i, c := range gathered.Entries {
		reach, _ := c.ReachTo(gathered.Paths)
		ranks[c.ID] = knowledge.Rank{Tier: c.Tier(), Nearness: reach.Nearness(), Relevance: scores[i].Value / best}
		if scores[i].Value > 0 && !slices.Contains(gathered.MatchingIntent, c.ID) {
			gathered.MatchingIntent = append(gathered.MatchingIntent, c.ID)
		}
	}
	slices.SortStableFunc(gathered.Entries, func(a, b api.Candidate) int { return ranks[a.ID].Compare(ranks[b.ID]) })
}

// mergeCopies delivers a text that several files have once, with the warnings of all.
func mergeCopies(gathered *api.Gathered) {
	var kept []api.Candidate
	byText := map[string]int{}
	for _, c := range gathered.Entries {
		if c.Line == 0 {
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
		// The one that is sent whole stands for both, and failing that an import, which keeps its place under entries.
		isBetter := c.Activation == knowledge.Auto && (kept[at].Activation != knowledge.Auto || (kept[at].IsSection() && !c.IsSection()))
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
