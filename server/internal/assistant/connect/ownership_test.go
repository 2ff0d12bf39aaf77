package connect

import (
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
	"freshet/server/internal/wire"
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
