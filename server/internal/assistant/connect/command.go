package connect

import (
	"path/filepath"
	"runtime"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/text/lazy"
)

// eitherShellEnding means the same in sh and in PowerShell, which have no common way to be silent about a missing program.
// To sh the variable is unset, so errors go to /dev/null, and the trap is never reached. To PowerShell the
// whole of it names an unset variable, which discards errors too, and a trap holds wherever it stands.
const eitherShellEnding = " 2>${null-/dev/null}; exit 0; trap {continue}"

// PowerShell takes typographic quotes for plain ones.
var (
	singleQuote = lazy.Regexp(`['‘’‚‛]`)
	pathStart   = lazy.Regexp(`^([A-Za-z]:)?/+`)
)

// hookCommands returns the commands of one hook. Each succeeds in silence if the program is missing.
func (l Launch) hookCommands(list assistant.HookList) fields {
	switch {
	case list.ShKey != "":
		return fields{{Name: list.ShKey, Value: l.shCommand()}, {Name: list.PowerShellKey, Value: l.powerShellCommand()}}
	case l == Portable || runtime.GOOS == "windows":
		// A teammate may have either shell, and on Windows so may Claude Code.
		return fields{{Name: "command", Value: l.eitherShellCommand()}}
	}
	return fields{{Name: "command", Value: l.shCommand()}}
}

func (l Launch) shCommand() string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	command := quote(filepath.ToSlash(l.Program))
	if l == Portable {
		command = l.Program
	}
	if l.DataDir != "" {
		command = "FRESHET_HOME=" + quote(l.DataDir) + " " + command
	}
	return command + " hook 2>/dev/null || exit 0"
}

func (l Launch) powerShellCommand() string {
	quote := func(text string) string { return "'" + singleQuote().ReplaceAllString(text, "$0$0") + "'" }
	command := "try { & " + quote(l.Program) + " hook } catch {}; exit 0"
	if l.DataDir != "" {
		command = "$env:FRESHET_HOME = " + quote(l.DataDir) + "; " + command
	}
	return command
}

// eitherShellCommand names the data folder with a flag, since the two shells have no common way to set a variable.
func (l Launch) eitherShellCommand() string {
	switch {
	case l == Portable:
		return l.Program + " hook" + eitherShellEnding
	case l.DataDir != "":
		return eitherShellPath(l.Program) + " hook --home " + eitherShellPath(l.DataDir) + eitherShellEnding
	}
	return eitherShellPath(l.Program) + " hook" + eitherShellEnding
}

// eitherShellPath leaves the start of a path unquoted, since PowerShell would not run a word that starts with a quote.
func eitherShellPath(path string) string {
	path = filepath.ToSlash(path)
	start := pathStart().FindString(path)
	return start + "'" + singleQuote().ReplaceAllString(path[len(start):], `'"$0"'`) + "'"
}
