package instructions

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func withHeader(header string) string { return "---\n" + header + "\n---\n# Heading\n\nBody\n" }

func TestGlobsMatchAsTheirAssistantMatchesThem(t *testing.T) {
	const claude, copilot = "/.claude/rules/a.md", "/.github/instructions/a.instructions.md"
	for _, c := range []struct{ file, header, stored, matches, misses string }{
		{claude, "paths: '*.py'", "**/*.py", "g.py pkg/a/deep/g.py A/G.PY", "g.pyc"},
		{claude, "paths: deep/**", "**/deep/**", "deep/g.py pkg/a/deep/g.py", "deeper/g.py"},
		{claude, "paths: pkg/a", "pkg/a/**", "pkg/a pkg/a/deep/g.py", "x/pkg/a/g.py pkg/ab"},
		{claude, "paths: pkg/*", "pkg/*/**", "pkg/g.py pkg/a/deep/g.py", "x/pkg/g.py"},
		{claude, "paths: Makefile, /top/, .github", "**/Makefile/** top/** **/.github/**", "a/makefile top/x .github/a/b", "a/top/x"},
		{claude, "paths: SRC/**/*.{ts,tsx}", "SRC/**/*.{ts,tsx}", "src/a.tsx", "lib/src/a.ts"},
		{claude, "paths: '{docs/api,gen}/**'", "docs/api/** **/gen/**", "docs/api/a a/gen/b", "a/docs/api/b"},
		{claude, "paths: ['**/*', '!gen/**', gen/keep.ts]", "", "a.ts gen/keep.ts", "gen/x.ts a/GEN/x.ts"},
		{claude, "paths:\n  - **/*.ts # typed\n  # - old/**\n  - !*.d.ts", "**/*.ts", "a/b.ts", "a/b.d.ts old/x"},
		{"/web" + claude, "paths: '*.ts', web/**/*.css", "web/**/*.ts web/**/*.css", "web/a/b.ts web/a.css", "b.ts"},
		{copilot, "applyTo: '*'", "", "a src/a.ts", ""},
		{copilot, "applyTo: '*.py, src/*.ts, /top/**'", "**/*.py **/src/*.ts top/**", "a/b.PY a/src/b.ts", "src/a/b.ts a/top/b"},
		{"/.continue/rules/a.md", "globs: ['**/*.ts', '!**/*.test.ts']", "**/*.ts", "a/b.ts", "a/b.test.ts"},
		{"/.cursor/rules/a.mdc", "globs: *.ts # top only", "*.ts", "a.ts", "a/b.ts A.TS"},
	} {
		parsed := parse(c.file, withHeader(c.header))
		section := parsed.Sections[0]
		Equal(t, []any{c.header, strings.Join(section.Globs, " "), section.Activation}, []any{c.header, c.stored, knowledge.Auto})
		Equal(t, []any{c.header, len(parsed.Notes)}, []any{c.header, strings.Count(c.header, "!")})
		for file := range strings.FieldsSeq(c.matches + " " + c.misses) {
			want := slices.Contains(strings.Fields(c.matches), file)
			Equal(t, []any{c.header, file, section.AppliesTo(knowledge.FromRoot(file))}, []any{c.header, file, want})
		}
	}
}

func TestRulesAndProceduresOfEachAssistantAreFound(t *testing.T) {
	repo := NewRepo(t)
	want := map[string]string{}
	for _, c := range []struct{ file, header, want string }{
		{".claude/commands/git/ship.md", "description: Ships", "skill ship [] on_request"},
		{".claude/agents/a.md", "name: reviewer", "skill reviewer [] on_request"},
		{".github/prompts/plan.prompt.md", "agent: ask", "skill plan [] on_request"},
		{".github/agents/docs.agent.md", "tools: [read]", "skill docs [] on_request"},
		{".cursor/commands/tidy.md", "", "skill tidy [] on_request"},
		{".clinerules/workflows/release.md", "", "skill release [] on_request"},
		{".clinerules/skills/pack/SKILL.md", "", "skill pack [] on_request"},
		{".clinerules/skills/pack/notes.md", "", ""},
		{".clinerules/hooks/README.md", "", ""},
		{".kiro/steering/a.md", "name: A", "rule A [] auto"},
		{".kiro/steering/b.md", "name: B\ninclusion: fileMatch\nfileMatchPattern: ['api/**']", "rule B [api/**] auto"},
		{".kiro/steering/c.md", "name: C\ninclusion: manual", "rule C [] on_request"},
		{".roo/rules/a.txt", "", "rule Heading [] auto"},
		{".roo/rules-debug/a.md", "", "rule Heading [] on_request"},
		{".amazonq/rules/a.md", "", "rule Heading [] auto"},
		{".continue/rules/a.md", "name: A", "rule A [] auto"},
		{".continue/rules/b.md", "name: B\nalwaysApply: false", "rule B [] on_request"},
		{".augment/rules/a.md", "name: A\ntype: always_apply", "rule A [] auto"},
		{".augment/rules/b.md", "name: B\ntype: agent_requested", "rule B [] on_request"},
		{".agents/rules/a.md", "trigger: glob\nglobs: *.go", "rule Heading [*.go] auto"},
		{".cursor/rules/api/tests.mdc", "", "rule Heading (api/tests) [] on_request"},
		{".cursor/rules/manuals.mdc", "", "rule Heading (manuals) [] on_request"},
	} {
		repo.Write(c.file, withHeader(c.header))
		if c.want != "" {
			want[c.file] = c.want
		}
	}
	repo.Write(".junie/guidelines.md", "# Money\n\nNever use floats.")
	want[".junie/guidelines.md"] = "rule Money [] auto"
	in := open(t, repo)
	for _, finder := range []*Finder{Must(All(t.Context(), in)), Must(Around(in.Checkout, []knowledge.Path{"/a.go"}))} {
		got := map[string]string{}
		for _, file := range finder.Files {
			s := Must(file.Parse()).Sections[0]
			got[file.Path.Rel()] = fmt.Sprint(s.Kind, " ", s.Title, " ", s.Globs, " ", s.Activation)
		}
		Equal(t, got, want)
	}
}

func TestAPlainRuleFileIsCutAsItIsWhenImported(t *testing.T) {
	const text = "# One\n\nFirst\n\n# Two\n\nSecond\n"
	asImport := Must(Source{Path: "/.agents/rules/a.md", Format: Markdown, Scope: knowledge.Root}.Parse(text))
	for i, section := range parse("/.agents/rules/a.md", text).Sections {
		Equal(t, []any{section.Kind, section.Origin}, []any{knowledge.Rule, asImport.Sections[i].Origin})
	}
}

func TestImportsAreFollowedAsDeepAsTheirAssistantGoes(t *testing.T) {
	for start, want := range map[string]int{"CLAUDE.md": 4, "AGENTS.md": 4, "GEMINI.md": 5, ".cursorrules": 0} {
		repo := NewFolder(t)
		repo.Write(start, "@1.md")
		for i := 1; i < 8; i++ {
			repo.Write(fmt.Sprint(i, ".md"), fmt.Sprintf("@%d.md @%s", i+1, start))
		}
		Equal(t, []any{start, len(Must(All(t.Context(), open(t, repo))).Files) - 1}, []any{start, want})
	}
}

func TestAnImportWithNoExtensionIsFollowedOnlyToADocument(t *testing.T) {
	repo := NewFolder(t)
	writeAll(repo, map[string]string{
		"AGENTS.md": "See @README, @docs/NOTES#setup and @docs. Ask @maria about @types/node, @Makefile and @bin/dev.",
		"README":    "Text", "docs/NOTES": "Text", "Makefile": "# Build\nall:", "bin/dev": "#!/bin/sh",
	})
	all := Must(All(t.Context(), open(t, repo)))
	Equal(t, []any{pathsOf(all), len(all.Problems)}, []any{[]string{"AGENTS.md", "README", "docs/NOTES"}, 0})
}

func TestGlobsNarrowALinkedRuleInEachFolder(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("shared/a.mdc", withHeader("globs: *.ts"))
	for _, folder := range []string{"apps/api", "apps/web"} {
		repo.Sub(folder + "/.cursor")
		OK(t, os.Symlink("../../../shared", repo.Path(folder+"/.cursor/rules")))
	}
	section := Must(Must(All(t.Context(), open(t, repo))).Files[0].Parse()).Sections[0]
	Equal(t, fmt.Sprint(section.NodePath, " ", section.Globs, section.RelatedPaths), "/apps [apps/api/*.ts apps/web/*.ts] []")
	Equal(t, []bool{section.AppliesTo("/apps/web/a.ts"), section.AppliesTo("/apps/web/a.go")}, []bool{true, false})
}

func TestASubmodulesFilesAreFoundWhenItIsNamed(t *testing.T) {
	repo, library := NewRepo(t), NewRepo(t)
	writeAll(library, map[string]string{"src/AGENTS.md": "Text", ".gitignore": "GEMINI.md"})
	library.Commit("Add instructions")
	repo.Git("submodule", "add", library.Dir, "lib")
	repo.Write("lib/GEMINI.md", "Text")
	for asked, want := range map[string][]string{"lib": {"lib/src/AGENTS.md"}, "lib/src": {"lib/src/AGENTS.md"}, "/": nil} {
		Equal(t, pathsOf(Must(Find(t.Context(), open(t, repo), []string{asked}, nil)).Finder), want)
	}
	Equal(t, Must(Must(All(t.Context(), open(t, repo))).Personal(t.Context())), map[knowledge.Path]bool{"/lib/GEMINI.md": true})
}

func TestATextThatOnlyPointsElsewhereIsNoSection(t *testing.T) {
	for _, text := range []string{"<!-- lint: off -->\n@AGENTS.md\n", "../AGENTS.md", "@README\n@docs/a.txt", "<!-- begin -->"} {
		Equal(t, []any{text, len(parse("/CLAUDE.md", text).Sections)}, []any{text, 0})
	}
	Equal(t, outline("# Owner\n@maria\n# A\n@a.md\n# A\nText"), []string{
		"web/AGENTS.md > Owner | Owner | @maria", "web/AGENTS.md > A (2) | A | Text",
	})
}

func TestFrontMatterThatMisleadsIsKeptWholeOrNoted(t *testing.T) {
	const skill = "/.claude/skills/a/SKILL.md"
	for header, want := range map[string]string{
		"description: Post in #harbour once it ships # why": "Post in #harbour once it ships",
		"description: Post it # why":                        "Post it",
		"description: 'Post in #harbour' #why":              "Post in #harbour",
	} {
		Equal(t, parse(skill, withHeader(header)).Sections[0].Description, want)
	}
	Contains(t, fmt.Sprint(parse(skill, "<!-- generated -->\n"+withHeader("name: ship")).Notes), "first line")
	Contains(t, fmt.Sprint(parse(skill, withHeader("disable-model-invocation: true")).Notes), "disable-model-invocation")
}

func TestATitleStandsAlone(t *testing.T) {
	for headings, want := range map[string]string{
		"# Shop|## Money":                               "Money",
		"# Shop|## Testing|### Tips":                    "Testing > Tips",
		"# Testing|## Tips":                             "Testing > Tips",
		"# CLAUDE.md|## Overview":                       "Overview",
		"## The *slow* [suite](a.md)|### `run\\_all`":   `The slow suite > run\_all`,
		"## Errors|### Examples|#### Good":              "Errors > Examples > Good",
		"## Testing|### Unit testing":                   "Unit testing",
		"## Testing|### Never mock the database here":   "Never mock the database here",
		"## Testing|### Things to keep in mind":         "Testing > Things to keep in mind",
		"## A|### Run|#### Tips|## B|### Run|#### Tips": "B > Run > Tips",
		"## " + strings.Repeat("x", 199) + "|### Tips":  "Tips",
	} {
		sections := parse("/AGENTS.md", strings.ReplaceAll(headings, "|", "\nText\n")+"\nText").Sections
		Equal(t, sections[len(sections)-1].Title, want)
	}
}
