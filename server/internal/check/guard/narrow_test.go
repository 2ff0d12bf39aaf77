package guard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "freshet/server/internal/testkit"
)

func TestNarrowingTheSearchChangesNoVerdict(t *testing.T) {
	patterns := []string{`ab`, `^a+$`, `a\sb`, `a[^c]*b`, `\Aa`, `b\z`, `(?s)a.b`, `(?i)AB`, `\ba(b|c)`, `a\nb`, `(ab)+|c`, `a?b$`}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab", "c", " ", "\n"}), 0, 6), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		start, end := text.Draw(t, "start"), text.Draw(t, "end")
		whole := texts{start + text.Draw(t, "old") + end, start + text.Draw(t, "new") + end}
		for _, pattern := range patterns {
			g := Guard{pattern: Must(compile(pattern, new(patternRoom)))}
			if want := len(g.Added(whole.before, whole.after)) > 0; g.addsMatch(whole, whole.changedLines()) != want {
				t.Fatalf("for %s the verdict should be %v", pattern, want)
			}
		}
	})
}
