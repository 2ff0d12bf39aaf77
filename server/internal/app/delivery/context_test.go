package delivery

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type batch struct {
	count, bytes int
	fields       knowledge.Fields
}

var highRule, aMemory = knowledge.Fields{Kind: knowledge.Rule, Priority: knowledge.High}, knowledge.Fields{Kind: knowledge.Memory}

// fit also checks what must always hold: the budget is kept, and every entry is accounted for with its warning.
func fit(t *testing.T, batches ...batch) Context {
	gathered := api.Gathered{Paths: ([]knowledge.Path{"/a"})}
	for _, b := range batches {
		for i := range b.count {
			b.fields.Title, b.fields.Content = fmt.Sprint("Entry ", i), strings.Repeat(`"`, b.bytes/2)
			entry := knowledge.Entry{
				ID: knowledge.NewID(), Fields: Must(b.fields.Clean()), Warnings: []knowledge.Warning{{Message: "Doubt"}},
			}
			gathered.Entries = append(gathered.Entries, api.Candidate{Entry: entry})
			gathered.Counts.Add(entry.Kind, 1)
			if entry.Priority == knowledge.High {
				gathered.HighPriorityRules++
			}
		}
	}
	context := Fit(gathered, Budget, nil)
	text := string(wire.Success(context))
	if len(text) >= 8000 {
		t.Fatalf("the context has %d bytes", len(text))
	}
	Equal(t, len(context.Entries)+len(context.More)+context.Omitted.Total(), len(gathered.Entries))
	Equal(t, strings.Count(text, "Doubt"), len(context.Entries)+len(context.More))
	return context
}

func TestWhatFitsIsDeliveredWhole(t *testing.T) {
	context := fit(t, batch{2, 500, highRule}, batch{5, 500, aMemory})
	Equal(t, []any{len(context.Entries), context.Note}, []any{7, ""})
}

func TestBodiesThenTitlesThenCounts(t *testing.T) {
	context := fit(t, batch{100, 1800, aMemory})
	Equal(t, []bool{len(context.Entries) == 3, len(context.More) >= 5, context.Omitted.Memories > 50}, []bool{true, true, true})
	Equal(t, context.Entries[0].Title, "Entry 0")
}

func TestOneLargeBodyDoesNotCrowdOutTheRest(t *testing.T) {
	context := fit(t, batch{1, 100_000, aMemory}, batch{3, 100, aMemory})
	Equal(t, []int{len(context.Entries), len(context.More)}, []int{3, 1})
}

func TestOnRequestEntriesComeByTitle(t *testing.T) {
	context := fit(t, batch{1, 10, knowledge.Fields{Kind: knowledge.Skill, Activation: knowledge.OnRequest, Description: "When shipping"}})
	Equal(t, []any{len(context.Entries), context.More[0].Description}, []any{0, "When shipping"})
}

func TestAHighPriorityRuleIsNeverDroppedSilently(t *testing.T) {
	context := fit(t, batch{30, 2000, highRule}, batch{30, 20, aMemory})
	Equal(t, context.Omitted.Rules, 0)
	Contains(t, context.Note, "high-priority rule is under more")

	context = fit(t, batch{200, 20, highRule})
	Contains(t, context.Note, fmt.Sprint(context.Omitted.Rules, " more high-priority rules"))
}
