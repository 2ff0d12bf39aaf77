package knowledge

import (
	"cmp"
	"slices"
	"strings"
)

// Reach is how an entry comes to apply to some paths.
type Reach struct {
	// Place is its own path or a related one, and is empty if it does not apply.
	Place Path
	// ByGlob is set if its globs narrow that place.
	ByGlob bool
}

// ReachTo finds the nearest place from which the entry applies to some of the paths.
func (f Fields) ReachTo(paths []Path) (nearest Reach, applies bool) {
	for _, place := range append([]Path{f.NodePath}, f.RelatedPaths...) {
		covered := slices.DeleteFunc(slices.Clone(paths), func(path Path) bool { return !place.Covers(path) })
		// Globs narrow the entry's own path. A related path names its target itself.
		reach := Reach{Place: place, ByGlob: len(f.Globs) > 0 && !slices.Contains(f.RelatedPaths, place)}
		if len(covered) == 0 || (reach.ByGlob && MatchingGlob(f.Globs, covered) == "") {
			continue
		}
		if !applies || reach.Nearness() > nearest.Nearness() {
			nearest, applies = reach, true
		}
	}
	return nearest, applies
}

// Nearness runs from 0 to 1, and grows with depth. A matching glob is worth half a level.
func (r Reach) Nearness() float64 {
	depth := float64(r.Place.Depth())
	if r.ByGlob {
		depth += 0.5
	}
	return depth / (depth + 2)
}

// Explain says why an entry is delivered for some paths.
func (r Reach) Explain(f Fields, paths []Path, matchesIntent bool) string {
	var reasons []string
	switch {
	case r.Place == "":
	case r.ByGlob:
		reasons = append(reasons, "matches "+cmp.Or(MatchingGlob(f.Globs, paths), "its globs"))
	case r.Place != f.NodePath:
		reasons = append(reasons, "related to "+string(r.Place))
	case slices.Contains(paths, r.Place):
		reasons = append(reasons, "placed at "+string(r.Place))
	default:
		reasons = append(reasons, "inherited from "+string(r.Place))
	}
	if matchesIntent {
		reasons = append(reasons, "matches the intent")
	}
	return strings.Join(reasons, "; ")
}

// MatchingGlob returns the first glob that matches one of the paths, or "".
func MatchingGlob(globs []string, paths []Path) string {
	for _, glob := range globs {
		if slices.ContainsFunc(paths, CompileGlob(glob)) {
			return glob
		}
	}
	return ""
}

// Rank is an entry's claim to a place in context. Nearness and Relevance run from 0 to 1.
type Rank struct {
	Tier                Tier
	Nearness, Relevance float64
}

// Compare puts high-priority rules first. The rest follow together, where a good match of the intent outweighs nearness.
func (r Rank) Compare(other Rank) int {
	return cmp.Or(
		cmp.Compare(min(r.Tier, HighRuleTier+1), min(other.Tier, HighRuleTier+1)),
		cmp.Compare(other.Nearness+2*other.Relevance, r.Nearness+2*r.Relevance),
		cmp.Compare(min(r.Tier, MemoryTier), min(other.Tier, MemoryTier)),
	)
}
