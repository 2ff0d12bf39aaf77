package knowledge_test

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// Backtracking would take 2^30 steps here, so this ends only if it is not used.
func TestAGlobWithManyGroupsIsMatchedAtOnce(t *testing.T) {
	glob := "src/" + strings.Repeat("{*,*}", 30) + "x"
	Equal(t, knowledge.MatchesGlob(glob, "/src/a.ts"), false)
	Equal(t, knowledge.MatchesGlob(glob, "/src/a.tsx"), true)
}

func TestAGlobMeansTheSameHoweverManyGroupsItHas(t *testing.T) {
	const padding = "{r,r}{o,o}{o,o}{t,t}/"
	files := []knowledge.Path{"/a.ts", "/src", "/src/a.ts", "/src/b.go", "/src/x/y/a.ts", "/app/[id]/p.tsx", "/app/i/p.tsx", "/a+b", "/é"}
	for _, glob := range []string{
		"*.ts", "**/*.ts", "src/**", "src/**/a.ts", "**", "src/*", "src/a**", "{src,app}/**/*.{ts,tsx}", "src/[ab].*", "src/[!a].*",
		"app/[id]/*", `app/\[id\]/*`, "?", "a+b", "{a.ts,src/{a,b}.*}",
	} {
		matched := 0
		for _, file := range files {
			want := knowledge.MatchesGlob(glob, file)
			if got := knowledge.MatchesGlob(padding+glob, "/root"+file); got != want {
				t.Errorf("%s on %s: got %v, want %v", glob, file, got, want)
			}
			if want {
				matched++
			}
		}
		Equal(t, matched > 0, true)
	}
}
