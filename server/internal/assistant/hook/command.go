package hook

import (
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/text/lazy"
)

var (
	// A step of a command ends at a semicolon or a line's end that is outside quotes.
	commandStep  = lazy.Regexp(`(?:"[^"\n]*"|'[^'\n]*'|[^;\n])+`)
	changeFolder = lazy.Regexp(`^\s*cd\s+["']?([^"']+?)["']?\s*$`)
	printsFile   = lazy.Regexp(`^\s*(cat|head|tail|nl|grep|rg|sed\s+-n)\s`)
	quotedText   = lazy.Regexp(`"[^"\n]*"|'[^'\n]*'`)
)

// commandTouches finds the files that a shell command names. Only a word that is on disk is taken for one.
func commandTouches(command, dir string) (touches []touch) {
	command = strings.ReplaceAll(command[:min(len(command), maxSearchedBytes)], "&&", ";")
	isPlain := !strings.ContainsAny(quotedText().ReplaceAllString(command, ""), "|<>$`")
	for _, step := range commandStep().FindAllString(command, maxWords) {
		if match := changeFolder().FindStringSubmatch(step); match != nil {
			isPlain = false
			// Some assistants report the folder that the command ended in, from which this one leads nowhere.
			if isFolder(from(dir, match[1])) {
				dir = from(dir, match[1])
			}
			continue
		}
		var named []touch
		for _, word := range wordsOf(step) {
			location := onDisk(word, dir)
			isRepeat := len(named) > 0 && named[len(named)-1].location == location
			if location != "" && !isRepeat {
				named = append(named, touch{location, assistant.Shell})
			}
		}
		if isPlain && len(named) == 1 && printsFile().MatchString(step) && !isFolder(named[0].location) {
			named[0].action = assistant.Print
		}
		touches = append(touches, named...)
		if len(touches) >= maxPaths {
			break
		}
	}
	return touches
}
