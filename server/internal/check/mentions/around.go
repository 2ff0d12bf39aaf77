package mentions

import (
	"net/url"
	"strings"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

var listedName = lazy.Regexp(`[(,` + "`" + `]\s?([A-Za-z][\w-]*)`)

// ListedAfter returns the names that are listed on the rest of a mention's line, as in "tools/ (lint-rules, presets)".
// They may be those of what is in it.
func (t *Text) ListedAfter(m Mention) (found []Mention) {
	rest := t.Text[m.End():min(m.End()+reach, markdown.LineEnd(t.Text, m.Start))]
	for _, match := range listedName().FindAllStringSubmatchIndex(rest, -1) {
		start, name := m.End()+match[2], rest[match[2]:match[3]]
		if strings.IndexAny(rest[match[3]:], ",)`") == 0 {
			found = append(found, NewMention(start, name, name, t.formAt(start)))
		}
	}
	return found
}

// Pages returns the paths of the web addresses that the text has, which may be those of pages that the repository publishes.
func (t *Text) Pages() (found []Mention) {
	for match := range t.matchesInLines(anyURL(), containsAny("://")) {
		written := strings.TrimRight(t.Text[match[0]:match[1]], ".,;:")
		if address, err := url.Parse(written); err == nil {
			found = append(found, NewMention(match[0], written, strings.TrimSuffix(address.Path, ".html"), InURL))
		}
	}
	return found
}
