package mentions

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/text/ecosystem"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Command is a mention of a call to one of a project's tools, such as npm or make.
type Command struct {
	ecosystem.Call
	Start int
}

// Through returns a command as it is written, as far as one of its words.
func (t *Text) Through(c Command, last ecosystem.Word) string {
	return t.Text[c.Start:max(c.Start, last.End)]
}

var (
	namesARunner = func() func(string) bool {
		var starts []string
		for _, program := range ecosystem.Programs() {
			starts = append(starts, program+" ")
		}
		return containsAny(starts...)
	}()
	wrappers = []string{"sudo", "time", "env", "corepack", "npx", "bunx", "uvx", "python", "python3", "-m"}

	// Outside a command line, only "run" tells a command from words such as "make sure".
	looseCommand = lazy.Regexp(`(?:^|[\s(;&|` + "`" + `])((?:npm|pnpm|yarn|bun|mise|uv|poetry)(?:[ \t]+[^\s;&|#)` + "`" + `]+){1,12})`)
	argument     = lazy.Regexp(`\S+`)
	plainWord    = lazy.Regexp(`^[\w@:./^-]+$`)
	targetName   = lazy.Regexp(`^\w[\w:./-]*$`)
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
		var words []ecosystem.Word
		for _, at := range argument().FindAllStringIndex(t.Text[match[2]:match[3]], -1) {
			start, end := match[2]+at[0], match[2]+at[1]
			words = append(words, ecosystem.Word{Start: start, End: end, Value: t.Text[start:end]})
		}
		for _, c := range commandsOf(words, "") {
			if !isRead[c.Start] && len(c.Targets) > 0 && strings.Contains(t.Through(c, c.Targets[0]), " run ") {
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
			if c.words[0].Value != "cd" || len(c.words) == 1 {
				found = append(found, commandsOf(c.words, here)...)
				continue
			}
			// Each line's first cd starts from the top, unless it climbs: a block is usually a list of things to choose from.
			if !hasMoved && !strings.HasPrefix(c.words[1].Value, "..") {
				here = ""
			}
			here, hasMoved = path.Join(here, c.words[1].Value), true
			if subshellEnd == 0 {
				folder = here
			}
		}
	}
	return found
}

// commandsOf reads one call, which is run in a folder, and any that it runs in turn.
func commandsOf(words []ecosystem.Word, folder string) []Command {
	for len(words) > 1 && (slices.Contains(wrappers, words[0].Value) || strings.Contains(words[0].Value, "=")) {
		words = words[1:]
	}
	words = slices.Clone(words)
	for i, word := range words {
		// A sentence may go on straight after a command.
		if plain := strings.TrimRight(word.Value, ".,:"); plain != "" && !strings.HasSuffix(word.Value, "..") {
			words[i].Value, words[i].End = plain, word.End-len(word.Value)+len(plain)
		}
	}
	call, isKnown := ecosystem.ReadCall(words, folder)
	if !isKnown {
		return nil
	}
	if odd := slices.IndexFunc(call.Targets, func(w ecosystem.Word) bool { return !targetName().MatchString(w.Value) }); odd >= 0 {
		call.Targets = call.Targets[:odd]
	}
	found := []Command{{Call: call, Start: words[0].Start}}
	if len(call.Rest) > 0 {
		found = append(found, commandsOf(call.Rest, call.Folder)...)
	}
	return found
}

// IsPlainWord reports whether a shell would pass some text on as it is, as one argument.
func IsPlainWord(text string) bool { return plainWord().MatchString(text) }

// Runs reports whether a command line runs a target. A fix must not make "npm test" into "npm check", which runs nothing.
func Runs(line, target string) bool {
	for _, c := range parseShell(line, 0) {
		for _, command := range commandsOf(c.words, "") {
			if slices.ContainsFunc(command.Targets, func(w ecosystem.Word) bool { return w.Value == target }) {
				return true
			}
		}
	}
	return false
}

// SlashCommand is a mention of a procedure that people call by typing a slash and its name.
type SlashCommand struct {
	Start int
	Name  string
}

var slashCommand = lazy.Regexp(`(?:^|[\s(*` + "`" + `])/([a-z][\w.-]*\w(?::[a-z][\w-]*)*)(?:$|[\s),*` + "`" + `]|[.:](?:$|\s))`)

// SlashCommands lists all that could be one.
func (t *Text) SlashCommands() (found []SlashCommand) {
	for match := range t.matchesInLines(slashCommand(), containsAny("/")) {
		start := match[2] - 1
		// After other code, as in GET /status, it is an address.
		code, inCode := t.CodeAt(start)
		if !inCode || strings.TrimLeft(t.Text[max(code.Start, markdown.LineStart(t.Text, start)):start], " \t>") == "" {
			found = append(found, SlashCommand{Start: start, Name: t.Text[match[2]:match[3]]})
		}
	}
	return found
}

var inFolder = lazy.Regexp(`(?i)\b(cd|from|in|inside|within|under)\s+(the\s+)?\S*[/` + "`" + `]|\b(package|directory|folder)\b`)

// NamesAFolder reports whether the words around a command say where to run it.
func (t *Text) NamesAFolder(offset int) bool {
	words := t.WordingAround(offset, offset)
	return inFolder().MatchString(words.heading + " " + words.before + " " + words.after)
}
