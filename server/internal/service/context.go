package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// candidate is an entry that may go into the context, with what is needed to rank it before it is loaded.
type candidate struct {
	number int64
	tier   knowledge.Tier
	// place is where the entry applies, and is empty if only the intent brought it in.
	place  knowledge.Path
	byGlob bool
	// nearness and relevance run from 0 to 1.
	nearness, relevance float64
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
		result.Counts.Add(c.tier.Kind(), 1)
		if c.tier == knowledge.HighRuleTier {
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
		result.Entries = append(result.Entries, api.Candidate{Entry: entries[c.number], Why: c.explain(entries[c.number], p.Paths)})
		if c.relevance > 0 {
			result.MatchingIntent = append(result.MatchingIntent, entries[c.number].ID)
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
		byGlob := place.GlobKey() != ""
		c := candidate{number: place.EntryNumber, tier: place.Tier, place: place.Path, byGlob: byGlob}
		c.nearness = nearness(place.Path, byGlob)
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
	cache[scope] = matchingGlob(globs, paths) != ""
	return cache[scope], nil
}

// isNearerThan settles a tie by path, so that the answer does not depend on the order of rows.
func (c *candidate) isNearerThan(other *candidate) bool {
	return other == nil || c.nearness > other.nearness || (c.nearness == other.nearness && c.place < other.place)
}

// nearness grows with depth. A matching glob is worth half a level.
func nearness(place knowledge.Path, byGlob bool) float64 {
	depth := float64(place.Depth())
	if byGlob {
		depth += 0.5
	}
	return depth / (depth + 2)
}

func matchingGlob(globs []string, paths []knowledge.Path) string {
	for _, glob := range globs {
		if slices.ContainsFunc(paths, knowledge.CompileGlob(glob)) {
			return glob
		}
	}
	return ""
}

// compareCandidates puts rules first, by priority and nearness. Memories and
// skills follow together, where a good match of the intent outweighs nearness.
func compareCandidates(a, b *candidate) int {
	weight := func(c *candidate) float64 {
		if c.tier < knowledge.MemoryTier {
			return c.nearness
		}
		return c.nearness + 2*c.relevance
	}
	return cmp.Or(
		cmp.Compare(min(a.tier, knowledge.MemoryTier), min(b.tier, knowledge.MemoryTier)),
		cmp.Compare(weight(b), weight(a)),
		cmp.Compare(b.relevance, a.relevance),
		cmp.Compare(a.number, b.number),
	)
}

func (c *candidate) explain(entry knowledge.Entry, paths []knowledge.Path) string {
	var reasons []string
	switch {
	case c.place == "":
	case c.byGlob:
		reasons = append(reasons, "matches "+matchingGlob(entry.Globs, paths))
	case c.place != entry.NodePath:
		reasons = append(reasons, "related to "+string(c.place))
	case slices.Contains(paths, c.place):
		reasons = append(reasons, "placed at "+string(c.place))
	default:
		reasons = append(reasons, "inherited from "+string(c.place))
	}
	if c.relevance > 0 {
		reasons = append(reasons, "matches the intent")
	}
	return strings.Join(reasons, "; ")
}
