package knowledge

// Tier is an entry's claim on an assistant's attention: lower comes first. The numbers are stored.
type Tier int

// The tiers.
const (
	HighRuleTier Tier = iota
	MediumRuleTier
	LowRuleTier
	MemoryTier
	SkillTier
)

// Tier returns the entry's tier.
func (f Fields) Tier() Tier {
	switch {
	case f.Kind == Memory:
		return MemoryTier
	case f.Kind == Skill:
		return SkillTier
	case f.Priority == High:
		return HighRuleTier
	case f.Priority == Low:
		return LowRuleTier
	}
	return MediumRuleTier
}

// Kind returns the kind of the entries in the tier.
func (t Tier) Kind() Kind {
	switch t {
	case MemoryTier:
		return Memory
	case SkillTier:
		return Skill
	}
	return Rule
}

// Counts is a number of entries, by kind.
type Counts struct {
	Rules    int `json:"rules"`
	Memories int `json:"memories"`
	Skills   int `json:"skills"`
}

// Add counts n more entries of a kind.
func (c *Counts) Add(kind Kind, n int) {
	switch kind {
	case Rule:
		c.Rules += n
	case Memory:
		c.Memories += n
	case Skill:
		c.Skills += n
	}
}

// Total is the number of entries of all kinds.
func (c Counts) Total() int { return c.Rules + c.Memories + c.Skills }

// NodeCounts is a path with live entries at or below it.
type NodeCounts struct {
	Path Path `json:"path"`
	// Counts are of the entries at the path itself; Total includes those below it.
	Counts Counts `json:"counts"`
	Total  int    `json:"total"`
}
