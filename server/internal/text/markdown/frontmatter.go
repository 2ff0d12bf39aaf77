package markdown

import (
	"regexp"
	"strings"
)

var firstKey = regexp.MustCompile(`\A(\s*#.*\n)*\s*(["']?[\w-]+["']?[ \t]*:|\z)`)

// FrontMatter returns the text between a leading pair of --- lines, and the
// offset at which the body starts. The offset is 0 when there is no front matter.
func FrontMatter(source string) (header string, bodyStart int) {
	headerStart := LineEnd(source, 0)
	if !isDelimiter(source[:headerStart]) {
		return "", 0
	}
	for start := headerStart; start < len(source); {
		end := LineEnd(source, start)
		if isDelimiter(source[start:end]) {
			// Two horizontal rules around prose are not front matter.
			header = source[headerStart:start]
			if firstKey.MatchString(header) {
				return header, end
			}
			break
		}
		start = end
	}
	return "", 0
}

// HasLateFrontMatter reports whether only comments or blank lines keep the document from starting with front matter.
func (d *Document) HasLateFrontMatter() bool {
	header, _ := FrontMatter(strings.TrimSpace(d.WithoutComments(Span{End: len(d.Text)})))
	return d.BodyStart == 0 && strings.TrimSpace(header) != ""
}

func isDelimiter(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }
