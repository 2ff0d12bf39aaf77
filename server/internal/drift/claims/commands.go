package claims

import (
	"slices"
	"strings"

	"freshet/server/internal/lazy"
)

// Command is a mention of a script, make target or just recipe.
type Command struct {
	Start int
	// Program is what runs it, such as npm or make.
	Written, Program, Target string
	// Folder is where the command says to run. IsElsewhere is set when it picks a package in a way that is not followed.
	Folder      string
	IsElsewhere bool
}

var (
	runner = lazy.Regexp(`(?:^|[\s(;&|` + "`" + `])((npm|pnpm|yarn|bun|make|just)((?:[ \t]+[^\s;&|#)` + "`" + `]+)+))`)
	// A cd earlier in the same span or block.
	changeFolder = lazy.Regexp(`(?:^|[\s(;&|])cd[ \t]+([^\s;&|]+)`)
	targetName   = lazy.Regexp(`^\w[\w:./-]*$`)

	folderFlags    = []string{"-C", "--dir", "--prefix", "--cwd", "--directory"}
	elsewhereFlags = []string{"-F", "--filter", "-w", "--workspace", "workspace", "-f", "--file", "--justfile"}
	// The package managers run a script by its bare name only when they have no command of that name.
	builtIn = strings.Fields(`add audit bin cache ci config create dedupe deploy dlx exec fetch global i import info init install
		link list ls outdated pack patch prune publish rebuild remove rm set setup store uninstall unlink up update upgrade
		version why workspaces x`)
)

func (t *Text) readCommands() (found []Command) {
	for match := range t.matchesInLines(runner(), containsAny("npm ", "yarn ", "bun ", "make ", "just ")) {
		start, program := match[2], t.Text[match[4]:match[5]]
		code, inCode := t.CodeAt(start)
		c, ok := readCommand(program, t.Text[match[6]:match[7]])
		// In prose and in comments, "make" and "just" are words.
		isCommandLine := inCode && startsCommand(t.Text[code.Start:start])
		if !ok || (!isCommandLine && !strings.Contains(c.Written, " run ")) {
			continue
		}
		if inCode && c.Folder == "" {
			if moves := changeFolder().FindAllStringSubmatch(t.Text[code.Start:start], -1); len(moves) > 0 {
				c.Folder = moves[len(moves)-1][1]
			}
		}
		c.Start = start
		found = append(found, c)
	}
	return found
}

var commandStart = lazy.Regexp(`(?:^|\n|&&|\|\||;|\(|run:)[ \t]*(?:[$>][ \t]+)?(?:sudo[ \t]+|\w+=\S*[ \t]+)*$`)

func startsCommand(before string) bool {
	return commandStart().MatchString(before[strings.LastIndexByte(before, '\n')+1:])
}

var argument = lazy.Regexp(`\S+`)

func readCommand(program, arguments string) (Command, bool) {
	c := Command{Program: program}
	isPackageManager := program != "make" && program != "just"
	saidRun := false
	var previous string
	for _, at := range argument().FindAllStringIndex(arguments, -1) {
		word := arguments[at[0]:at[1]]
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case slices.Contains(folderFlags, previous):
			c.Folder = word
		case slices.Contains(folderFlags, flag) && hasValue:
			c.Folder = value
		case slices.Contains(elsewhereFlags, previous), slices.Contains(elsewhereFlags, flag), word == "-r", word == "--recursive":
			c.IsElsewhere = true
		case strings.HasPrefix(word, "-") || hasValue:
		case isPackageManager && !saidRun && (word == "run" || word == "run-script"):
			saidRun = true
		default:
			c.Target = strings.TrimRight(word, ".,:")
			c.Written = program + arguments[:at[0]] + c.Target
			isScript := saidRun || !isPackageManager || runsBareScript(program, word)
			return c, isScript && targetName().MatchString(c.Target)
		}
		previous = word
	}
	return c, false
}

// runsBareScript reports whether a package manager takes a word for a script's name, with no "run" before it.
func runsBareScript(program, word string) bool {
	switch {
	case program == "npm":
		return word == "test" || word == "start"
	case program == "bun" && (word == "test" || word == "build"):
		return false
	}
	return !slices.Contains(builtIn, word)
}

var inFolder = lazy.Regexp(`(?i)\b(cd|from|in|inside|within|under)\s+(the\s+)?\S*[/` + "`" + `]|\b(package|directory|folder)\b`)

// NamesAFolder reports whether the words around a command say where to run it.
func (t *Text) NamesAFolder(offset int) bool {
	words := t.WordingAround(offset, offset)
	return inFolder().MatchString(words.heading + " " + words.before + " " + words.after)
}
