package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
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

// showWait says on a terminal that a check is going on, and for how long, once it has taken long enough to wonder.
// stop takes that off the screen, and may be called again.
func showWait(out io.Writer) (stop func()) {
	if !isTerminal(out) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	return drawWait(newPrinter(out), time.Tick(time.Second))
}

func drawWait(p *printer, seconds <-chan time.Time) (stop func()) {
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for count := 1; ; count++ {
			select {
			case <-seconds:
				text := fmt.Sprintf("Checking, %d s. A first run reads git's history, and later ones use a cache.", count)
				// A line that wrapped could not be drawn over.
				p.write("\r" + p.paint(styled{dim, ansi.Truncate(text, cmp.Or(p.width, 80)-1, "…")}))
			case <-done:
				if count > 1 {
					p.write("\r" + ansi.EraseLineRight)
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
}
