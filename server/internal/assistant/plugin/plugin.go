// Package plugin makes the files with which assistants install Freshet themselves, from the table of assistants.
package plugin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/knowledge/wire"
)

// Files returns the text of every plugin, each in a folder that is named for its assistant, and of the marketplaces that list them.
// A plugin's folder still needs the program, in bin.
func Files(about assistant.About, isForWindows bool) (map[string]string, error) {
	commands, err := commands()
	if err != nil {
		return nil, err
	}
	program := "bin/freshet"
	if isForWindows {
		program += ".exe"
	}
	files, values := map[string]string{}, map[string]any{}
	for _, a := range assistant.All() {
		if a.Plugin.Manifest == nil {
			continue
		}
		values[a.ID+"/"+a.Plugin.ManifestFile] = a.Plugin.Manifest(about, program)
		values[a.ID+"/hooks/hooks.json"] = connect.HooksFile(a.Settings.HookList, hookCommand(a, program, isForWindows))
		if a.Plugin.Marketplace != nil {
			values[a.Plugin.MarketplaceFile] = a.Plugin.Marketplace(about)
		}
		for _, command := range commands {
			for name, text := range a.Plugin.CommandFiles(command) {
				files[a.ID+"/"+name] = text
			}
		}
	}
	for name, value := range values {
		var text bytes.Buffer
		if err := json.Indent(&text, wire.Marshal(value), "", "  "); err != nil {
			return nil, err
		}
		files[name] = text.String() + "\n"
	}
	return files, nil
}

// commands has the server's own prompts, which Codex does not show, and which the others show under long names.
func commands() ([]assistant.Command, error) {
	repair, err := delivery.RepairPrompt("")
	return []assistant.Command{
		{Name: "audit", Description: "Verify this repository's instructions against its code.", Prompt: delivery.AuditPrompt(nil)},
		{Name: "repair", Description: "Repair what is stale in this repository's instructions.", Prompt: repair},
	}, err
}

// hookCommand must stay the same from one release to the next, or Codex has the person trust it again.
func hookCommand(a assistant.Assistant, program string, isForWindows bool) []assistant.Field {
	program = a.Plugin.Root + "/" + program
	if a.Plugin.HooksTakeArgs {
		return []assistant.Field{{Name: "command", Value: program}, {Name: "args", Value: a.PluginHookArgs()}}
	}
	command := fmt.Sprintf(`"%s" %s`, program, strings.Join(a.PluginHookArgs(), " "))
	if isForWindows {
		command = "& " + command // PowerShell would only print a quoted word
	}
	return []assistant.Field{{Name: "command", Value: command}}
}
