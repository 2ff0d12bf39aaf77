package ecosystem

import "freshet/server/internal/text/markdown"

// Markdown reads a document as a manifest whose targets are the places that a link can name.
var Markdown = &Format{read: func(m *Manifest, text string) error {
	for anchor, body := range markdown.ParseFile(text).Anchors() {
		m.addTarget(anchor, body)
	}
	return nil
}}
