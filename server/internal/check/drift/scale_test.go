package drift_test

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// Each benchmark has two sizes, and checks with a cold cache. Four times the input should take about four times as long.

func BenchmarkStalePathsOnOneLine(b *testing.B) {
	for _, size := range []int{1000, 4000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			repo := NewRepo(b)
			var line strings.Builder
			for i := range size {
				name := fmt.Sprintf("src/part%d.ts", i)
				repo.Write(name, name)
				line.WriteString("`" + name + "`, ")
			}
			repo.Write("AGENTS.md", line.String())
			repo.Commit("Add")
			repo.Git("rm", "-rq", "src")
			repo.Commit("Remove")
			for b.Loop() {
				Equal(b, len(sessionkit.New(b).Check(repo).Findings), size)
			}
		})
	}
}

func BenchmarkMovedAndEditedNamesakes(b *testing.B) {
	for _, size := range []int{1250, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			repo := NewRepo(b)
			write := func(top, edit string) {
				for i := range size {
					repo.Write(fmt.Sprintf("%s/p%d/index.ts", top, i), strings.Repeat(knowledge.Digest(fmt.Sprint(i))+"\n", 9)+edit)
				}
			}
			write("old", "")
			repo.Write("AGENTS.md", "Read `old/p7/index.ts` in `old/`.\n")
			repo.Commit("Add")
			repo.Git("rm", "-rq", "old")
			write("new", "edited\n")
			repo.Commit("Move")
			for b.Loop() {
				Contains(b, sessionkit.New(b).Findings(repo), "old/p7/index.ts => new/p7/index.ts")
			}
		})
	}
}
