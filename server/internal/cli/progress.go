package cli

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// progressBar shows on a terminal how far some work has come, once it has taken long enough to wonder.
type progressBar struct {
	out   io.Writer
	total int
	next  time.Time
	shown bool
}

func newProgressBar(out io.Writer, total int) *progressBar {
	if !isTerminal(out) {
		out = io.Discard
	}
	return &progressBar{out: out, total: total, next: time.Now().Add(500 * time.Millisecond)}
}

func (b *progressBar) update(done int) {
	const width = 30
	if time.Now().Before(b.next) {
		return
	}
	b.next, b.shown = time.Now().Add(100*time.Millisecond), true
	filled := width * done / b.total
	_, _ = fmt.Fprintf(b.out, "\rImporting [%s%s] %d of %d", strings.Repeat("#", filled), strings.Repeat(" ", width-filled), done, b.total)
}

func (b *progressBar) clear() {
	if b.shown {
		_, _ = io.WriteString(b.out, "\r\x1b[K")
	}
}
