package home

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func TestStateThatAnOlderVersionCachedOutlivesTheCache(t *testing.T) {
	data, now := NewFolder(t), NewClock().Now()
	in := Must(checkout.OpenFolder(t.Context(), NewRepo(t).Dir)).Checkout
	const moves = `{"moves":null,"awaited":["/src/a.ts"]}`
	old := "cache/" + knowledge.Digest(in.CommonDir)
	data.Write(old+"/moves/"+knowledge.Digest(in.Root), moves)
	data.Write(old+"/delivered/"+now.Format(time.DateOnly), "an-id\n")
	data.Write("cache/conversations/one.start", "An uncommitted text.")

	OK(t, New(data.Dir, time.Now).EraseCache(in))
	Equal(t, len(Must(filepath.Glob(data.Path("cache/*")))), 0)

	h := New(data.Dir, time.Now)
	Equal(t, string(Must(os.ReadFile(h.MovesFile(in)))), moves)
	delivered, _ := h.Usage(in).Delivered(now)
	Equal(t, delivered, map[string]bool{"an-id": true})
}
