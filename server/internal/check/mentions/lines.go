package mentions

import (
	"strconv"

	"freshet/server/internal/text/lazy"
)

// CitedLines is a path with the lines that follow it, as in src/till.ts:80-85 or src/till.ts#L80.
type CitedLines struct {
	File Mention
	// Written is the path and the numbers. Lines count from 1.
	Written     string
	First, Last int
	// marks stand before each number.
	marks [2]string
}

var lineNumbers = lazy.Regexp(`^(:L?|#L)(\d{1,6})(?:([-–]L?)(\d{1,6}))?\b`)

// CitedLines lists them.
func (t *Text) CitedLines() (found []CitedLines) {
	for _, m := range t.Paths {
		match := lineNumbers().FindStringSubmatch(t.Text[m.End():min(len(t.Text), m.End()+20)])
		if match == nil || m.IsChoice || m.IsGlob() || m.Form == InURL {
			continue
		}
		first, _ := strconv.Atoi(match[2]) // the pattern has only digits
		last, _ := strconv.Atoi(match[4])  // and with none it is 0
		if first > 0 {
			marks := [2]string{match[1], match[3]}
			found = append(found, CitedLines{File: m, Written: m.Written + match[0], First: first, Last: max(first, last), marks: marks})
		}
	}
	return found
}

// MovedBy returns the words for the same lines, once they have moved down by some number.
func (c CitedLines) MovedBy(lines int) string {
	words := c.File.Written + c.marks[0] + strconv.Itoa(c.First+lines)
	if c.marks[1] != "" {
		words += c.marks[1] + strconv.Itoa(c.Last+lines)
	}
	return words
}
