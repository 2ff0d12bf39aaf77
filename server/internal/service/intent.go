package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
	"freshet/server/internal/store"
)

const (
	// scoringBudget caps how many index rows an intent may cost. The words that do not
	// fit are the commonest in the workspace, which say least about any entry.
	scoringBudget = 3000
	// At most strongMatches entries come in from elsewhere, chosen among the best shortlist.
	strongMatches = 5
	shortlist     = 20
)

// weighIntent scores the applicable entries against the intent, and adds
// the memories and skills from elsewhere in the tree that match it strongly.
func (u *unit) weighIntent(intent string, bearings map[int64]*bearing) error {
	query := search.Parse(intent)
	telling, err := u.tellingWords(query)
	if err != nil || len(telling) == 0 {
		return err
	}
	hits, err := u.tx.SearchAny(telling)
	if err != nil || len(hits) == 0 {
		return err
	}
	best := hits[0].Score
	var outsiders []store.Hit
	for _, hit := range hits {
		if b := bearings[hit.EntryNumber]; b != nil {
			b.relevance = hit.Score / best
		} else if hit.Score >= best/2 && len(outsiders) < shortlist {
			outsiders = append(outsiders, hit)
		}
	}
	entries, err := u.tx.EntriesByNumber(numbersOf(outsiders))
	added := 0
	for _, hit := range outsiders {
		if entry, ok := entries[hit.EntryNumber]; ok && added < strongMatches && matchesStrongly(query, entry) {
			bearings[hit.EntryNumber] = &bearing{number: hit.EntryNumber, tier: entry.Tier(), relevance: hit.Score / best}
			added++
		}
	}
	return err
}

// tellingWords keeps the rarest words of a query that together fit the scoring budget.
func (u *unit) tellingWords(query search.Query) (search.Query, error) {
	matches := make(map[string]int, len(query))
	for _, clause := range query {
		count, err := u.tx.CountMatches(clause, scoringBudget+1)
		if err != nil {
			return nil, err
		}
		matches[clause.Term] = count
	}
	var telling search.Query
	cost := 0
	for _, clause := range slices.SortedStableFunc(slices.Values(query), func(a, b search.Clause) int { return matches[a.Term] - matches[b.Term] }) {
		if cost += matches[clause.Term]; cost > 0 && cost <= scoringBudget {
			telling = append(telling, clause)
		}
	}
	return telling, nil
}

// matchesStrongly wants more than one word in passing. A rule never comes from elsewhere: it does not bind here.
func matchesStrongly(query search.Query, entry knowledge.Entry) bool {
	heading := entry.Title + "\n" + entry.Description
	return entry.Kind != knowledge.Rule &&
		(query.Matches(entry.Title) > 0 || query.Matches(heading+"\n"+entry.Content) >= min(2, len(query)))
}
