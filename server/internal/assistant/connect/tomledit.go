package connect

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/text/lazy"
)

func isTOML(file string) bool { return strings.HasSuffix(file, ".toml") }

var (
	tomlHeader = lazy.Regexp(`^\s*\[`)
	// ownTable captures the name of a sub-table, if there is one.
	ownTable  = lazy.Regexp(`^\s*\[\s*["']?mcp_servers["']?\s*\.\s*(?:freshet|"freshet"|'freshet')\s*(?:\.\s*["']?(.*?)["']?\s*)?\]`)
	launchKey = lazy.Regexp(`^\s*["']?(command|args)["']?\s*=`)
	homeKey   = lazy.Regexp(`^\s*(env\s*\.\s*)?["']?FRESHET_HOME["']?\s*=`)
	inlineEnv = lazy.Regexp(`^\s*env\s*=\s*\{`)
	// homeValue captures what leads up to the variable's value in an inline table.
	homeValue = lazy.Regexp(`([{,]\s*["']?FRESHET_HOME["']?\s*=\s*)(?:"(?:[^"\\]|\\.)*"|'[^']*')`)
)

// statement is a table's header, a key with all the lines of its value, a comment or a blank line.
type statement struct {
	text     string
	isHeader bool
	// isOwn is set in Freshet's table and its sub-tables, such as "env".
	isOwn    bool
	subTable string
}

// statementsOf cuts up valid TOML. A statement ends with the first line at which it parses, so none starts inside a string or a list.
func statementsOf(text string) (all []statement) {
	var current statement
	for line := range strings.Lines(text) {
		current.text += line
		if toml.Unmarshal([]byte(current.text), &map[string]any{}) != nil {
			continue
		}
		current.isHeader = tomlHeader().MatchString(current.text)
		if match := ownTable().FindStringSubmatch(current.text); match != nil {
			current.isOwn, current.subTable = true, match[1]
		} else if current.isHeader {
			current.isOwn, current.subTable = false, ""
		}
		all = append(all, current)
		current.text = ""
	}
	return all
}

// editTOMLServer sets the server's table, or with nil removes it. No TOML library keeps comments,
// so it edits statements, and then proves by parsing both texts that nothing else has changed.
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
			"use a [mcp_servers.NAME] table for each")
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

// tomlKey relies on a JSON string or list of strings being valid TOML.
func tomlKey(name string, value any) string { return name + " = " + string(wire.Marshal(value)) + "\n" }

func withTOMLServer(text string, server Server, hasTable bool) string {
	if !hasTable {
		if text != "" {
			text += "\n"
		}
		text += "[mcp_servers.freshet]\n"
	}
	if home, ok := server.Env["FRESHET_HOME"]; ok {
		text = withTOMLHome(text, home)
	}
	return withTOMLKeys(text, "", launchKey(), tomlKey("command", server.Command)+tomlKey("args", server.Args))
}

// withTOMLHome sets FRESHET_HOME in the form that env already has: a sub-table, an inline table or dotted keys.
func withTOMLHome(text, home string) string {
	statements := statementsOf(text)
	if slices.ContainsFunc(statements, func(s statement) bool { return s.subTable == "env" }) {
		return withTOMLKeys(text, "env", homeKey(), tomlKey("FRESHET_HOME", home))
	}
	for _, s := range statements {
		if s.isOwn && s.subTable == "" && inlineEnv().MatchString(s.text) {
			return withTOMLKeys(text, "", inlineEnv(), withInlineHome(s.text, home))
		}
	}
	return withTOMLKeys(text, "", homeKey(), tomlKey("env.FRESHET_HOME", home))
}

func withInlineHome(env, home string) string {
	env = strings.TrimSuffix(env, "\n") + "\n"
	value := string(wire.Marshal(home))
	if at := homeValue().FindStringSubmatchIndex(env); at != nil {
		return env[:at[3]] + value + env[at[1]:]
	}
	start, rest, _ := strings.Cut(env, "{")
	if !strings.HasPrefix(strings.TrimSpace(rest), "}") {
		value += ","
	}
	return start + "{ FRESHET_HOME = " + value + rest
}

// withTOMLKeys puts keys at the top of Freshet's table, or of a sub-table, in place of the old ones.
func withTOMLKeys(text, subTable string, old *regexp.Regexp, keys string) string {
	var edited strings.Builder
	for _, s := range statementsOf(text) {
		isInTable := s.isOwn && s.subTable == subTable
		switch {
		case isInTable && s.isHeader:
			edited.WriteString(strings.TrimSuffix(s.text, "\n") + "\n" + keys)
		case !isInTable || !old.MatchString(s.text):
			edited.WriteString(s.text)
		}
	}
	return edited.String()
}

func withoutTOMLServer(text string) string {
	var kept []string
	for _, s := range statementsOf(text) {
		// The blank line before the table came with it.
		if s.isOwn && s.isHeader && len(kept) > 0 && kept[len(kept)-1] == "\n" {
			kept = kept[:len(kept)-1]
		}
		// A comment may be about the next table, so none is removed.
		if trimmed := strings.TrimSpace(s.text); !s.isOwn || trimmed == "" || strings.HasPrefix(trimmed, "#") {
			kept = append(kept, s.text)
		}
	}
	return strings.Join(kept, "")
}
