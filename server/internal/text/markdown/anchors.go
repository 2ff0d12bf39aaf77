package markdown

import (
	"strconv"
	"strings"
	"unicode"
)

var namedAnchor = lazyRegexp(`\b(?:id|name)=["']([^"'\n]+)["']|\{#([\w-]+)\}`)

// Anchors returns, in lower case, the places that a link can name: the headings as GitHub spells them, and those given an id.
// Each heading has the text between it and the next.
func (d *Document) Anchors() map[string]string {
	anchors := map[string]string{}
	for line := range strings.Lines(d.Text) {
		// The pattern is slow, and a check may read hundreds of versions of one page.
		if !strings.Contains(line, "id=") && !strings.Contains(line, "name=") && !strings.Contains(line, "{#") {
			continue
		}
		for _, match := range namedAnchor().FindAllStringSubmatch(line, -1) {
			anchors[strings.ToLower(match[1]+match[2])] = ""
		}
	}
	seen := map[string]int{}
	for i, heading := range d.Headings {
		end := len(d.Text)
		if i+1 < len(d.Headings) {
			end = d.Headings[i+1].Start
		}
		slug := strings.Map(slugRune, PlainText(heading.Text))
		anchor := slug
		if earlier := seen[slug]; earlier > 0 {
			anchor += "-" + strconv.Itoa(earlier)
		}
		anchors[anchor] = d.Text[heading.End:end]
		seen[slug]++
	}
	return anchors
}

func slugRune(r rune) rune {
	switch {
	case r == ' ' || r == '-':
		return '-'
	case r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
		return unicode.ToLower(r)
	}
	return -1
}
