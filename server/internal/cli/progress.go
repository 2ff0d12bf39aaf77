package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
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
	return &progressBar{out: colorprofile.NewWriter(out, os.Environ()), total: total, next: time.Now().Add(500 * time.Millisecond)}
}

func (b *progressBar) update(done int) {
	if time.Now().Before(b.next) {
		return
	}
	b.next, b.shown = time.Now().Add(100*time.Millisecond), true
	bar := progress.New(progress.WithWidth(30), progress.WithoutPercentage(), progress.WithColors(lipgloss.Cyan),
		progress.WithFillCharacters('█', '░'))
	_, _ = fmt.Fprintf(b.out, "\rImporting %s %d of %d", bar.ViewAs(float64(done)/float64(b.total)), done, b.total)
}

func (b *progressBar) clear() {
	if b.shown {
		_, _ = io.WriteString(b.out, "\r"+ansi.EraseLineRight)
	}
}
