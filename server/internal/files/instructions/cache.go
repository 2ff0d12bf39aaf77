package instructions

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

// CachedSections cuts a file into sections, unless the cache has them for the same text. Nobody may change them, since they are shared.
func (file File) CachedSections(c *cache.Cache) ([]Located, error) {
	// One file is read in several ways, by where it was reached from.
	name := "sections-" + knowledge.Digest(fmt.Sprint(file.Source, file.Also, file.Companions, file.sharesOpening))
	cached, err := cache.Get(context.Background(), c, cache.KeyOf(name, file.Text), func() ([]Located, error) {
		parsed, err := file.Parse()
		// Decoding a content would take a hook longer than all the rest, and most are in the file as they are.
		for i, section := range parsed.Sections {
			if section.Content == file.Text[section.Start:section.End] {
				parsed.Sections[i].Content = ""
			}
		}
		return parsed.Sections, err
	})
	sections := slices.Clone(cached)
	for i, section := range sections {
		sections[i].Content = cmp.Or(section.Content, file.Text[section.Start:section.End])
	}
	return sections, err
}
