package mentions

import (
	"testing"

	. "freshet/server/internal/testkit"
)

func TestOnlyAWholeMentionNamesAPath(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       bool
	}{
		{"src/a.ts has moved", "src/a.ts", true},
		{"I cannot find ./src/a.ts.", "src/a.ts", true},
		{"Is it (/src/a.ts)?", "./src/a.ts", true},
		{"lib/ is gone", "lib/", true},
		{"npm run lint fails", "npm run lint", true},
		{"src/a.tsx has moved", "src/a.ts", false},
		{"web/src/a.ts has moved", "src/a.ts", false},
		{"We changed the date library", "lib/", false},
		{"We changed the date lib", "lib/", false},
		{"lib/dates.ts is too long", "lib/", false},
		{"Anything", "", false},
	} {
		Equal(t, []any{c.text, Names(c.text, c.name)}, []any{c.text, c.want})
	}
}
