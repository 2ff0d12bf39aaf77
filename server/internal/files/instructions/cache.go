package instructions

import (
	"context"
	"fmt"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

// CachedSections cuts a file into sections, unless the cache has them for the same text. Nobody may change them, since they are shared.
func (file File) CachedSections(c *cache.Cache) ([]Located, error) {
	// One file is read in several ways, by where it was reached from.
	name := "sections-" + knowledge.Digest(fmt.Sprint(file.Source, file.Also, file.Companions, file.sharesOpening))
	return cache.Get(context.Background(), c, cache.KeyOf(name, file.Text), func() ([]Located, error) {
		parsed, err := file.Parse()
		return parsed.Sections, err
	})
}
