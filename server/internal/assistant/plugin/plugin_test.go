package plugin

import (
	"testing"

	"github.com/pelletier/go-toml/v2"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/assistant"
	. "freshet/server/internal/testkit"
)

// The package tests run this platform's plugins, and `npm run clients` installs them.
func TestOnWindowsEachPluginNamesTheExeAndPowerShellCallsIt(t *testing.T) {
	files := Must(Files(assistant.About{Version: "1.0.0"}, true))
	Contains(t, files["claude/.claude-plugin/plugin.json"], `"${CLAUDE_PLUGIN_ROOT}/bin/freshet.exe"`)
	Contains(t, files["claude/hooks/hooks.json"], `"command": "${CLAUDE_PLUGIN_ROOT}/bin/freshet.exe"`)
	Contains(t, files["codex/.codex-plugin/plugin.json"], `"./bin/freshet.exe"`)
	Contains(t, files["codex/hooks/hooks.json"], `"& \"${PLUGIN_ROOT}/bin/freshet.exe\" hook --plugin codex"`)
	Contains(t, files["gemini/gemini-extension.json"], `"${extensionPath}/bin/freshet.exe"`)
	Contains(t, files["gemini/hooks/hooks.json"], `"& \"${extensionPath}/bin/freshet.exe\" hook --plugin gemini"`)
}

func TestGeminisCommandHasTheWholePrompt(t *testing.T) {
	var command struct{ Prompt string }
	OK(t, toml.Unmarshal([]byte(Must(Files(assistant.About{}, false))["gemini/commands/freshet/audit.toml"]), &command))
	Equal(t, command.Prompt, delivery.AuditPrompt(nil))
}
