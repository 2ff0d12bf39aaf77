package connect

import (
	"fmt"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAPluginIsFoundOnlyWhereItIsInstalledAndOn(t *testing.T) {
	project := NewFolder(t).Dir
	const (
		claudeSettings, claudeList = ".claude/settings.json", ".claude/plugins/installed_plugins.json"
		claudeMarketplaces         = ".claude/plugins/known_marketplaces.json"
		codexConfig, codexCopy     = ".codex/config.toml", ".codex/plugins/cache/ours/freshet/1.0.0/README.md"
		on                         = `{"enabledPlugins": {"freshet@ours": true}}`
		forUser                    = `{"plugins": {"freshet@ours": [{"scope": "user", "installPath": "/there"}]}}`
		forProject                 = `{"plugins": {"freshet@ours": [{"scope": "local", "projectPath": %q, "installPath": "/there"}]}}`
	)
	type files = map[string]string
	for i, c := range []struct {
		client    string
		files     files
		uninstall string
	}{
		{"claude", files{claudeSettings: on, claudeList: forUser}, "claude plugin uninstall freshet@ours"},
		{"claude", files{claudeSettings: "\xEF\xBB\xBF// mine\r\n" + on, claudeList: forUser}, "claude plugin uninstall freshet@ours"},
		{
			"claude", files{claudeSettings: on, claudeList: fmt.Sprintf(forProject, project)},
			"claude plugin uninstall freshet@ours --scope local",
		},
		{"claude", files{claudeSettings: on, claudeList: fmt.Sprintf(forProject, "/another")}, ""},
		{"claude", files{claudeSettings: `{"enabledPlugins": {"freshet@ours": false}}`, claudeList: forUser}, ""},
		{"claude", files{claudeSettings: on, claudeList: "{"}, ""},
		{"claude", files{claudeSettings: on, claudeList: forUser, claudeMarketplaces: `{"ours": {"installLocation": "/gone"}}`}, ""},
		{"codex", files{codexConfig: "[plugins.'freshet@ours']\nenabled = true", codexCopy: ""}, "codex plugin remove freshet@ours"},
		{"codex", files{codexConfig: "[plugins.'freshet@ours']\nenabled = false", codexCopy: ""}, ""},
		{"codex", files{codexConfig: "[plugins.'freshet@ours']\nenabled = true"}, ""},
		{"cursor", nil, ""},
	} {
		home := newHome(t)
		home.Write(claudeMarketplaces, fmt.Sprintf(`{"ours": {"installLocation": %q}}`, home.Dir))
		for name, text := range c.files {
			home.Write(name, text)
		}
		plugin, isFound := Must(Named(c.client)).FindPlugin(home.Dir, project)
		Equal(t, []any{i, plugin.Uninstall, isFound}, []any{i, c.uninstall, c.uninstall != ""})
	}
}
