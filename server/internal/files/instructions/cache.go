package instructions

import (
	"fmt"
	"slices"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Cache keeps parsed files, and parses one again only when its text has changed. It is safe to share.
type Cache struct {
	// files has a ParsedFile for each cacheKey. Worktrees share it, since the text is compared.
	files sync.Map
}

// cacheKey is all that a parse depends on but the text. One file is read in several ways, by where it was reached from.
type cacheKey struct {
	source        Source
	related       string
	sharesOpening bool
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
	text, err := textfile.Read(in.File(file))
	if err != nil {
		return ParsedFile{}, err
	}
	return c.Parse(File{Source: SourceOf(file), Text: text.Content}, cache.Folder{})
}

// Parse returns the sections of a file that a Finder has read, as an import would store them. Other processes share saved.
func (c *Cache) Parse(file File, saved cache.Folder) (ParsedFile, error) {
	key := cacheKey{file.Source, knowledge.Digest(knowledge.Names(slices.Concat(file.Also, file.Companions)...)...), file.sharesOpening}
	if known, ok := c.files.Load(key); ok && known.(ParsedFile).Text == file.Text {
		return known.(ParsedFile), nil
	}
	name := fmt.Sprint("sections of ", key)
	sections, wasSaved := cache.Load[[]Located](saved, name, file.Text)
	if !wasSaved {
		parsed, err := file.Parse()
		if err != nil {
			return ParsedFile{}, err
		}
		sections = parsed.Sections
		cache.Save(saved, name, sections, file.Text)
	}
	read := ParsedFile{Text: file.Text, Sections: sections}
	c.files.Store(key, read)
	return read, nil
}
