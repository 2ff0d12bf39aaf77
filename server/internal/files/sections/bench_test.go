package sections_test

import (
	"fmt"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

// A delete of a tenth of a file's sections should cost about what reading the file once does.
func BenchmarkDeleteATenth(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "## Topic %d\n\n%s\n\n", i,
				strings.Repeat(fmt.Sprintf("The ledger %d keeps invoices for each tenant. ", i), 3))
		}
		for _, doomed := range []int{1, count / 10} {
			b.Run(fmt.Sprint(doomed, " of ", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					r := withFiles(b, "AGENTS.md", text.String())
					var ids []string
					for _, section := range r.sections()[:doomed] {
						ids = append(ids, section.ID())
					}
					b.StartTimer()
					Equal(b, len(Must(r.remove(ids...)).Entries), doomed)
				}
			})
		}
	}
}
