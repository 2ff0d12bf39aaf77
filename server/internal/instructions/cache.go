package instructions

import (
	"sync"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
)

// Cache keeps parsed files, and parses one again only when its text has changed. It is safe to share.
type Cache struct {
	// files has a ParsedFile for each location on disk.
	files sync.Map
}

// ParsedFile is an instruction file's text and its sections. Nobody may change it, since it is shared.
type ParsedFile struct {
	Text     string
	Sections []Located
}

// Read returns a file as it is on disk now. It compares texts, since two quick edits can leave the same size and time.
func (c *Cache) Read(in checkout.Checkout, file knowledge.Path) (ParsedFile, error) {
	if _, inside := in.Follow(file); !inside {
		return ParsedFile{}, knowledge.OutsideWorkspace(string(file))
	}
	location := in.File(file)
	text, err := textfile.Read(location)
	if err != nil {
		return ParsedFile{}, err
	}
	if known, ok := c.files.Load(location); ok && known.(ParsedFile).Text == text.Content {
		return known.(ParsedFile), nil
	}
	parsed, err := SourceOf(file).Parse(text.Content)
	if err != nil {
		return ParsedFile{}, err
	}
	read := ParsedFile{Text: text.Content, Sections: parsed.Sections}
	c.files.Store(location, read)
	return read, nil
}
