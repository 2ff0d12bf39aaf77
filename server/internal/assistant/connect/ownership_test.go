package connect

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

func settingsWithHook(command string) string {
	return `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":` + string(wire.Marshal(command)) + `}]}]}}`
}

func TestAPersonsOwnHookIsKeptEvenIfItCallsFreshet(t *testing.T) {
	for command, callsFreshet := range map[string]bool{
		"./scripts/setup.sh && freshet hook":                true,
		"./scripts/setup.sh && freshet hook || exit 0":      true,
		"'./setup.sh' && '/usr/bin/freshet' hook || exit 0": true,
		"freshet hook || exit 0\n./after.sh":                true,
		"DEBUG=1 '/usr/bin/freshet' hook || exit 0":         true,
		"freshet hook":                     true,
		`notify-send "freshet hook ran"`:   false,
		"echo freshet hook; mine":          false,
		"'/opt/my-freshet' hook || exit 0": false,
	} {
		home := newHome(t)
		at := Place{Home: home.Dir}
		home.Write(".claude/settings.json", settingsWithHook(command))
		Equal(t, []any{command, Must(Must(Named("claude")).Registered(at)).HooksFile != ""}, []any{command, callsFreshet})
		Equal(t, Must(apply("claude", at, nil)), false)
		Must(apply("claude", at, &launch))
		Contains(t, home.Read(".claude/settings.json"), string(wire.Marshal(command)))
		Must(apply("claude", at, nil))
		Equal(t, home.Read(".claude/settings.json"), settingsWithHook(command))
	}
}

func TestAHookIsKeptIfOneOfItsShellsCommandsIsThePersons(t *testing.T) {
	home := newHome(t)
	const text = `{"version":1,"hooks":{"sessionStart":[{"bash":"freshet hook || exit 0","powershell":"./mine.ps1"}]}}`
	home.Write(".copilot/hooks/freshet.json", text)
	Must(apply("copilot", Place{Home: home.Dir}, &launch))
	Must(apply("copilot", Place{Home: home.Dir}, nil))
	Equal(t, home.Read(".copilot/hooks/freshet.json"), text)
}

func TestEveryFormThatConnectHasWrittenIsItsOwn(t *testing.T) {
	for _, command := range []string{
		"freshet hook || exit 0",
		`"C:/Program Files/freshet.exe" hook || exit 0`,
		"'/usr/bin/freshet' hook || exit 0",
		`FRESHET_HOME='/it'\''s' '/it'\''s/bin/freshet' hook || exit 0`,
		`C:/'Program Files/it'"'"'s/freshet.exe' hook 2>${null-/dev/null}; exit 0; trap {continue}`,
		"try { & 'freshet' hook } catch {}; exit 0",
		`try { & 'C:\it''s\freshet.exe' hook } catch {}; exit 0`,
	} {
		home := newHome(t)
		home.Write(".claude/settings.json", settingsWithHook(command))
		Equal(t, []any{command, Must(apply("claude", Place{Home: home.Dir}, nil))}, []any{command, true})
	}
}

func TestAPersonsOwnServerUnderFreshetsNameIsKept(t *testing.T) {
	for _, settings := range []struct{ client, file, text string }{
		{"codex", ".codex/config.toml", "[mcp_servers.freshet]\nurl = \"https://team.example.test/mcp\"\n"},
		{"claude", ".claude.json", `{"mcpServers": {"freshet": {"type": "http", "url": "https://team.example.test/mcp"}}}`},
		{"windsurf", ".codeium/windsurf/mcp_config.json", `{"mcpServers": {"freshet": {"serverUrl": "https://team.example.test/mcp"}}}`},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {"freshet": {"type": "remote", "url": "https://team.example.test/mcp"}}}`},
		{"opencode", ".config/opencode/opencode.jsonc", `{"mcp": {"freshet": {"command": ["docker", "exec", "dev", "freshet", "mcp"]}}}`},
		{"cursor", ".cursor/mcp.json", `{"mcpServers": {"freshet": {"command": "docker", "args": ["exec", "dev", "freshet", "mcp"]}}}`},
	} {
		home := newHome(t)
		at := Place{Home: home.Dir}
		home.Write(settings.file, settings.text)
		var plan Plan
		OK(t, plan.Connect(Must(Named(settings.client)), at, launch))
		Equal(t, strings.HasPrefix(plan.Steps[0].Detail, "your own entry is kept"), true)
		for _, with := range []*Launch{&launch, nil} {
			Must(apply(settings.client, at, with))
			Equal(t, home.Read(settings.file), settings.text)
		}
	}
}

func TestOnlyTheMatcherThatAReleaseWroteForItsOwnHookIsWidened(t *testing.T) {
	const released, own = "Read|Edit|MultiEdit|Write|NotebookEdit", `{"type":"command","command":"freshet hook || exit 0","timeout":5}`
	current := Must(Named("claude")).HookList.Matchers["PostToolUse"]
	type group struct {
		Matcher string
		Hooks   []struct{ Command string }
	}
	for hooks, want := range map[string][]string{
		`"matcher":"` + released + `","hooks":[` + own + `]`:                    {current + " 1"},
		`"matcher":"` + released + `","hooks":[` + own + `,{"command":"lint"}]`: {released + " 1", current + " 1"},
		`"matcher":"Read","hooks":[` + own + `]`:                                {"Read 1"},
	} {
		home := newHome(t)
		home.Write(".claude/settings.json", `{"hooks":{"PostToolUse":[{`+hooks+`}]}}`)
		Must(apply("claude", Place{Home: home.Dir}, &launch))
		var settings struct{ Hooks map[string][]group }
		OK(t, json.Unmarshal([]byte(home.Read(".claude/settings.json")), &settings))
		var got []string
		for _, g := range settings.Hooks["PostToolUse"] {
			got = append(got, fmt.Sprint(g.Matcher, " ", len(g.Hooks)))
		}
		Equal(t, got, want)
	}
}

func TestAPluginThatThePersonEditedIsKept(t *testing.T) {
	const plugin = ".config/opencode/plugins/freshet.js"
	home := newHome(t)
	at := Place{Home: home.Dir}
	Must(apply("opencode", at, &launch))
	Contains(t, home.Read(".config/opencode/opencode.json"), `"type": "local"`, `["`+launch.Program+`","mcp"]`, `"environment"`)
	edited := home.Read(plugin) + "// mine\n"
	home.Write(plugin, edited)
	for _, with := range []*Launch{&Portable, nil} {
		Must(apply("opencode", at, with))
		Equal(t, home.Read(plugin), edited)
	}
}
