package mentions

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Command is a mention of a script, make target, just recipe or task.
type Command struct {
	Start int
	// Program is what runs it, such as npm or make.
	Written, Program, Target string
	// Folder is where the command says to run. IsElsewhere is set when it picks its package or file in some other way.
	Folder      string
	IsElsewhere bool
	// Packages are the workspaces that it picks, by name or by folder.
	Packages []string
}

var (
	packageManagers = []string{"npm", "pnpm", "yarn", "bun"}
	taskRunners     = []string{"make", "just", "task"}
	namesARunner    = containsAny("npm ", "yarn ", "bun ", "make ", "just ", "task ")
	wrappers        = []string{"sudo", "time", "env", "corepack"}

	// Outside a command line, only "run" tells a command from words such as "make sure".
	looseCommand = lazy.Regexp(`(?:^|[\s(;&|` + "`" + `])((?:npm|pnpm|yarn|bun)(?:[ \t]+[^\s;&|#)` + "`" + `]+){1,12})`)
	argument     = lazy.Regexp(`\S+`)
	targetName   = lazy.Regexp(`^\w[\w:./-]*$`)

	folderFlags  = []string{"-C", "--dir", "--prefix", "--cwd", "--directory"}
	packageFlags = []string{"-F", "--filter", "-w", "--workspace", "workspace"}
	fileFlags    = []string{"-f", "--file", "--justfile", "--taskfile"}
	// The package managers run a script by its bare name only when they have no command of that name.
	builtIn = strings.Fields(`add audit bin cache ci config create dedupe deploy dlx exec fetch global i import info init install
		link list ls outdated pack patch prune publish rebuild remove rm set setup store uninstall unlink up update upgrade
		version why workspaces x`)
)

func (t *Text) readCommands() (found []Command) {
	for _, code := range t.Code {
		if namesARunner(t.Slice(code.Span)) {
			found = append(found, t.commandsIn(code)...)
		}
	}
	isRead := map[int]bool{}
	for _, c := range found {
		isRead[c.Start] = true
	}
	for match := range t.matchesInLines(looseCommand(), containsAny(" run ")) {
		var words []word
		for _, at := range argument().FindAllStringIndex(t.Text[match[2]:match[3]], -1) {
			start, end := match[2]+at[0], match[2]+at[1]
			words = append(words, word{start, end, t.Text[start:end]})
		}
		for _, c := range t.commandsOf(words, "") {
			if !isRead[c.Start] && strings.Contains(c.Written, " run ") {
				found = append(found, c)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Command) int { return a.Start - b.Start })
	return found
}

// commandsIn reads a span or block a line at a time, since a block is seldom one script, and follows its cd commands.
func (t *Text) commandsIn(code markdown.Code) (found []Command) {
	var folder string
	for end := code.Start; end < code.End; {
		start := end
		end = min(code.End, markdown.LineEnd(t.Text, start))
		for end < code.End && strings.HasSuffix(strings.TrimRight(t.Text[start:end], "\r\n"), `\`) {
			end = min(code.End, markdown.LineEnd(t.Text, end))
		}
		line := t.Text[start:end]
		if !namesARunner(line) && !strings.Contains(line, "cd ") {
			continue
		}
		here, hasMoved, subshellEnd := folder, false, 0
		for _, c := range parseShell(line, start) {
			if c.subshellEnd != subshellEnd {
				here, subshellEnd = folder, c.subshellEnd
			}
			if c.words[0].value != "cd" || len(c.words) == 1 {
				found = append(found, t.commandsOf(c.words, here)...)
				continue
			}
			// Each line's first cd starts from the top, unless it climbs: a block is usually a list of things to choose from.
			if !hasMoved && !strings.HasPrefix(c.words[1].value, "..") {
				here = ""
			}
			here, hasMoved = path.Join(here, c.words[1].value), true
			if subshellEnd == 0 {
				folder = here
			}
		}
	}
	return found
}

// commandsOf returns a Command for each target of one call, which is run in a folder.
func (t *Text) commandsOf(words []word, folder string) (found []Command) {
	for len(words) > 1 && (slices.Contains(wrappers, words[0].value) || strings.Contains(words[0].value, "=")) {
		words = words[1:]
	}
	c := Command{Start: words[0].start, Program: words[0].value, Folder: folder}
	if !slices.Contains(packageManagers, c.Program) && !slices.Contains(taskRunners, c.Program) {
		return nil
	}
	for _, target := range c.readArguments(words[1:]) {
		c.Target = strings.TrimRight(target.value, ".,:")
		if !targetName().MatchString(c.Target) {
			break
		}
		c.Written = t.Text[c.Start:max(c.Start, target.end-len(target.value)+len(c.Target))]
		found = append(found, c)
	}
	return found
}

// readArguments notes where the flags send a command, and returns its targets.
func (c *Command) readArguments(words []word) (targets []word) {
	isPackageManager := slices.Contains(packageManagers, c.Program)
	takesSeveral := c.Program == "make" || c.Program == "task"
	saidRun := false
	for i := 0; i < len(words) && words[i].value != "--"; i++ {
		text := words[i].value
		flag, value, hasValue := strings.Cut(text, "=")
		takeValue := func() string {
			if !hasValue && i+1 < len(words) {
				i++
				return words[i].value
			}
			return value
		}
		switch {
		case len(targets) > 0 && !takesSeveral && c.Program != "npm":
			return targets // the rest is the script's own
		case c.Program == "pnpm" && (text == "-w" || text == "--workspace-root"):
			c.Folder = ""
		case slices.Contains(folderFlags, flag), c.Program == "task" && flag == "-d":
			c.Folder = path.Join(c.Folder, takeValue())
		case isPackageManager && slices.Contains(packageFlags, flag):
			c.Packages = append(c.Packages, takeValue())
			c.IsElsewhere = true
		case slices.Contains(fileFlags, flag), c.Program == "task" && flag == "-t":
			takeValue()
			c.IsElsewhere = true
		case text == "-r", text == "--recursive", text == "--workspaces":
			c.IsElsewhere = true
		case strings.HasPrefix(text, "-") || hasValue:
		case isPackageManager && !saidRun && (text == "run" || text == "run-script"):
			saidRun = true
		case len(targets) > 0 && !takesSeveral:
		case isPackageManager && !saidRun && !runsBareScript(c.Program, text):
			return nil
		default:
			targets = append(targets, words[i])
		}
	}
	return targets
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
