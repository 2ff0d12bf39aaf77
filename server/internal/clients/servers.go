package clients

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"freshet/server/internal/lazy"
	"freshet/server/internal/wire"
)

const serverName = "freshet"

// Server is an MCP server in a client's settings.
type Server struct {
	Name    string            `json:"-" toml:"-"`
	File    string            `json:"-" toml:"-"`
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env" toml:"env"`
}

func (s Server) isFreshet() bool {
	return s.Name == serverName || (strings.TrimSuffix(filepath.Base(s.Command), ".exe") == "freshet" && slices.Contains(s.Args, "mcp"))
}

func (c Client) server(launch Launch) Server {
	server := Server{Name: serverName, Command: launch.Program, Args: append([]string{"mcp"}, c.serverArgs...)}
	if launch.DataDir != "" {
		server.Env = map[string]string{"FRESHET_HOME": launch.DataDir}
	}
	return server
}

// addJSONServer sets only its own keys, so that what the person added to the entry stays.
func (c Client) addJSONServer(file *jsonFile, server Server) error {
	servers, err := file.top().container("mcpServers", "{}")
	if err != nil {
		return err
	}
	entry, err := servers.container(serverName, "{}")
	if err != nil {
		return err
	}
	for _, extra := range c.serverFields {
		if _, chosen := entry.get(extra.name); !chosen {
			entry.set(extra.name, extra.value)
		}
	}
	entry.set("command", server.Command)
	entry.set("args", server.Args)
	for name, value := range server.Env {
		env, err := entry.container("env", "{}")
		if err != nil {
			return err
		}
		env.set(name, value)
	}
	return nil
}

func removeJSONServer(file *jsonFile) {
	servers, _ := file.top().get("mcpServers")
	file.top().pruneIn("mcpServers", func(i int, _ node) bool { return servers.names()[i] == serverName })
}

// serversIn lists Freshet's entries in a settings file, under any name.
func serversIn(file, text string) ([]Server, error) {
	var settings struct {
		Servers map[string]Server `json:"mcpServers" toml:"mcp_servers"`
	}
	if isTOML(file) {
		if err := toml.Unmarshal([]byte(text), &settings); err != nil {
			return nil, err
		}
	} else {
		parsed, err := parseJSON(text)
		if err != nil {
			return nil, err
		}
		parsed.top().decode(&settings)
		if own, ok := parsed.top().get("servers"); ok { // VS Code's own file
			own.decode(&settings.Servers)
		}
	}
	var found []Server
	for _, name := range slices.Sorted(maps.Keys(settings.Servers)) {
		server := settings.Servers[name]
		if server.Name, server.File = name, file; server.isFreshet() {
			found = append(found, server)
		}
	}
	return found, nil
}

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
		return "", errors.New("its mcp_servers are written in a form that cannot be edited safely; use a [mcp_servers.NAME] table for each, with each key on one line")
	}
	return edited, nil
}

// parseTOMLApart returns Freshet's own table apart from all the other settings.
func parseTOMLApart(text string) (others, own map[string]any, err error) {
	others = map[string]any{}
	err = toml.Unmarshal([]byte(text), &others)
	if servers, ok := others["mcp_servers"].(map[string]any); ok {
		own, _ = servers[serverName].(map[string]any)
		if delete(servers, serverName); len(servers) == 0 {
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
			if inTable = match != nil && match[1] == "]"; inTable {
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
			if inTable = ownTable().MatchString(line); inTable && len(kept) > 0 && kept[len(kept)-1] == "\n" {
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
