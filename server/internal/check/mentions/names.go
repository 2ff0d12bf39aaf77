package mentions

import (
	"slices"
	"strings"
)

// Names reports whether a text has the whole of a path, command or version: "src/a.ts" is not in "web/src/a.tsx".
// A name that could be a plain word, such as the folder lib, counts only when it is written as a path.
func Names(text, name string) bool {
	name = strings.Trim(strings.TrimPrefix(name, "./"), "/")
	if name == "" {
		return false
	}
	isPlainWord := strings.ToLower(name) == name && !strings.ContainsAny(name, "/. _-@")
	for done := 0; ; done++ {
		at := strings.Index(text[done:], name)
		if at < 0 {
			return false
		}
		done += at
		before, after := text[:done], text[done+len(name):]
		// What may touch a whole name: ./ or / before it, and a slash or a full stop after.
		prefix := before[len(strings.TrimRightFunc(before, isPathRune)):]
		suffix := strings.TrimRight(after[:len(after)-len(strings.TrimLeftFunc(after, isPathRune))], ".*")
		isWhole := slices.Contains([]string{"", "/", "./"}, strings.TrimLeft(prefix, "*")) && (suffix == "" || suffix == "/")
		if isWhole && (!isPlainWord || strings.Contains(prefix+suffix, "/")) {
			return true
		}
	}
}
