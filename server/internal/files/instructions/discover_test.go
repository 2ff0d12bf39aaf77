package instructions

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func TestEachFormatsGlobsAndActivationKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct{ file, header, want string }{
		{"/.cursor/rules/a.mdc", "globs: *.ts,*.tsx", "rule / [*.ts *.tsx] auto"},
		{
			"/.cursor/rules/a.mdc", "description: Use: always\nglobs: **/*.{ts,tsx}, src/**\nalwaysApply: false",
			"rule / [**/*.{ts,tsx} src/**] auto",
		},
		{"/.cursor/rules/a.mdc", `globs: ["*.ts", "*.tsx"]`, "rule / [*.ts *.tsx] auto"},
		{"/.cursor/rules/a.mdc", `globs: "*.ts", "*.tsx"`, "rule / [*.ts *.tsx] auto"},
		{"/.cursor/rules/a.mdc", "globs: [*.ts, *.tsx]", "rule / [*.ts *.tsx] auto"},
		{"/.cursor/rules/a.mdc", "globs:\n  - *.ts\n  - **/*.tsx", "rule / [*.ts **/*.tsx] auto"},
		{"/.cursor/rules/a.mdc", "globs: {web,api}/*.ts", "rule / [{web,api}/*.ts] auto"},
		{"/.cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", "rule / [] auto"},
		{"/.cursor/rules/a.mdc", "description: Picked by the agent\nglobs:", "rule / [] on_request"},
		{"/.cursor/rules/a.mdc", "globs: !*.md", "rule / [] on_request"},
		{"/web/.cursor/rules/a.mdc", "globs: src/*.ts, web/lib/**", "rule /web [web/src/*.ts web/lib/**] auto"},
		{"/.claude/rules/deep/a.md", "paths: src/**/*.ts, lib/**", "rule / [src/**/*.ts **/lib/**] auto"},
		{"/.claude/rules/a.md", "other: 1", "rule / [] auto"},
		{"/.github/instructions/a.instructions.md", "applyTo: '**/*.py,docs/'", "rule / [**/*.py **/docs/**] auto"},
		{"/.github/instructions/a.instructions.md", "applyTo: **", "rule / [] auto"},
		{"/.github/instructions/a.instructions.md", "name: None", "rule / [] on_request"},
		{"/.windsurf/rules/a.md", "trigger: glob\nglobs: *.go", "rule / [*.go] auto"},
		{"/.windsurf/rules/a.md", "trigger: always_on\nglobs: *.go", "rule / [] auto"},
		{"/.devin/rules/a.md", "trigger: model_decision\nglobs: *.go", "rule / [] on_request"},
		{"/.clinerules/a.txt", "paths:\n- src/**", "rule / [src/**] auto"},
		{"/.clinerules/a.md", "paths: []", "rule / [] on_request"},
		{"/.clinerules/a.md", "", "rule / [] auto"},
		{"/web/.claude/skills/ship/SKILL.md", "name: ship\ndescription: >\n  Ships", "skill /web [] on_request"},
		{"/.serena/memories/topic/a.md", "", "memory / [] on_request"},
	} {
		sections := parse(c.file, "---\n"+c.header+"\n---\n\n# Title\n\nBody\n\n## More\n\nText\n").Sections
		s := sections[0]
		Equal(t, []any{c.header, fmt.Sprint(s.Kind, " ", s.NodePath, " ", s.Globs, " ", s.Activation)}, []any{c.header, c.want})
		Equal(t, []any{len(sections), s.Content}, []any{1, "# Title\n\nBody\n\n## More\n\nText"})
	}
}

func TestEachFileIsFoundOnceAndNoneOutsideTheRepository(t *testing.T) {
	repo, outside := NewRepo(t), NewFolder(t)
	for _, file := range []string{
		"AGENTS.md", "GEMINI.md", ".cursorrules", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md", "docs/style.md",
		"docs/deeper.md",
		"skills/ship/SKILL.md", "skills/ship/scripts/run.sh", "shared/a.md", ".serena/memories/kept.md",
		"README.md", ".cursor/rules/ignored-by-cursor.md", "node_modules/x/AGENTS.md", "vendor/AGENTS.md",
		".serena/memories/memory_maintenance.md", ".serena/memories/_old/x.md",
	} {
		repo.Write(file, "Text")
	}
	repo.Write(".gitignore", "node_modules/\nGEMINI.md\n")
	repo.Write(".serena/project.yml", `ignored_memory_patterns: ["_old/.*"]`)
	repo.Write("web/CLAUDE.md", "See @../docs/style.md, not `@../README.md`, @../package.json or @~/private.md")
	repo.Write("docs/style.md", "@deeper.md\n@../web/CLAUDE.md")
	repo.Write("api/AGENTS.md", "caf\xe9")
	repo.Write("big/AGENTS.md", strings.Repeat("x", 4<<20+1))
	outside.Write("secret.md", "Secret")
	repo.Sub(".claude/skills")
	repo.Sub("out")
	for link, target := range map[string]string{
		"CLAUDE.md": "AGENTS.md", ".claude/skills/ship": "../../skills/ship", ".claude/rules": "../shared",
		"out/AGENTS.md": outside.Path("secret.md"),
	} {
		OK(t, os.Symlink(target, repo.Path(link)))
	}

	root, _ := checkout.Find(t.Context(), repo.Dir)
	finder := Finder{Checkout: root, Config: checkout.Config{Exclude: []string{"vendor"}}}
	finder.AddBelow(knowledge.Root, Must(root.Files(t.Context())))
	finder.FollowImports()
	var found, problems []string
	for _, file := range finder.Files {
		found = append(found, fmt.Sprint(file.Path, " ", file.Format, " ", file.Scope))
	}
	for _, problem := range finder.Problems {
		problems = append(problems, fmt.Sprint(problem.File, " ", problem.Code))
	}
	Equal(t, found, []string{
		"/.clinerules cline /", "/.cursorrules cursorrules /", "/.github/copilot-instructions.md copilot /",
		"/.serena/memories/kept.md serena /",
		"/.windsurfrules windsurf /", "/AGENTS.md agents /", "/GEMINI.md gemini /", "/skills/ship/SKILL.md skill /",
		"/web/CLAUDE.md claude /web",
		"/shared/a.md claude-rule /", "/docs/style.md markdown /web", "/docs/deeper.md markdown /web",
	})
	Equal(t, problems, []string{"api/AGENTS.md invalid_args", "big/AGENTS.md too_large", "out/AGENTS.md ", "web/CLAUDE.md "})
	Equal(t, finder.Files[7].Companions, []knowledge.Path{"/skills/ship/scripts/run.sh"})
}
