package connect

import (
	"context"
	"os"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

var launch = Launch{Program: "/opt/it's here/freshet", DataDir: "/data"}

func newHome(t *testing.T) Folder {
	home := NewFolder(t)
	for _, client := range All() {
		for _, variable := range []string{client.FolderVariable, client.ParentVariable} {
			if variable != "" {
				t.Setenv(variable, "")
			}
		}
	}
	return home
}

// apply connects a client, or with no launch disconnects it, and reports whether anything changed.
func apply(id string, at Place, with *Launch) (changed bool, err error) {
	var plan Plan
	if with == nil {
		err = plan.Disconnect(Must(Named(id)), at)
	} else {
		err = plan.Connect(Must(Named(id)), at, *with)
	}
	if err != nil {
		return false, err
	}
	for _, step := range plan.Steps {
		changed = changed || step.Changed
	}
	return changed, plan.Apply(context.Background(), at)
}

func TestEveryClientConnectsOnceAndLeavesNothingBehind(t *testing.T) {
	for _, client := range All() {
		for at, with := range map[Place]Launch{{Home: newHome(t).Dir}: launch, {Project: NewFolder(t).Dir}: Portable} {
			Equal(t, []bool{Must(apply(client.ID, at, &with)), Must(apply(client.ID, at, &with))}, []bool{true, false})
			found := Must(client.Registered(at))
			Equal(t, []any{len(found.Servers), found.Servers[0].Command, found.HooksFile != ""}, []any{1, with.Program, client.HasHooks()})

			with.Program = "/moved/freshet"
			Must(apply(client.ID, at, &with))
			Equal(t, Must(client.Registered(at)).Servers[0].Command, "/moved/freshet")
			if client.HasHooks() {
				hooks := string(Must(os.ReadFile(found.HooksFile)))
				Contains(t, hooks, "moved/freshet")
				Equal(t, []any{client.ID, strings.Contains(hooks, "here/freshet"), len(found.Missing)}, []any{client.ID, false, 0})
			}
			Equal(t, []bool{Must(apply(client.ID, at, nil)), Must(apply(client.ID, at, nil))}, []bool{true, false})
			Equal(t, []any{client.ID, len(Must(os.ReadDir(at.Home + at.Project)))}, []any{client.ID, 0})
		}
	}
}

func TestRemovingKeepsTheFoldersThatThePersonChose(t *testing.T) {
	home, dotfiles := newHome(t), NewFolder(t)
	at := Place{Home: home.Dir}
	OK(t, os.Mkdir(home.Path("codex"), 0o700))
	t.Setenv("CODEX_HOME", home.Path("codex"))
	if err := os.Symlink(dotfiles.Dir, home.Path(".cursor")); err != nil {
		t.Skip("links cannot be made here")
	}
	for _, id := range []string{"codex", "cursor"} {
		Must(apply(id, at, &launch))
		Must(apply(id, at, nil))
	}
	Equal(t, len(Must(os.ReadDir(home.Dir))), 2)
}

func TestOtherSettingsAndCommentsAreKeptByteForByte(t *testing.T) {
	for _, settings := range []struct{ client, file, text string }{
		{
			"gemini", ".gemini/settings.json",
			"// mine\n{\n\t\"theme\": \"dark\", // why\n\t\"mcpServers\": {\n\t\t\"other\": {\"command\": \"x\"} // theirs\n\t},\n" +
				"\t/* end */\n}\n",
		},
		{"gemini", ".gemini/settings.json", "\xEF\xBB\xBF{\r\n    \"n\": 12345678901234567890\r\n}"},
		{"gemini", ".gemini/settings.json", `{"hooks":{"AfterTool":[{"matcher":"x","hooks":[{"type":"command","command":"lint"}]}]}}`},
		{
			"cursor", ".cursor/hooks.json",
			"{\n  \"version\": 1,\n  \"hooks\": {\n    \"postToolUse\": [\n      {\"command\": \"audit\"},\n    ]\n  }\n}\n",
		},
		{"codex", ".codex/config.toml", "# mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"y\"\n"},
		{"codex", ".codex/config.toml", "model = \"x\"\r\n"},
		{"codex", ".codex/config.toml", "notes = \"\"\"\n\n[mcp_servers.freshet]\ncommand = \"x\"\n\"\"\"\nrows = [\n[1],\n]\n"},
		{"codex", ".codex/config.toml", "notes = '''\n[mcp_servers.freshet]\n'''\n"},
	} {
		home := newHome(t)
		at := Place{Home: home.Dir}
		home.Write(settings.file, settings.text)
		Must(apply(settings.client, at, &launch))
		Contains(t, home.Read(settings.file), "freshet")
		Equal(t, len(Must(Must(Named(settings.client)).Registered(at)).Servers), 1)
		Must(apply(settings.client, at, nil))
		Equal(t, home.Read(settings.file), settings.text)
	}
}

func TestWhatThePersonAddedToFreshetsOwnEntryStays(t *testing.T) {
	home := newHome(t)
	home.Write(".codex/config.toml",
		"[mcp_servers.freshet]\ncommand = \"freshet\"\nargs = []\nstartup_timeout_sec = 30\n\n[other]\nargs = 1\n")
	home.Write(".gemini/settings.json", `{"mcpServers": {"freshet": {"command": "/old/freshet", "trust": true, "env": {"A": "b"}}}}`)
	Must(apply("codex", Place{Home: home.Dir}, &launch))
	Must(apply("gemini", Place{Home: home.Dir}, &launch))
	Contains(t, home.Read(".codex/config.toml"), launch.Program, "startup_timeout_sec = 30", "[other]\nargs = 1",
		`env.FRESHET_HOME = "/data"`)
	Contains(t, home.Read(".gemini/settings.json"), launch.Program, `"trust": true`, `"A": "b"`, `"FRESHET_HOME": "/data"`)
}

func TestCodexsEntryIsUpdatedInWhateverFormItHas(t *testing.T) {
	for _, env := range []string{
		"\n[mcp_servers.freshet.env]\nA = 'b'\nFRESHET_HOME = '/old'\n",
		"\n[mcp_servers.freshet.env]\nA = 'b'",
		"env = { A = 'b', FRESHET_HOME = \"/old\" }\n",
		"env = { A = 'b' }",
		"env.A = 'b'\nenv.FRESHET_HOME = '/old'\n",
	} {
		home := newHome(t)
		at := Place{Home: home.Dir}
		home.Write(".codex/config.toml", "model = 'x'\n\n[mcp_servers.freshet]\ncommand = '/gone/freshet'\nargs = [\n  'mcp',\n]\n"+env)
		Must(apply("codex", at, &launch))
		server := Must(ServersIn(home.Path(".codex/config.toml")))[0]
		Equal(t, []any{server.Command, server.Env}, []any{launch.Program, map[string]string{"A": "b", "FRESHET_HOME": "/data"}})
		Must(apply("codex", at, nil))
		Equal(t, home.Read(".codex/config.toml"), "model = 'x'\n")
	}
}

func TestGeminisHomeCanBeMoved(t *testing.T) {
	home, moved := newHome(t), NewFolder(t)
	t.Setenv("GEMINI_CLI_HOME", moved.Dir)
	Must(apply("gemini", Place{Home: home.Dir}, &launch))
	Contains(t, moved.Read(".gemini/settings.json"), "mcpServers", "hooks")
	Equal(t, len(Must(os.ReadDir(home.Dir))), 0)
}

func TestSettingsThatCannotBeEditedSafelyAreRefused(t *testing.T) {
	for _, settings := range []struct{ client, file, text string }{
		{"claude", ".claude/settings.json", `{"hooks": `},
		{"claude", ".claude/settings.json", `{"hooks": []}`},
		{"claude", ".claude/settings.json", `[]`},
		{"codex", ".codex/config.toml", "model = "},
		{"codex", ".codex/config.toml", `mcp_servers = { other = { command = "x" } }`},
	} {
		home := newHome(t)
		home.Write(settings.file, settings.text)
		_, err := apply(settings.client, Place{Home: home.Dir}, &launch)
		Refused(t, err, knowledge.InvalidArgs, home.Path(settings.file), "Nothing was changed")
		Equal(t, []any{home.Read(settings.file), len(Must(os.ReadDir(home.Dir)))}, []any{settings.text, 1})
	}
}

func TestTheCopyFollowsUpdatesAndNeverGoesBack(t *testing.T) {
	data := NewFolder(t)
	release := func(version string) Program { return Program{DataDir: data.Dir, Version: version} }
	OK(t, release("1.0.0").UpdateCopy())
	Equal(t, len(Must(os.ReadDir(data.Dir))), 0)
	OK(t, release("1.9.0").Install())
	OK(t, release("1.10.0").UpdateCopy())
	OK(t, release("1.2.0").Install())
	Equal(t, data.Read("bin/version"), "1.10.0")
	Equal(t, Must(os.Stat(release("").StablePath())).Size(), Must(os.Stat(Must(os.Executable()))).Size())
}
