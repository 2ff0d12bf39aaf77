package connect

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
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
	server := Server{Name: serverName, Command: launch.Program, Args: append([]string{"mcp"}, c.ServerArgs...)}
	if launch.DataDir != "" {
		server.Env = map[string]string{"FRESHET_HOME": launch.DataDir}
	}
	return server
}

func (c Client) serversKey() string {
	if c.ListsCommand {
		return "mcp"
	}
	return "mcpServers"
}

// addJSONServer sets only its own keys, so that what the person added to the entry stays.
func (c Client) addJSONServer(file *jsonFile, server Server) error {
	servers, err := file.top().container(c.serversKey(), "{}")
	if err != nil {
		return err
	}
	entry, err := servers.container(serverName, "{}")
	if err != nil {
		return err
	}
	for _, extra := range c.ServerFields {
		if _, chosen := entry.get(extra.Name); !chosen {
			entry.set(extra.Name, extra.Value)
		}
	}
	envKey := "env"
	if c.ListsCommand {
		envKey = "environment"
		entry.set("command", append([]string{server.Command}, server.Args...))
	} else {
		entry.set("command", server.Command)
		entry.set("args", server.Args)
	}
	for name, value := range server.Env {
		env, err := entry.container(envKey, "{}")
		if err != nil {
			return err
		}
		env.set(name, value)
	}
	return nil
}

func (c Client) removeJSONServer(file *jsonFile) {
	servers, _ := file.top().get(c.serversKey())
	file.top().pruneIn(c.serversKey(), func(i int, _ node) bool { return servers.names()[i] == serverName })
}

// listedServers reads the servers of a client that has each one's program and arguments in one list.
func listedServers(file *jsonFile) map[string]Server {
	var settings struct {
		MCP map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	file.top().decode(&settings)
	servers := map[string]Server{}
	for name, listed := range settings.MCP {
		server := Server{Env: listed.Environment}
		if len(listed.Command) > 0 {
			server.Command, server.Args = listed.Command[0], listed.Command[1:]
		}
		servers[name] = server
	}
	return servers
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
		settings.Servers = listedServers(parsed)
		parsed.top().decode(&settings)
		if own, ok := parsed.top().get("servers"); ok { // VS Code's own file
			own.decode(&settings.Servers)
		}
	}
	var found []Server
	for _, name := range slices.Sorted(maps.Keys(settings.Servers)) {
		server := settings.Servers[name]
		server.Name, server.File = name, file
		if server.isFreshet() {
			found = append(found, server)
		}
	}
	return found, nil
}
