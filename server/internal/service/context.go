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

// bearing is how an entry, not yet loaded, relates to the work.
type bearing struct {
	number int64
	tier   knowledge.Tier
	// place is where the entry applies, and is empty if only the intent brought it in.
	place  knowledge.Path
	byGlob bool
	// nearness and relevance run from 0 to 1.
	nearness, relevance float64
}

func (u *unit) gatherContext(p api.GatherParams) (api.Gathered, error) {
	bearings, err := u.applicable(p.Paths)
	if err == nil && p.Intent != "" {
		err = u.weighIntent(p.Intent, bearings)
	}
	if err != nil {
		return api.Gathered{}, err
	}
	ordered := slices.SortedFunc(maps.Values(bearings), compareBearings)
	result := api.Gathered{Paths: p.Paths}
	var numbers []int64
	for _, b := range ordered {
		result.Counts.Add(b.tier.Kind(), 1)
		if b.tier == knowledge.HighRuleTier {
			result.HighPriorityRules++
		}
		if p.Limit == 0 || len(numbers) < p.Limit {
			numbers = append(numbers, b.number)
		}
	}
	entries, err := u.tx.EntriesByNumber(numbers)
	if err != nil {
		return result, err
	}
	result.Entries = make([]api.Candidate, 0, len(numbers))
	for _, b := range ordered[:len(numbers)] {
		result.Entries = append(result.Entries, api.Candidate{Entry: entries[b.number], Why: b.explain(entries[b.number], p.Paths)})
	}
	if result.OpenRefreshes, err = u.tx.CountOpenTasks(); err != nil {
		return result, err
	}
	if p.CountFlagged {
		if result.Flagged, err = u.countFlagged(bearings); err != nil {
			return result, err
		}
	}
	result.References, err = u.warn(entriesOf(result.Entries, func(c *api.Candidate) *knowledge.Entry { return &c.Entry })...)
	return result, err
}

func (u *unit) countFlagged(bearings map[int64]*bearing) (count int, err error) {
	flags, err := u.tx.Flags(store.EntryFilter{})
	for _, flag := range flags {
		if bearings[flag.EntryNumber] != nil {
			count++
		}
	}
	return count, err
}

// applicable finds the entries placed at the paths or above them, each at its nearest place.
func (u *unit) applicable(paths []knowledge.Path) (map[int64]*bearing, error) {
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
	bearings, matches := make(map[int64]*bearing, len(places)), map[[2]string]bool{}
	for _, place := range places {
		b := bearing{number: place.EntryNumber, tier: place.Tier, place: place.Path, byGlob: place.GlobKey() != ""}
		scope := [2]string{string(place.Path), place.GlobKey()}
		if _, known := matches[scope]; b.byGlob && !known {
			globs, err := place.Globs()
			if err != nil {
				return nil, err
			}
			matches[scope] = matchingGlob(globs, covered[place.Path]) != ""
		}
		b.nearness = nearness(place.Path, b.byGlob)
		if (!b.byGlob || matches[scope]) && b.isNearerThan(bearings[b.number]) {
			bearings[b.number] = &b
		}
	}
	return bearings, nil
}

// isNearerThan settles a tie by path, so that the answer does not depend on the order of rows.
func (b *bearing) isNearerThan(other *bearing) bool {
	return other == nil || b.nearness > other.nearness || (b.nearness == other.nearness && b.place < other.place)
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

// compareBearings puts rules first, by priority and nearness. Memories and
// skills follow together, where a good match of the intent outweighs nearness.
func compareBearings(a, b *bearing) int {
	weight := func(b *bearing) float64 {
		if b.tier < knowledge.MemoryTier {
			return b.nearness
		}
		return b.nearness + 2*b.relevance
	}
	return cmp.Or(
		cmp.Compare(min(a.tier, knowledge.MemoryTier), min(b.tier, knowledge.MemoryTier)),
		cmp.Compare(weight(b), weight(a)),
		cmp.Compare(b.relevance, a.relevance),
		cmp.Compare(a.number, b.number),
	)
}

func (b *bearing) explain(entry knowledge.Entry, paths []knowledge.Path) string {
	var reasons []string
	switch {
	case b.place == "":
	case b.byGlob:
		reasons = append(reasons, "matches "+matchingGlob(entry.Globs, paths))
	case b.place != entry.NodePath:
		reasons = append(reasons, "related to "+string(b.place))
	case slices.Contains(paths, b.place):
		reasons = append(reasons, "placed at "+string(b.place))
	default:
		reasons = append(reasons, "inherited from "+string(b.place))
	}
	if b.relevance > 0 {
		reasons = append(reasons, api.ByIntent)
	}
	return strings.Join(reasons, "; ")
}
