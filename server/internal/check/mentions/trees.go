package mentions

import (
	"path"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/text/lazy"
)

// A row is branches or indentation, a name, and perhaps a remark set well apart from it.
var treeRow = lazy.Regexp(`^((?:[\s│┃|├┣└┗─━\x{a0}]|[+\\` + "`" + `|]--+|--+ |- |📁|📂|📄)*)` +
	`([^\s#*│├└|<{'"]+)(?:\s*$|\s{2,}|\s+[#(←→<\-–—/])`)

// treeMentions reads the directory trees drawn in code blocks, giving each row the path of the rows above it.
func (t *Text) treeMentions(rest []byte) (found []Mention) {
	for _, code := range t.Code {
		if !code.IsBlock || !containsAny("/", "──")(t.Slice(code.Span)) {
			continue
		}
		type row struct {
			column int
			path   string
		}
		var above []row
		offset := code.Start
		for line := range strings.Lines(t.Slice(code.Span)) {
			lineStart := offset
			offset += len(line)
			match := treeRow().FindStringSubmatch(line)
			// A line that ends in a bar is of a box in a diagram.
			if match == nil || strings.HasSuffix(strings.TrimSpace(line), "│") {
				continue
			}
			branches, name := match[1], match[2]
			column := utf8.RuneCountInString(branches)
			isDrawn := strings.ContainsAny(branches, "├┣└┗") || strings.Contains(branches, "--")
			for len(above) > 0 && above[len(above)-1].column >= column {
				above = above[:len(above)-1]
			}
			full := name
			if len(above) > 0 {
				full = path.Join(above[len(above)-1].path, name) + name[len(strings.TrimSuffix(name, "/")):]
			}
			if start := lineStart + len(branches); isDrawn || len(above) > 0 {
				found = append(found, NewMention(start, name, full, InTree))
				blank(rest, start, start+len(name))
			}
			// With no branches drawn, only a trailing slash shows that the rows below belong to this one.
			if isDrawn || strings.HasSuffix(name, "/") || isBranch(t.Text[offset:code.End]) {
				above = append(above, row{column, full})
			}
		}
	}
	return found
}

func isBranch(text string) bool {
	return strings.HasPrefix(text, "├") || strings.HasPrefix(text, "└") || strings.HasPrefix(text, "|--")
}
