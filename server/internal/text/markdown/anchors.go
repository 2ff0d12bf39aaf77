package markdown

import (
	"strconv"
	"strings"
	"unicode"
)

var namedAnchor = lazyRegexp(`\b(?:id|name)=["']([^"'\n]+)["']|\{#([\w-]+)\}`)

// Anchors returns, in lower case, the places that a link can name: the headings as GitHub spells them, and those given an id.
func (d *Document) Anchors() map[string]bool {
	anchors := map[string]bool{}
	seen := map[string]int{}
	for _, heading := range d.Headings {
		slug := strings.Map(slugRune, PlainText(heading.Text))
		if earlier := seen[slug]; earlier > 0 {
			anchors[slug+"-"+strconv.Itoa(earlier)] = true
		}
		anchors[slug] = true
		seen[slug]++
	}
	for _, match := range namedAnchor().FindAllStringSubmatch(d.Text, -1) {
		anchors[strings.ToLower(match[1]+match[2])] = true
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
