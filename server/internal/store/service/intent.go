package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
	"freshet/server/internal/text/search"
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
func (u *unit) weighIntent(intent string, candidates map[int64]*candidate) error {
	query := search.Parse(intent)
	rarest, err := u.rarestWords(query)
	if err != nil || len(rarest) == 0 {
		return err
	}
	hits, err := u.tx.SearchAny(rarest, store.EntryFilter{})
	if err != nil || len(hits) == 0 {
		return err
	}
	best := hits[0].Score
	var elsewhere []store.Hit
	for _, hit := range hits {
		if c := candidates[hit.EntryNumber]; c != nil {
			c.Relevance = hit.Score / best
		} else if hit.Score >= best/2 && len(elsewhere) < shortlist {
			elsewhere = append(elsewhere, hit)
		}
	}
	entries, err := u.tx.EntriesByNumber(numbersOf(elsewhere))
	added := 0
	for _, hit := range elsewhere {
		entry, found := entries[hit.EntryNumber]
		if found && added < strongMatches && matchesStrongly(query, entry) {
			rank := knowledge.Rank{Tier: entry.Tier(), Relevance: hit.Score / best}
			candidates[hit.EntryNumber] = &candidate{number: hit.EntryNumber, Rank: rank}
			added++
		}
	}
	return err
}

// rarestWords keeps the rarest words of a query that together fit the scoring budget.
func (u *unit) rarestWords(query search.Query) (search.Query, error) {
	matches := make(map[string]int, len(query))
	for _, clause := range query {
		count, err := u.tx.CountMatches(clause, scoringBudget+1)
		if err != nil {
			return nil, err
		}
		matches[clause.Term] = count
	}
	var rarest search.Query
	cost := 0
	byRarity := func(a, b search.Clause) int { return matches[a.Term] - matches[b.Term] }
	for _, clause := range slices.SortedStableFunc(slices.Values(query), byRarity) {
		cost += matches[clause.Term]
		if cost > 0 && cost <= scoringBudget {
			rarest = append(rarest, clause)
		}
	}
	return rarest, nil
}

// matchesStrongly needs a word of the query in the title, or two anywhere. A rule never matches, since it binds only where it is placed.
func matchesStrongly(query search.Query, entry knowledge.Entry) bool {
	heading := entry.Title + "\n" + entry.Description
	return entry.Kind != knowledge.Rule &&
		(query.Matches(entry.Title) > 0 || query.Matches(heading+"\n"+entry.Content) >= min(2, len(query)))
}
