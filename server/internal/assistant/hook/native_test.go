package hook

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

var marker = regexp.MustCompile(`~([^~ ]+)~`)

// write gives each file its own name for a text, after any front matter.
func (w world) write(frontMatter string, names ...string) {
	for _, name := range names {
		text := "Mind ~" + name + "~.\n"
		if frontMatter != "" {
			text = "---\n" + frontMatter + "\n---\n" + text
		}
		w.repo.Write(name, text)
	}
}

func (w world) skill(folder, keys string) {
	w.repo.Write(folder+"/SKILL.md", "---\nname: "+filepath.Base(folder)+"\ndescription: Does ~"+folder+"~\n"+keys+"---\nIn "+folder+".\n")
}

// sends asserts which files' texts are in an answer.
func (w world) sends(answer string, files ...string) {
	w.t.Helper()
	var got []string
	for _, match := range marker.FindAllStringSubmatch(answer, -1) {
		got = append(got, match[1])
	}
	slices.Sort(got)
	slices.Sort(files)
	Equal(w.t, strings.Join(got, " "), strings.Join(files, " "))
}

func (w world) in(folder string) object { return object{"cwd": w.repo.Path(folder)} }

func (w world) after(tool, file string) object {
	return object{"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": object{"file_path": w.repo.Path(file)}}
}

func afterCommand(command string) object {
	return object{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": object{"command": command}}
}

func named(session string) object { return object{"session_id": session, "sessionId": session} }

func TestSomeSubagentsStartWithNoInstructions(t *testing.T) {
	w := newWorld(t)
	w.write("", "CLAUDE.md", ".claude/rules/all.md", "web/CLAUDE.md")
	for agentType, want := range map[string][]string{
		"Explore": {"CLAUDE.md", ".claude/rules/all.md"}, "Plan": {"CLAUDE.md", ".claude/rules/all.md"}, "general-purpose": nil,
	} {
		subagent := object{"agent_id": agentType, "agent_type": agentType}
		w.sends(w.fire(fromClaude, on("SubagentStart"), subagent), want...)
		w.sends(w.fire(fromClaude, subagent, w.after("Read", "web/login.tsx")))
	}
	w.sends(w.fire(fromClaude, on("SessionStart")))
}

func TestCopilotsSubagentIsOneConversationUnderBothItsNames(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("AGENTS.md", "Mind ~AGENTS.md~ and `web/login.tsx`.\n")
	w.add(knowledge.Rule, "/web", "Forms", "Mind ~forms~.")
	subagent := object{"agentId": "child", "agentType": "explore", "parentAgentId": "copilot"}
	opening := w.fire(fromCopilot, subagent, object{"agentName": "explore"})
	w.sends(opening, "AGENTS.md")
	// Its prompt starts with that answer, whose paths are not the task's.
	echo := payloadText(t, opening, "additionalContext")
	Equal(t, w.fire(fromCopilot, subagent, object{"sessionId": "child", "prompt": echo + "\n\nLook around"}), "")
	w.sends(w.fire(fromCopilot, subagent, object{"sessionId": "child", "prompt": "Look at web/login.tsx"}), "forms")
}

func TestGeminisSubagentIsToldApartByTheToolThatRunsIt(t *testing.T) {
	w := newWorld(t)
	w.write("", "GEMINI.md", "web/GEMINI.md")
	w.add(knowledge.Rule, "/", "Units", "Mind ~units~.")
	read, delegate := using("read_file", object{"file_path": "web/login.tsx"}), using("invoke_agent", object{})
	w.sends(w.fire(fromGemini, on("BeforeAgent"), object{"prompt": "Go"}), "units")
	w.sends(w.fire(fromGemini, on("AfterTool"), read))
	for range 2 {
		Equal(t, w.fire(fromGemini, on("BeforeTool"), delegate), "")
		// Gemini gives a folder's file only to the first that touches it.
		w.sends(w.fire(fromGemini, on("AfterTool"), read), "units", "web/GEMINI.md")
		Equal(t, w.fire(fromGemini, on("AfterTool"), delegate), "")
	}
	Equal(t, w.fire(fromGemini, on("AfterTool"), read), "")

	// What the slower of two subagents is told has not reached their parent.
	w.add(knowledge.Rule, "/web", "Forms", "Mind ~forms~.")
	for _, event := range []string{"BeforeTool", "BeforeTool", "AfterTool"} {
		w.fire(fromGemini, on(event), delegate)
	}
	Contains(t, w.fire(fromGemini, on("AfterTool"), read), "~forms~")
	w.fire(fromGemini, on("AfterTool"), delegate)
	w.sends(w.fire(fromGemini, on("AfterTool"), read), "forms")
}

func TestClaudeLoadsAgentsFilesOnlyWithNoClaudeFileAboveAndOnlyBelowItsStart(t *testing.T) {
	w := newWorld(t)
	w.repo = NewFolder(t).Sub("repo")
	w.repo.Git("init", "-q")
	w.write("", "AGENTS.md", "pkg/AGENTS.md", "pkg/deep/AGENTS.md", "lib/AGENTS.md")
	w.sends(w.fire(fromClaude, on("SessionStart"), w.in("pkg")))
	w.sends(w.fire(fromClaude, w.in("pkg"), w.after("Read", "pkg/deep/a.ts")))
	// Its shell has moved since, and a compaction changes nothing about where it began.
	w.sends(w.fire(fromClaude, on("SessionStart"), object{"source": "compact"}))
	w.sends(w.fire(fromClaude, w.after("Read", "lib/a.ts")), "lib/AGENTS.md")

	above := filepath.Dir(w.repo.Dir)
	t.Setenv("HOME", above)
	t.Setenv("USERPROFILE", above)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	w.repo.Write("../.claude/CLAUDE.md", "The user's own.")
	w.sends(w.fire(fromClaude, named("second"), on("SessionStart")))
	w.repo.Write("../CLAUDE.md", "For all my repositories.")
	w.sends(w.fire(fromClaude, named("third"), on("SessionStart")), "AGENTS.md")
}

func TestClaudeStartedInAFolderDoesNotFollowAnImportFromOutsideIt(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("CLAUDE.md", "Mind ~CLAUDE.md~.\n\n@docs/style.md\n")
	w.write("", "docs/style.md")
	w.sends(w.fire(fromClaude, on("SessionStart")))
	w.sends(w.fire(fromClaude, named("deep"), on("SessionStart"), w.in("web")), "docs/style.md")
}

func TestAFoldersFileIsWithheldOnlyFromAToolThatBringsIt(t *testing.T) {
	for _, call := range []struct {
		from, event func(world) object
		file        string
		isLoaded    bool
	}{
		{is(fromClaude), tool("Edit"), "CLAUDE.md", true},
		{is(fromClaude), is(afterCommand("echo; sed -n '1,5p' web/login.tsx")), "CLAUDE.md", true},
		{is(fromClaude), is(afterCommand("cat web/login.tsx | head")), "CLAUDE.md", false},
		{is(fromClaude), is(afterCommand("cd web && cat login.tsx")), "CLAUDE.md", false},
		{is(fromClaude), is(afterCommand("wc -l web/login.tsx")), "CLAUDE.md", false},
		{is(fromClaude), tool("Read"), "AGENTS.md", true},
		{is(fromClaude), tool("Edit"), "AGENTS.md", false},
		{is(fromClaude), is(afterCommand("cat web/login.tsx")), "AGENTS.md", false},
		{is(fromGemini), tool("replace"), "GEMINI.md", true},
		{is(fromGemini), is(afterCommand("cat web/login.tsx")), "GEMINI.md", false},
		{is(fromCopilotAsClaude), tool("Read"), "GEMINI.md", true},
		{is(fromCopilotAsClaude), tool("Edit"), "AGENTS.md", false},
		{is(fromOpenCode), tool("read"), "CLAUDE.md", true},
		{is(fromOpenCode), tool("edit"), "AGENTS.md", false},
		{is(fromCodex), is(afterCommand("cat web/login.tsx")), "AGENTS.md", false},
	} {
		w := newWorld(t)
		w.write("", "web/"+call.file)
		from, event := call.from(w), call.event(w)
		Equal(t, []any{from, event, marker.MatchString(w.fire(from, event))}, []any{from, event, !call.isLoaded})
		// Either way it has the text now.
		w.sends(w.fire(from, afterCommand("wc -l web/login.tsx")))
	}
}

func is(fields object) func(world) object { return func(world) object { return fields } }

func tool(name string) func(world) object {
	return func(w world) object { return w.after(name, "web/login.tsx") }
}

func TestCodexLoadsOneFileAFolderDownToItsStartWithinOneBudget(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("AGENTS.override.md", "# Background\n\n"+strings.Repeat("The shop sells rope and tar.\n", 1120))
	w.repo.Write("web/AGENTS.md", "# One\n\n~one~\n\n# Two\n\n"+strings.Repeat("Counts. ", 50)+"~two~\n\n# Three\n\n~three~\n")
	w.write("", "lib/AGENTS.md", "lib/a.ts")
	w.sends(w.fire(fromCodex, on("SessionStart"), w.in("web")), "two", "three")
	// A command's folder is not where the conversation began, whether or not that was seen.
	for _, session := range []string{"codex", "unseen"} {
		w.sends(w.fire(fromCodex, named(session), w.in("lib"), afterCommand("cat a.ts")), "lib/AGENTS.md")
	}
	w.repo.Write("web/.codex/config.toml", "project_doc_max_bytes = 65536\n")
	w.sends(w.fire(fromCodex, named("roomy"), on("SessionStart"), w.in("web")))
}

func TestGeminisSettingsNameMoreFiles(t *testing.T) {
	w := newWorld(t)
	w.write("", "AGENTS.md", "GEMINI.md")
	w.sends(w.fire(fromGemini, on("BeforeAgent")), "AGENTS.md")
	user := NewFolder(t)
	t.Setenv("GEMINI_CLI_HOME", user.Dir)
	user.Write(".gemini/settings.json", `{"context": {"fileName": "AGENTS.md"}} // mine`)
	w.sends(w.fire(fromGemini, named("user"), on("BeforeAgent")))
	w.repo.Write(".gemini/settings.json", `{"context": {"fileName": ["CONTEXT.md"]}}`)
	w.sends(w.fire(fromGemini, named("project"), on("BeforeAgent")), "AGENTS.md")
	w.repo.Write("CONTEXT.md", "@AGENTS.md\n")
	w.sends(w.fire(fromGemini, named("import"), on("BeforeAgent")))
}

func TestCopilotLoadsOtherAssistantsFilesAndHonoursExcludeAgent(t *testing.T) {
	w := newWorld(t)
	w.write("", "AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/all.md")
	w.write("description: Does ~plain~", ".github/instructions/plain.instructions.md")
	w.write(`applyTo: "web/**"`, ".github/instructions/web.instructions.md")
	w.write("applyTo: \"web/**\"\nexcludeAgent: [coding-agent]", ".github/instructions/review.instructions.md")
	w.skill(".claude/skills/group/ship", "")
	w.sends(w.fire(fromCopilot, object{"source": "new"}))
	// Both sets of hooks fire in one session.
	w.sends(w.fire(fromCopilotAsClaude, afterCommand("cat web/login.tsx")), ".github/instructions/web.instructions.md")
	w.sends(w.fire(fromCopilot, object{"toolName": "edit", "toolArgs": object{"path": "web/login.tsx"}}))
}

func TestASkillIsOfferedUnlessItsClientListsItOrItIsManual(t *testing.T) {
	w := newWorld(t)
	w.skill(".claude/skills/ship", "")
	w.skill(".claude/skills/group/deep", "")
	w.skill(".agents/skills/linked", "")
	w.skill(".agents/skills/wipe", "disable-model-invocation: true\n")
	OK(t, os.Symlink("../../.agents/skills/linked", w.repo.Path(".claude/skills/linked")))
	w.sends(w.fire(fromClaude, on("UserPromptSubmit"), object{"prompt": "wipe"}), ".claude/skills/group/deep")
	w.sends(w.fire(fromCodex, named("codex"), on("SessionStart")), ".claude/skills/ship", ".claude/skills/group/deep")
}

func TestAnotherAssistantsAlwaysOnFilesGoOnlyToOneWithNoneOfItsOwn(t *testing.T) {
	w := newWorld(t)
	w.write("", ".cursorrules", "GEMINI.md", "web/GEMINI.md")
	w.write("alwaysApply: true", ".cursor/rules/all.mdc")
	w.write("globs: web/**", ".cursor/rules/web.mdc")
	others := []string{".cursorrules", "GEMINI.md", ".cursor/rules/all.mdc"}
	w.sends(w.fire(fromClaude, named("bare"), on("SessionStart")), others...)

	w.write("", "CLAUDE.md", "AGENTS.md")
	w.sends(w.fire(fromClaude, on("SessionStart")), "AGENTS.md")
	scoped := w.fire(fromClaude, w.after("Read", "web/login.tsx"))
	w.sends(scoped, "web/GEMINI.md", ".cursor/rules/web.mdc")
	Contains(t, scoped, "of .cursor/rules/web.mdc")
}

func TestWhatCursorMayHaveDroppedAtItsStartGoesAgain(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Rule, "/", "Units", "Mind ~units~.")
	w.sends(w.fire(fromCursor, on("sessionStart")), "units")
	w.sends(w.fire(fromCursor, w.after("Read", "web/login.tsx")), "units")
	w.sends(w.fire(fromCursor, w.after("Read", "web/login.tsx")))
}

func TestACompactionLeavesWhatOtherAgentsWereTold(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Rule, "/", "Units", "Mind ~units~.")
	subagent := object{"agent_id": "helper"}
	w.sends(w.fire(fromClaude, on("SessionStart")), "units")
	w.sends(w.fire(fromClaude, on("SubagentStart"), subagent), "units")
	w.fire(fromClaude, on("PreCompact"), subagent)
	w.sends(w.fire(fromClaude, on("UserPromptSubmit")))
	w.sends(w.fire(fromClaude, w.after("Read", "web/login.tsx"), subagent), "units")
}

func TestAnEditHasItsRulesBeforehandUnlessItsFileWasRead(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Rule, "/web", "Forms", "Mind ~forms~.")
	w.sends(w.fire(fromClaude, w.after("Read", "web/login.tsx")), "forms")
	w.add(knowledge.Rule, "/web", "Labels", "Mind ~labels~.")
	w.sends(w.fire(fromClaude, w.after("Edit", "web/login.tsx"), on("PreToolUse")))
	w.sends(w.fire(fromClaude, w.after("Edit", "web/login.tsx")), "labels")
	w.fire(fromClaude, on("PreCompact"))
	w.sends(w.fire(fromClaude, w.after("Edit", "web/login.tsx"), on("PreToolUse")), "forms", "labels")
}
