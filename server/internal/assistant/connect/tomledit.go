package connect

import (
	"errors"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"freshet/server/internal/lazy"
	"freshet/server/internal/wire"
)

func isTOML(file string) bool { return strings.HasSuffix(file, ".toml") }

var (
	tomlHeader = lazy.Regexp(`^\s*\[`)
	ownTable   = lazy.Regexp(`^\s*\[\s*mcp_servers\s*\.\s*"?freshet"?\s*(\]|\.)`)
	ownKey     = lazy.Regexp(`^\s*(command|args|env\.FRESHET_HOME)\s*=`)
)

// editTOMLServer sets the server's table, or with nil removes it. No TOML library keeps comments,
// so it edits lines, and then proves by parsing both texts that nothing else has changed.
func editTOMLServer(text string, server *Server) (string, error) {
	before, had, err := parseTOMLApart(text)
	if err != nil {
		return "", err
	}
	if (server == nil && had == nil) || (server != nil && server.isIn(had)) {
		return text, nil
	}
	edited := withoutTOMLServer(text)
	if server != nil {
		edited = withTOMLServer(text, *server, had != nil)
	}
	after, has, err := parseTOMLApart(edited)
	if err != nil || !reflect.DeepEqual(before, after) || (server == nil && has != nil) || (server != nil && !server.isIn(has)) {
		return "", errors.New("its mcp_servers are written in a form that cannot be edited safely; " +
			"use a [mcp_servers.NAME] table for each, with each key on one line")
	}
	return edited, nil
}

// parseTOMLApart returns Freshet's own table apart from all the other settings.
func parseTOMLApart(text string) (others, own map[string]any, err error) {
	others = map[string]any{}
	err = toml.Unmarshal([]byte(text), &others)
	if servers, ok := others["mcp_servers"].(map[string]any); ok {
		own, _ = servers[serverName].(map[string]any)
		delete(servers, serverName)
		if len(servers) == 0 {
			delete(others, "mcp_servers")
		}
	}
	return others, own, err
}

func (s Server) isIn(table map[string]any) bool {
	env, _ := table["env"].(map[string]any)
	return table["command"] == s.Command && string(wire.Marshal(table["args"])) == string(wire.Marshal(s.Args)) &&
		(s.Env == nil || env["FRESHET_HOME"] == s.Env["FRESHET_HOME"])
}

func withTOMLServer(text string, server Server, hasTable bool) string {
	// A JSON string or list of strings is valid TOML.
	keys := "command = " + string(wire.Marshal(server.Command)) + "\nargs = " + string(wire.Marshal(server.Args)) + "\n"
	for name, value := range server.Env {
		keys += "env." + name + " = " + string(wire.Marshal(value)) + "\n"
	}
	if !hasTable {
		if text != "" {
			text += "\n"
		}
		return text + "[mcp_servers.freshet]\n" + keys
	}
	var edited strings.Builder
	inTable := false
	for line := range strings.Lines(text) {
		if tomlHeader().MatchString(line) {
			match := ownTable().FindStringSubmatch(line)
			inTable = match != nil && match[1] == "]"
			if inTable {
				line = strings.TrimSuffix(line, "\n") + "\n" + keys
			}
		} else if inTable && ownKey().MatchString(line) {
			continue
		}
		edited.WriteString(line)
	}
	return edited.String()
}

func withoutTOMLServer(text string) string {
	var kept []string
	inTable := false
	for line := range strings.Lines(text) {
		if tomlHeader().MatchString(line) {
			// The blank line before the table came with it.
			inTable = ownTable().MatchString(line)
			if inTable && len(kept) > 0 && kept[len(kept)-1] == "\n" {
				kept = kept[:len(kept)-1]
			}
		}
		// A comment may be about the next table, so none is removed.
		if trimmed := strings.TrimSpace(line); !inTable || trimmed == "" || strings.HasPrefix(trimmed, "#") {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}
