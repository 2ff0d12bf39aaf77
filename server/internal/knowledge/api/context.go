package api

import (
	"slices"

	"freshet/server/internal/knowledge"
)

// GatherParams says "I am about to do Intent, in Paths". With no paths it means the root.
type GatherParams struct {
	Paths  []knowledge.Path `json:"paths,omitzero"`
	Intent string           `json:"intent,omitzero"`
	// Limit is how many entries to load; the rest are only counted. 0 loads all.
	Limit int `json:"limit,omitzero"`
	// CountFlagged asks how many of all that was found have an open task.
	CountFlagged bool `json:"count_flagged,omitzero"`
	// Quick leaves unchecked the root's skills and other sections on request, which are most of the cost of a check.
	Quick bool `json:"-"`
}

func (p *GatherParams) clean() error {
	cleaned := []knowledge.Path{}
	for _, raw := range p.Paths {
		path, err := raw.Clean()
		if err != nil {
			return err
		}
		if !slices.Contains(cleaned, path) {
			cleaned = append(cleaned, path)
		}
	}
	p.Paths = cleaned
	if len(cleaned) == 0 {
		p.Paths = []knowledge.Path{knowledge.Root}
	}
	p.Intent = p.Intent[:min(len(p.Intent), maxQueryBytes)]
	return Page{Limit: p.Limit}.check()
}

// Candidate is an entry that is relevant to the caller's work, and why.
type Candidate struct {
	knowledge.Entry
	Why string `json:"why"`
	// Copies are the other sections with the same text, once they have been merged into this one.
	Copies []knowledge.Entry `json:"-"`
}

// IDs lists the candidate and its copies.
func (c Candidate) IDs() []string {
	ids := []string{c.ID}
	for _, duplicate := range c.Copies {
		ids = append(ids, duplicate.ID)
	}
	return ids
}

// Gathered is what is relevant to some work, most important first.
type Gathered struct {
	Paths   []knowledge.Path `json:"paths"`
	Entries []Candidate      `json:"entries"`
	// Sections are those of the caller's checkout that apply, in the order of their files. Counts leaves them out.
	Sections []Candidate `json:"sections,omitzero"`
	// MatchingIntent has the ids of the entries that share words with the intent.
	MatchingIntent []string `json:"matching_intent,omitzero"`
	// Counts and HighPriorityRules cover all that was found, loaded or not.
	Counts            knowledge.Counts `json:"counts"`
	HighPriorityRules int              `json:"high_priority_rules"`
	Flagged           int              `json:"flagged,omitzero"`
	// OpenRefreshes counts the open tasks of the whole workspace.
	OpenRefreshes int `json:"open_refreshes"`
	References

	// Intent is what they are to be ranked for. SourceText, if set, reads the files at Paths. Neither is sent anywhere.
	Intent     string        `json:"-"`
	SourceText func() string `json:"-"`
	// TeamFailure is set if there are only sections, because the team gave no answer.
	TeamFailure error `json:"-"`
	// Quick is that of the params.
	Quick bool `json:"-"`
}

// AddWarnings implements Delivery.
func (g *Gathered) AddWarnings(judge Judge) {
	for i := range g.Entries {
		judge.warn(&g.Entries[i].Entry)
	}
	for i, section := range g.Sections {
		if !g.Quick || section.Activation == knowledge.Auto || section.NodePath != knowledge.Root {
			judge.warn(&g.Sections[i].Entry)
		}
	}
}

// Count adds n entries like this one to the totals.
func (g *Gathered) Count(entry knowledge.Fields, n int) {
	g.Counts.Add(entry.Kind, n)
	if entry.Tier() == knowledge.HighRuleTier {
		g.HighPriorityRules += n
	}
}
