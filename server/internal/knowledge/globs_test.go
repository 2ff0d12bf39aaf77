package knowledge_test

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// Matching it would take 2^30 steps.
var costlyGlob = "src/" + strings.Repeat("{*,*}", 30) + "x"

func TestAGlobWithTooManyChoicesIsRefused(t *testing.T) {
	const ten = "{0,1,2,3,4,5,6,7,8,9}"
	for _, glob := range []string{costlyGlob, ten + ten + ten + "{a,b}", "{" + ten + ten + ten + ",a}"} {
		_, err := knowledge.CleanGlob(glob)
		Refused(t, err, knowledge.TooLarge, "1000 combinations")
		Refused(t, knowledge.Patch{Globs: &[]string{glob}}.CheckLimits(), knowledge.TooLarge)
		Refused(t, api.Validate(&api.CreateParams{Fields: ruleFor(glob)}), knowledge.TooLarge)
	}
	Equal(t, knowledge.MatchesGlob(Must(knowledge.CleanGlob(ten+ten+ten+`\{a,b\}`)), "/909{a,b}"), true)
}

func ruleFor(glob string) knowledge.Fields {
	return knowledge.Fields{Kind: knowledge.Rule, Title: "T", Content: "C", Globs: []string{glob}}
}

func TestAStoredGlobWithTooManyChoicesIsKeptAndMatchesNothing(t *testing.T) {
	record := knowledge.Record{Entry: knowledge.Entry{Fields: ruleFor(costlyGlob)}}
	OK(t, record.Clean())
	Equal(t, record.Globs, []string{costlyGlob})
	Equal(t, knowledge.MatchesGlob(costlyGlob, "/src/a.ts"), false)
}

func TestGlobsAsPeopleWriteThemMatch(t *testing.T) {
	for glob, file := range map[string]knowledge.Path{
		"{apps,packages}/*/{src,test}/**/*.{test,spec}.{ts,tsx}": "/packages/a/test/b/c.spec.tsx",
		"app/[id]/*": "/app/[id]/p.tsx",
		"src/[ab].*": "/src/b.go",
	} {
		Equal(t, knowledge.MatchesGlob(glob, file), true)
		Equal(t, knowledge.MatchesGlob(glob, "/other"+file), false)
	}
}
