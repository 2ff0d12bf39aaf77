package sections

import (
	"context"
	"path/filepath"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
)

// walkServesFor is how long a new file in a subfolder, which neither git nor Freshet has been told of, can be missing from a list.
const walkServesFor = 15 * time.Second

// Listing is All for searches, lists and trees, which come in bursts. In a large checkout one walk serves a whole burst.
// Only the files' names are kept, so each is still read as it is now.
func (l *Library) Listing(ctx context.Context) ([]*File, error) {
	in := l.folder.Checkout
	if l.everything != nil || l.folder.Candidates != nil || !in.HasGit() {
		return l.All(ctx)
	}
	period := l.home.Now().Truncate(walkServesFor).String()
	index := checkout.FileStamp(filepath.Join(in.GitDir, "index"))
	key := cache.KeyOf("walk", period, index, checkout.FileStamp(l.Journal().Dir))
	var finder *instructions.Finder
	candidates, err := cache.Remember(ctx, l.home.CacheOf(in), key, func() (_ []knowledge.Path, err error) {
		if finder, err = instructions.All(ctx, l.folder); err != nil || len(finder.Walked) < instructions.LargeCheckout {
			return nil, err
		}
		return finder.Candidates(), nil
	})
	if finder == nil && err == nil {
		folder := l.folder
		folder.Candidates = candidates
		finder, err = instructions.All(ctx, folder)
	}
	return l.useFound(ctx, finder, err)
}
