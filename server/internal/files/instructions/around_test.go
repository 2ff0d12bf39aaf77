package instructions

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func open(t testing.TB, repo Folder) checkout.Folder {
	return Must(checkout.OpenFolder(t.Context(), repo.Dir))
}

func writeAll(repo Folder, files map[string]string) {
	for name, text := range files {
		repo.Write(name, text)
	}
}

func pathsOf(f *Finder) (paths []string) {
	for _, file := range f.Files {
		paths = append(paths, file.Path.Rel())
	}
	return paths
}

// applying lists the sections that apply to a path.
func applying(f *Finder, path knowledge.Path) (found []string) {
	for _, file := range f.Files {
		for _, s := range Must(file.CachedSections(cache.InMemory(1))) {
			if s.AppliesTo(path) {
				found = append(found, fmt.Sprint(s.Origin, " | ", s.Title, " | ", s.Kind, " | ", s.Activation))
			}
		}
	}
	return found
}

func TestAroundAndKeptCandidatesAgreeWithAll(t *testing.T) {
	repo, library := NewRepo(t), NewRepo(t)
	library.Write("AGENTS.md", "Text")
	library.Commit("Add instructions")
	repo.Git("submodule", "add", library.Dir, "lib")
	for _, file := range []string{
		"AGENTS.md", "api/AGENTS.md", "api/deep/GEMINI.md", "docs/money.md", "docs/AGENTS.md", "shared/a.md", "loose/SKILL.md",
		"skills/group/ship/SKILL.md", "skills/group/ship/run.sh", ".other/skills/x/SKILL.md", "web/.claude/skills/y/SKILL.md",
		"web/CLAUDE.local.md", "only/CLAUDE.local.md", "pkg/.claude/rules/deep/mine.md", "pkg/a.go", "examples/AGENTS.md",
		"node_modules/x/AGENTS.md", "web/node_modules/SKILL.md", ".github/copilot-instructions.md", "web/.clinerules",
		".junie/AGENTS.md",
	} {
		repo.Write(file, "Text")
	}
	writeAll(repo, map[string]string{
		".gitignore":              "node_modules/\nCLAUDE.local.md\n/pkg/.claude/\n",
		".freshet/config.json":    `{"exclude": ["examples"]}`,
		"CLAUDE.md":               "@docs/AGENTS.md",
		"api/CLAUDE.md":           "@../docs/money.md",
		"web/CLAUDE.md":           "@../docs/money.md",
		"web/.cursor/rules/a.mdc": "---\nglobs: src/*.ts\n---\nText",
	})
	repo.Sub("api/.claude")
	repo.Sub("tools")
	OK(t, os.Symlink("../../shared", repo.Path("api/.claude/rules")))
	OK(t, os.Symlink("../api/AGENTS.md", repo.Path("tools/CLAUDE.md")))
	repo.Commit("Add instructions")

	in := open(t, repo)
	all := Must(All(t.Context(), in))
	Equal(t, slices.IsSorted(pathsOf(all)), true)
	mend := BreakGit(t, "ls-files")
	defer mend()
	in.Candidates = all.Candidates()
	Equal(t, Must(All(t.Context(), in)).Files, all.Files)
	for path, want := range map[knowledge.Path]string{
		"/": "docs/AGENTS.md", "/api": "shared/a.md", "/api/deep/new/x.go": "docs/money.md", "/web/src/a.ts": "a.mdc",
		"/web/b.ts": "docs/money.md", "/pkg/a.go": "mine.md", "/only/x": "only/CLAUDE.local.md", "/tools/x": "api/AGENTS.md",
		"/lib/x.c": "lib/AGENTS.md", "/examples/x": "loose/SKILL.md", "/node_modules/x/index.js": ".other/skills",
		"/skills/group/ship/run.sh": "ship", "/.github/workflows/ci.yml": "copilot", "/a.kt": ".junie/AGENTS.md",
	} {
		got := applying(Must(Around(in.Checkout, []knowledge.Path{path})), path)
		Equal(t, []any{path, got}, []any{path, applying(all, path)})
		Contains(t, strings.Join(got, "\n"), want)
	}
}

func TestPersonalFilesAreThoseThatGitIgnoresAndWhatOnlyTheyImport(t *testing.T) {
	repo := NewRepo(t)
	writeAll(repo, map[string]string{
		"GEMINI.md": "Tracked", "CLAUDE.md": "@docs/both.md @secret.md", "docs/both.md": "Text", "docs/mine.md": "@deeper.md",
		"docs/deeper.md": "Text", "web/AGENTS.md": "Text", "CLAUDE.local.md": "@docs/both.md @docs/mine.md @web/AGENTS.md",
	})
	repo.Commit("Add instructions")
	writeAll(repo, map[string]string{
		".gitignore": "GEMINI.md\n*.override.md\nsecret.md\n", "[id]/AGENTS.override.md": "Text", "[id]/a.ts": "", "secret.md": "Text",
	})
	all := Must(All(t.Context(), open(t, repo)))
	Equal(t, slices.Sorted(maps.Keys(Must(all.Personal(t.Context())))), []knowledge.Path{
		"/CLAUDE.local.md", "/[id]/AGENTS.override.md", "/docs/deeper.md", "/docs/mine.md", "/secret.md",
	})

	defer BreakGit(t, "check-ignore")()
	_, err := all.Personal(t.Context())
	Equal(t, err != nil, true)
}

func TestWithoutGitOnlyTheNameMakesAFilePersonal(t *testing.T) {
	folder := NewFolder(t)
	writeAll(folder, map[string]string{".gitignore": "AGENTS.md", "AGENTS.md": "Text", "a/CLAUDE.local.md": "Text"})
	all := Must(All(t.Context(), open(t, folder)))
	Equal(t, Must(all.Personal(t.Context())), map[knowledge.Path]bool{"/a/CLAUDE.local.md": true})
}

func TestTheCacheParsesAgainWhenTheTextOrScopeChanges(t *testing.T) {
	known := cache.InMemory(1)
	file := File{Source: SourceOf("/a/AGENTS.md"), Text: "# One\r\n\r\nFirst\r\nline\r\n"}
	first := Must(file.CachedSections(known))
	Equal(t, []string{first[0].Content, file.Text[first[0].Start:first[0].End]}, []string{"First\nline", "First\r\nline"})
	Equal(t, &Must(file.CachedSections(known))[0].Origin.Heading[0] == &first[0].Origin.Heading[0], true)
	file.Also = []knowledge.Path{"/b"}
	Equal(t, Must(file.CachedSections(known))[0].RelatedPaths, file.Also)
	file.Text = "Second"
	Equal(t, Must(file.CachedSections(known))[0].Content, "Second")
}

func BenchmarkAround(b *testing.B) {
	for _, packages := range []int{20, 200} {
		b.Run(fmt.Sprint(packages, " packages"), func(b *testing.B) {
			repo := NewRepo(b)
			writeAll(repo, map[string]string{"AGENTS.md": "Text", "CLAUDE.md": "@AGENTS.md", ".claude/skills/a/SKILL.md": "Text"})
			for i := range packages {
				repo.Write(fmt.Sprintf("packages/p%d/AGENTS.md", i), "Text")
			}
			in := open(b, repo).Checkout
			for b.Loop() {
				Must(Around(in, []knowledge.Path{"/packages/p1/src/a.ts"}))
			}
		})
	}
}
