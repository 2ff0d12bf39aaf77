package hook

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type object = map[string]any

type world struct {
	t    *testing.T
	repo Folder
	home *home.Home
}

func newWorld(t *testing.T) world {
	w := world{t, NewRepo(t), home.New(t.TempDir(), time.Now)}
	// The hook reads the settings of Codex and Gemini CLI.
	for _, variable := range []string{"CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Cleanup(func() { OK(t, w.home.Close()) })
	w.repo.Write("web/login.tsx", "login\n")
	return w
}

func (w world) session() *app.Session { return w.sessionIn(w.repo.Dir) }

func (w world) sessionIn(dir string) *app.Session {
	s := Must(app.Open(w.t.Context(), w.home, dir, workspace.Options{}))
	s.CheckTimeout = time.Minute
	return s
}

func (w world) add(kind knowledge.Kind, path, title, content string) string {
	fields := knowledge.Fields{Kind: kind, NodePath: knowledge.Path(path), Title: title, Content: content}
	return Must(api.CreateEntry.Call(w.t.Context(), w.session(), api.CreateParams{Fields: fields})).ID
}

// payloadOf joins the fields of some objects.
func payloadOf(dir string, parts ...object) []byte {
	payload := object{"cwd": dir}
	for _, part := range parts {
		maps.Copy(payload, part)
	}
	return append([]byte("\xEF\xBB\xBF"), wire.Marshal(payload)...)
}

// fire sends the fields of some objects as one payload, and returns the answer.
func (w world) fire(parts ...object) string {
	var out strings.Builder
	if event, ok := Parse(payloadOf(w.repo.Dir, parts...)); ok {
		response := Response{Event: event, Session: w.sessionIn(event.Dir)}
		OK(w.t, response.Write(w.t.Context(), &out))
	}
	if out.Len() >= 8000 || strings.Contains(strings.ToLower(out.String()), `decision"`) {
		w.t.Fatalf("the answer has %d bytes, or a decision: %s", out.Len(), out.String())
	}
	return out.String()
}

func on(event string) object { return object{"hook_event_name": event} }

func using(tool string, input any) object { return object{"tool_name": tool, "tool_input": input} }

var (
	fromClaude = object{"session_id": "claude", "transcript_path": "/home/me/.claude/projects/x.jsonl"}
	fromCodex  = object{"session_id": "codex", "transcript_path": nil, "model": "m"}
	fromCursor = object{"conversation_id": "cursor", "cursor_version": "3"}
	fromGemini = object{"session_id": "gemini", "timestamp": "t", "transcript_path": "/home/me/.gemini/tmp/x.json"}
	fromVSCode = object{"sessionId": "vscode", "timestamp": "t", "transcript_path": "/home/me/.config/Code/x.jsonl"}
	// Copilot names no event in its own payloads, and does when it runs Claude's hooks.
	fromCopilot         = object{"sessionId": "copilot", "timestamp": 1}
	fromCopilotAsClaude = object{"session_id": "copilot", "timestamp": "t"}
	fromOpenCode        = object{"session_id": "opencode", "client": "opencode"}
)

func TestEachClientIsAnsweredInItsDialect(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Rule, "/web", "Forms", "Label every input.")
	file, nested := w.repo.Path("web/login.tsx"), `{"hookSpecificOutput":{"additionalContext":`
	for i, call := range []struct {
		starts string
		parts  []object
	}{
		{nested, []object{fromClaude, on("PostToolUse"), using("Read", object{"file_path": file})}},
		{nested, []object{fromClaude, on("PreToolUse"), using("Write", object{"file_path": w.repo.Path("web/new.tsx")})}},
		{nested, []object{fromClaude, on("UserPromptSubmit"), {"prompt": "Look at @web/login.tsx."}}},
		{
			nested, []object{
				fromCodex, on("PostToolUse"), using("apply_patch", object{"command": "*** Begin Patch\n*** Add File: web/new.tsx\n+x\n"}),
			},
		},
		{nested, []object{fromCodex, on("PostToolUse"), using("Bash", object{"command": "sed -n '1,9p' web/login.tsx | head"})}},
		{nested, []object{fromGemini, on("AfterTool"), using("read_file", object{"file_path": "web/login.tsx"})}},
		{
			nested, []object{
				fromGemini, on("BeforeAgent"), {"prompt": "Improve the forms"}, {"cwd": w.repo.Dir, "prompt": "Fix web/login.tsx"},
			},
		},
		{
			nested, []object{
				fromVSCode, {"hookEventName": "PostToolUse"},
				using("multi_replace_string_in_file", object{"replacements": []object{{"filePath": file}}}),
			},
		},
		{nested, []object{fromOpenCode, on("PostToolUse"), using("read", object{"filePath": file})}},
		{nested, []object{fromOpenCode, on("PostToolUse"), using("bash", object{"command": "cat login.tsx", "workdir": "web"})}},
		{nested, []object{fromClaude, on("PostToolUse"), using("PowerShell", object{"command": "Get-Content web/login.tsx"})}},
		{nested, []object{{"session_id": "v", "timestamp": "t"}, on("PostToolUse"), using("read_file", object{"filePath": file})}},
		{`{"additionalContext":`, []object{fromCopilot, {"prompt": "Fix web/login.tsx"}}},
		{`{"additionalContext":`, []object{fromCopilot, {"toolName": "create", "toolArgs": object{"path": file}}}},
		{`{"additionalContext":`, []object{fromCopilot, {"agentName": "explore", "cwd": w.repo.Path("web")}}},
		{`{"additionalContext":`, []object{fromCopilotAsClaude, on("UserPromptSubmit"), {"prompt": "Fix web/login.tsx"}}},
		{`{"additionalContext":`, []object{fromCopilotAsClaude, on("PreToolUse"), using("Edit", object{"path": file})}},
		{`{"additional_context":`, []object{fromCursor, on("postToolUse"), using("Read", object{"path": file})}},
		{
			`{"additionalContext":`, []object{
				{
					"sessionId": "copilot", "toolName": "view", "toolArgs": string(wire.Marshal(object{"path": file})),
					"toolResult": object{},
				},
			},
		},
	} {
		answer := w.fire(append(call.parts, object{"agent_id": fmt.Sprint(i)})...)
		if !strings.HasPrefix(answer, call.starts) || !strings.Contains(answer, "Label every input.") {
			t.Errorf("%v was answered with %s", call.parts, answer)
		}
	}
}

func TestSomeEventsGetNoAnswerAndUseNothingUp(t *testing.T) {
	w := newWorld(t)
	Equal(t, w.fire(fromClaude, on("SessionStart")), "")
	w.add(knowledge.Rule, "/", "Everywhere", "Text")
	read := using("Read", object{"file_path": w.repo.Path("web/login.tsx")})
	for _, parts := range [][]object{
		{fromCursor, on("preToolUse"), read}, {fromCursor, on("UserPromptSubmit")}, {fromGemini, on("BeforeTool"), read},
		{fromCursor, on("stop")}, {fromOpenCode, on("PreToolUse"), read}, {fromVSCode, on("UserPromptSubmit")},
		{fromCopilot, {"agentName": "explore", "stopReason": "end_turn"}},
		{fromCursor, on("postToolUse"), using("WebFetch", object{"path": "web"})}, {
			fromCursor, on("postToolUse"), using("mcp__x__read", object{"path": "web"}),
		},
		{fromCursor, on("postToolUse"), using("Read", object{"path": NewFolder(t).Path("elsewhere.ts")})},
	} {
		Equal(t, w.fire(parts...), "")
	}
	Contains(t, w.fire(fromCursor, on("postToolUse"), read), "Everywhere")
}

func TestAnEntryGoesOnceUntilItChangesOrIsForgotten(t *testing.T) {
	w := newWorld(t)
	id := w.add(knowledge.Memory, "/", "Ports", "It is 3000.")
	prompt := func(parts ...object) string {
		return w.fire(append([]object{fromClaude, on("UserPromptSubmit")}, parts...)...)
	}
	Contains(t, w.fire(fromClaude, on("SessionStart")), "It is 3000.", "Refresh tasks waiting: 0")
	Equal(t, prompt(), "")
	Contains(t, prompt(object{"agent_id": "helper"}), "It is 3000.")

	Must(w.session().Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: "It moved"}))
	warned := prompt()
	Equal(t, []bool{strings.Contains(warned, "It moved"), strings.Contains(warned, "3000"), prompt() == ""}, []bool{true, false, true})

	Must(api.UpdateEntry.Call(t.Context(), w.session(), api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: new("It is 4000.")}}))
	Contains(t, prompt(), "It is 4000.", "It moved")
	Contains(t, w.fire(fromClaude, on("SessionStart"), object{"source": "compact"}), "It is 4000.", "Refresh tasks waiting: 1")
	Equal(t, w.fire(fromClaude, on("PreCompact")), "")
	Contains(t, prompt(), "It is 4000.")
}

func TestGeminisAnnouncementAtEveryTurnIsNoCompaction(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Memory, "/", "Ports", "Text")
	deliveries := 0
	for range turnsRemembered + 1 {
		deliveries += strings.Count(w.fire(fromGemini, on("BeforeAgent")), "Ports")
		w.fire(fromGemini, on("PreCompress"), object{"trigger": "auto"})
	}
	Equal(t, deliveries, 2)
	w.fire(fromGemini, on("PreCompress"), object{"trigger": "manual"})
	Contains(t, w.fire(fromGemini, on("BeforeAgent")), "Ports")
}

func TestHooksInParallelSendAnEntryOnce(t *testing.T) {
	w := newWorld(t)
	w.add(knowledge.Memory, "/", "Ports", "Text")
	answers := make([]string, 8)
	var hooks sync.WaitGroup
	for i := range answers {
		hooks.Go(func() { answers[i] = w.fire(fromClaude, on("UserPromptSubmit")) })
	}
	hooks.Wait()
	Equal(t, strings.Count(strings.Join(answers, ""), "Ports"), 1)
}

func TestWhatAClientLoadsItselfIsNotSentButItsWarningsAre(t *testing.T) {
	w := newWorld(t)
	w.repo.Write("AGENTS.md", "## Login\nSee `web/login.tsx`.\n")
	w.repo.Commit("Add")
	w.add(knowledge.Memory, "/", "Stored", "New words.")
	w.repo.Git("mv", "web/login.tsx", "web/signin.tsx")

	conversation := 0
	getsTheText := func(from object) bool {
		conversation++
		first := "SessionStart"
		if from["session_id"] == "gemini" {
			first = "BeforeAgent"
		}
		answer := w.fire(from, on(first), object{"agent_id": fmt.Sprint(conversation)})
		Contains(t, answer, "moved to web/signin.tsx", "New words.")
		return strings.Contains(answer, "See `web/login.tsx`")
	}
	Equal(t, []bool{
		getsTheText(fromCodex), getsTheText(fromCursor), getsTheText(fromClaude), getsTheText(fromGemini),
	}, []bool{false, false, false, true})
	w.repo.Write("CLAUDE.md", "Claude Code now reads only this.")
	Equal(t, getsTheText(fromClaude), true)
	w.repo.Write("CLAUDE.md", "@AGENTS.md")
	Equal(t, getsTheText(fromClaude), false)
}

func TestRulesThatDidNotFitFollowLater(t *testing.T) {
	w := newWorld(t)
	for i := range 12 {
		w.add(knowledge.Rule, "/", fmt.Sprint("Rule ", i), "BODY"+strings.Repeat(`"界`, 300))
	}
	var all string
	for range 8 {
		all += w.fire(fromClaude, on("UserPromptSubmit"))
	}
	Equal(t, strings.Count(all, "BODY"), 12)
}

func TestAStaleSkillIsWarnedOfAtAPrompt(t *testing.T) {
	w := newWorld(t)
	w.repo.Write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships\n---\nOpen `web/login.tsx`.\n")
	w.repo.Commit("Add")
	w.repo.Git("mv", "web/login.tsx", "web/signin.tsx")
	Equal(t, strings.Contains(w.fire(fromClaude, w.after("Read", "web/signin.tsx")), "Warning"), false)
	Contains(t, w.fire(fromClaude, on("UserPromptSubmit")), "moved to web/signin.tsx")
}
