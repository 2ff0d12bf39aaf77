package assistant

import (
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/text/markdown"
)

func init() {
	register(Assistant{
		ID: "copilot", Name: "Copilot", Order: 5,
		Settings: Settings{
			Folder: ".copilot", FolderVariable: "COPILOT_HOME", Program: "copilot", PromptArgs: []string{"--interactive"},
			UserServers: "mcp-config.json", ProjectServers: ".mcp.json",
			UserHooks: "hooks/freshet.json", ProjectHooks: ".github/hooks/freshet.json",
			ServerFields: []Field{{"type", "stdio"}, {"tools", []string{"*"}}},
			HookList: HookList{
				// Copilot denies a call if preToolUse fails, so these commands must succeed for a teammate without Freshet.
				Events: []string{
					"sessionStart", "subagentStart", "userPromptSubmitted", "preToolUse", "postToolUse", "preCompact", "agentStop",
				},
				Matchers:  map[string]string{"preToolUse": "edit|create|apply_patch|str_replace_editor"},
				Versioned: true, ShKey: "bash", PowerShellKey: "powershell", Timeout: Field{"timeoutSec", 5},
			},
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				return p.Text("hookeventname") == "" || p.Has("toolargs") || p.Has("toolresult") || isCopilotAsClaude(p)
			},
			Precedence: 4,
			EventName:  copilotEvent,
			Tools:      Tools{Read: {"view"}, Edit: {"edit", "create", "apply_patch", "str_replace_editor"}, Shell: {"bash", "powershell"}},
			ContextKey: "additionalContext",
			Refusal:    copilotRefusal, CanAsk: true,
			Continuation:  blockStop,
			EchoesOpening: true,
		},
		Native: NativeFiles{
			PerFolder:  []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"},
			ImportHops: 6, WithoutImports: []string{"GEMINI.md"},
			Formats: []instructions.Format{
				instructions.CopilotRule, instructions.CopilotAgent,
				instructions.ClaudeRule, instructions.ClaudeCommand, instructions.ClaudeAgent,
			},
			Excludes:   excludesCopilot,
			Skills:     Skills{Folders: []string{".agents", ".claude", ".github"}, AnyDepth: true},
			LoadsOn:    []Action{Read},
			StartsBare: func(agentType string) bool { return agentType != "general-purpose" },
		},
	})
}

// isCopilotAsClaude tells Copilot, when it runs the hooks in Claude's settings, from VS Code, which adds a timestamp too.
func isCopilotAsClaude(p Payload) bool {
	tool := p.Text("toolname")
	hasClaudesNames := p.Has("hook_event_name") && (tool == "" || tool != strings.ToLower(tool))
	hasVSCodesFields := p.Has("transcriptpath") || p.Has("tooluseid") || p.Has("toolresponse")
	return p.Has("timestamp") && hasClaudesNames && !hasVSCodesFields && !isGeminisEvent(p)
}

func copilotEvent(p Payload) string {
	switch {
	case p.Has("toolresult"):
		return "postToolUse"
	case p.Has("stopreason") && !p.Has("agentname"):
		return "agentStop"
	case p.Has("error") || p.Has("stopreason"):
		return ""
	case p.Has("toolname"):
		return "preToolUse"
	case p.Has("source"):
		return "sessionStart"
	case p.Has("agentname"):
		return "subagentStart"
	case p.Has("prompt"):
		return "userPromptSubmitted"
	case p.Has("trigger"):
		return "preCompact"
	}
	return ""
}

// copilotRefusal has Claude's form too, so that a guard holds in VS Code even if it was taken for Copilot.
func copilotRefusal(decision, reason string) map[string]any {
	refusal := nestedRefusal(decision, reason)
	refusal["permissionDecision"] = decision
	refusal["permissionDecisionReason"] = reason
	return refusal
}

func excludesCopilot(text string) bool {
	if !strings.Contains(text, "excludeAgent") {
		return false
	}
	keys, _ := markdown.ParseKeys(text)
	agents := strings.Join(keys.Get("excludeAgent").List(), ",")
	return strings.Contains(agents, "coding-agent") || strings.Contains(agents, "cloud-agent")
}
