package connect

import (
	"cmp"
	"regexp"
	"slices"

	"freshet/server/internal/text/lazy"
)

const (
	programName = `(?i:freshet(\.exe)?)`
	// What may stand between single quotes, in sh, in PowerShell, and in both.
	inShQuotes         = `([^']|'\\'')*`
	inPowerShellQuotes = `([^']|'')*`
	inEitherQuotes     = `([^']|'"['‘’‚‛]"')*`
)

var (
	// ownCommand matches the whole of every hook command that any release has written. Add a new form, and drop none.
	ownCommand = lazy.Regexp(`^(` +
		`freshet hook (2>/dev/null )?\|\| exit 0|` +
		`"[^"]*/` + programName + `" hook \|\| exit 0|` +
		`(FRESHET_HOME='` + inShQuotes + `' )?'` + inShQuotes + `/` + programName + `' hook (2>/dev/null )?\|\| exit 0|` +
		`(\$env:FRESHET_HOME = '` + inPowerShellQuotes + `'; )?` +
		`try \{ & '(` + inPowerShellQuotes + `[/\\])?` + programName + `' hook \} catch \{\}; exit 0|` +
		`(freshet|([A-Za-z]:)?/+'(` + inEitherQuotes + `/)?` + programName + `') hook` +
		`( --home ([A-Za-z]:)?/+'` + inEitherQuotes + `')?` + regexp.QuoteMeta(eitherShellEnding) +
		`)$`)
	// hookCall finds "freshet hook" where a shell would run it, and not among another program's arguments.
	hookCall = lazy.Regexp(`(^|[;&|(\n])\s*(\w+=\S*\s+)*("[^"]*[/\\]|'[^']*[/\\]|['"]|\S*[/\\])?` + programName + `['"]?\s+hook\b`)

	ownProgram = lazy.Regexp(`(^|[/\\])` + programName + `$`)
)

// commandsOf lists what a hook runs, in any shell.
func commandsOf(hook node) []string {
	var commands struct{ Command, CommandWindows, Bash, PowerShell string }
	hook.decode(&commands)
	all := []string{commands.Command, commands.CommandWindows, commands.Bash, commands.PowerShell}
	return slices.DeleteFunc(all, func(command string) bool { return command == "" })
}

// isOwnHook reports whether connect wrote all that a hook runs. Any other hook is the person's, even if it calls Freshet.
func isOwnHook(hook node) bool {
	commands := commandsOf(hook)
	isForeign := func(command string) bool { return !ownCommand().MatchString(command) }
	return len(commands) > 0 && !slices.ContainsFunc(commands, isForeign)
}

// runsFreshet reports whether a hook calls Freshet, whoever wrote it.
func runsFreshet(hook node) bool {
	return isOwnHook(hook) || slices.ContainsFunc(commandsOf(hook), hookCall().MatchString)
}

// foreignServer describes a server that has Freshet's name, but that connect cannot have written.
func (c Client) foreignServer(file, text string) string {
	var entry map[string]any
	// A file that cannot be parsed is refused when it is edited.
	if isTOML(file) {
		_, entry, _ = parseTOMLApart(text)
	} else if parsed, err := parseJSON(text); err == nil {
		var settings struct {
			Servers map[string]map[string]any `json:"mcpServers"`
			Listed  map[string]map[string]any `json:"mcp"`
		}
		parsed.top().decode(&settings)
		entry = settings.Servers[serverName]
		if c.ListsCommand {
			entry = settings.Listed[serverName]
		}
	}
	value := func(key string) string {
		found, _ := entry[key].(string)
		if list, _ := entry[key].([]any); len(list) > 0 {
			found, _ = list[0].(string)
		}
		return found
	}
	if cmp.Or(value("url"), value("httpUrl"), value("serverUrl")) != "" {
		return "a remote server" // its address may hold a token
	}
	if ownProgram().MatchString(value("command")) {
		return ""
	}
	return value("command")
}
