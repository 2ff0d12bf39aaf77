package drift

import (
	"sync"

	"freshet/server/internal/instructions"
)

// Documents keeps the files that have been read for their claims, which is half the cost of a warning. It is safe to share.
type Documents struct {
	// files has a *Document for each instructions.Source.
	files sync.Map
}

// Of returns a file's document, and reads it again only when its text has changed.
func (c *Documents) Of(file instructions.File) *Document {
	if known, ok := c.files.Load(file.Source); ok && known.(*Document).Subject.Text == file.Text {
		return known.(*Document)
	}
	d := FileDocument(file.Source, file.Text)
	c.files.Store(file.Source, d)
	return d
}
