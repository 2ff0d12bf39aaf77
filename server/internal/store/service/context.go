package service

import (
	"cmp"
	"maps"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// candidate is an entry that may go into the context, with what is needed to rank it before it is loaded.
type candidate struct {
	number int64
	knowledge.Rank
	// reach has no place if only the intent brought the entry in.
	reach knowledge.Reach
}

func (u *unit) gatherContext(p api.GatherParams) (api.Gathered, error) {
	candidates, err := u.applicable(p.Paths)
	if err != nil {
		return api.Gathered{}, err
	}
	if p.Intent != "" {
		if err := u.weighIntent(p.Intent, candidates); err != nil {
			return api.Gathered{}, err
		}
	}
	ordered := slices.SortedFunc(maps.Values(candidates), compareCandidates)
	result := api.Gathered{Paths: p.Paths}
	var numbers []int64
	for _, c := range ordered {
		result.Counts.Add(c.Tier.Kind(), 1)
		if c.Tier == knowledge.HighRuleTier {
			result.HighPriorityRules++
		}
		if p.Limit == 0 || len(numbers) < p.Limit {
			numbers = append(numbers, c.number)
		}
	}
	entries, err := u.tx.EntriesByNumber(numbers)
	if err != nil {
		return result, err
	}
	result.Entries = make([]api.Candidate, 0, len(numbers))
	for _, c := range ordered[:len(numbers)] {
		entry := entries[c.number]
		result.Entries = append(result.Entries, api.Candidate{Entry: entry, Why: c.reach.Explain(entry.Fields, p.Paths, c.Relevance > 0)})
		if c.Relevance > 0 {
			result.MatchingIntent = append(result.MatchingIntent, entry.ID)
		}
	}
	if result.OpenRefreshes, err = u.tx.CountOpenTasks(); err != nil {
		return result, err
	}
	if p.CountFlagged {
		if result.Flagged, err = u.countFlagged(candidates); err != nil {
			return result, err
		}
	}
	result.References, err = u.addTaskWarnings(entriesOf(result.Entries, func(c *api.Candidate) *knowledge.Entry { return &c.Entry })...)
	return result, err
}

func (u *unit) countFlagged(candidates map[int64]*candidate) (count int, err error) {
	flags, err := u.tx.Flags(store.EntryFilter{})
	for _, flag := range flags {
		if candidates[flag.EntryNumber] != nil {
			count++
		}
	}
	return count, err
}

// applicable finds the entries placed at the paths or above them, each at its nearest place.
func (u *unit) applicable(paths []knowledge.Path) (map[int64]*candidate, error) {
	covered := map[knowledge.Path][]knowledge.Path{}
	for _, path := range paths {
		for _, ancestor := range path.Lineage() {
			covered[ancestor] = append(covered[ancestor], path)
		}
	}
	places, err := u.tx.PlacesAt(slices.Collect(maps.Keys(covered))...)
	if err != nil {
		return nil, err
	}
	candidates := make(map[int64]*candidate, len(places))
	globs := globCache{}
	for _, place := range places {
		applies, err := globs.admits(place, covered[place.Path])
		if err != nil {
			return nil, err
		}
		reach := knowledge.Reach{Place: place.Path, ByGlob: place.GlobKey() != ""}
		c := candidate{number: place.EntryNumber, Rank: knowledge.Rank{Tier: place.Tier, Nearness: reach.Nearness()}, reach: reach}
		if applies && c.isNearerThan(candidates[c.number]) {
			candidates[c.number] = &c
		}
	}
	return candidates, nil
}

// globCache remembers whether the globs at a path match, since many entries there may share them.
type globCache map[globScope]bool

type globScope struct {
	path  knowledge.Path
	globs string
}

// admits reports whether a place has no globs, or one that matches some of the paths below it.
func (cache globCache) admits(place store.Place, paths []knowledge.Path) (bool, error) {
	scope := globScope{place.Path, place.GlobKey()}
	if scope.globs == "" {
		return true, nil
	}
	if matches, isKnown := cache[scope]; isKnown {
		return matches, nil
	}
	globs, err := place.Globs()
	if err != nil {
		return false, err
	}
	cache[scope] = knowledge.MatchingGlob(globs, paths) != ""
	return cache[scope], nil
}

// isNearerThan settles a tie by path, so that the answer does not depend on the order of rows.
func (c *candidate) isNearerThan(other *candidate) bool {
	return other == nil || c.Nearness > other.Nearness || (c.Nearness == other.Nearness && c.reach.Place < other.reach.Place)
}

func compareCandidates(a, b *candidate) int {
	return cmp.Or(a.Compare(b.Rank), cmp.Compare(a.number, b.number))
}
