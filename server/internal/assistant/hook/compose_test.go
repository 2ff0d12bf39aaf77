package hook

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestEachPassageOfALongSectionGoesOnceTheMostRelevantFirst(t *testing.T) {
	conversation := &conversationLog{marks: map[string]bool{}}
	content := strings.Repeat("The harbour has a long history. ", 20)
	var text string
	for i := range 30 {
		text += fmt.Sprintf("PASSAGE%d. %s\n\n", i, content)
	}
	fields := Must(knowledge.Fields{Kind: knowledge.Memory, Title: "Notes", Content: text + "Refunds are rounded."}.Clean())
	section := knowledge.Entry{ID: "i1", Fields: fields, Source: knowledge.FromFile, Line: 1, Origin: &knowledge.Origin{File: "/AGENTS.md"}}
	answer := func(warnings ...knowledge.Warning) string {
		section.Warnings = warnings
		gathered := delivery.Merge(api.Gathered{Sections: []api.Candidate{{Entry: section}}}, "refund")
		return compose(gathered, false, conversation, func(api.Candidate) bool { return false })
	}
	first := answer()
	Contains(t, first, "Notes, in part", "Refunds are rounded.")
	all := first + answer() + answer() + answer()
	Equal(t, []any{strings.Count(all, "PASSAGE"), strings.Count(all, "PASSAGE7."), answer()}, []any{30, 1, ""})
	Contains(t, answer(knowledge.Warning{Message: "Flagged"}), "in doubt", "Flagged")
}
