package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// style is nil for plain text.
type style = *lipgloss.Style

var (
	plain  style
	bold   = new(lipgloss.NewStyle().Bold(true))
	dim    = new(lipgloss.NewStyle().Faint(true))
	red    = new(lipgloss.NewStyle().Foreground(lipgloss.Red))
	green  = new(lipgloss.NewStyle().Foreground(lipgloss.Green))
	yellow = new(lipgloss.NewStyle().Foreground(lipgloss.Yellow))
	cyan   = new(lipgloss.NewStyle().Foreground(lipgloss.Cyan))
)

// styled is text that is coloured on a terminal.
type styled struct {
	style style
	text  string
}

// block is text whose line breaks and tabs are kept.
type block string

// printer writes for people. Whatever it is given as an argument is
// taken for a user's text, so no escape sequence in it reaches the terminal.
type printer struct {
	out    io.Writer
	colour bool
	// width is the terminal's, or 0 when lines need not be cut.
	width int
	err   error
}

func newPrinter(out io.Writer) *printer {
	p := &printer{out: out}
	if file, ok := out.(*os.File); ok && isTerminal(file) {
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		p.width, _, _ = term.GetSize(int(file.Fd())) // 0 if it cannot be had
	}
	return p
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}

// linef prints one line. Its format is trusted and its arguments are not.
func (p *printer) linef(format string, args ...any) { p.write(p.sprintf(format, args...) + "\n") }

// wrapf is linef for prose. On a terminal it is broken at spaces, and each line after the first is indented by hang.
// ansi.Wrap would also break at hyphens, and so inside flags and paths.
func (p *printer) wrapf(hang int, format string, args ...any) {
	text := p.sprintf(format, args...)
	if p.width <= hang {
		p.write(text + "\n")
		return
	}
	words := strings.Split(text, " ")
	line, margin := words[0], strings.Repeat(" ", hang)
	for _, word := range append(words[1:], "") {
		// Only a word that no line could hold is cut.
		for ansi.StringWidth(line) > p.width && p.width-hang > 1 {
			head := ansi.Truncate(line, p.width, "")
			p.write(head + "\n")
			line = margin + ansi.TruncateLeft(line, ansi.StringWidth(head), "")
		}
		isFull := ansi.StringWidth(line)+1+ansi.StringWidth(word) > p.width
		if isFull && word != "" && ansi.StringWidth(line) > hang {
			p.write(strings.TrimRight(line, " ") + "\n")
			line = margin + word
		} else if !isFull || word != "" {
			line += " " + word
		}
	}
	p.write(strings.TrimRight(line, " ") + "\n")
}

func (p *printer) sprintf(format string, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
			safe[i] = arg
		case block:
			safe[i] = visible(strings.TrimRight(strings.ReplaceAll(string(arg), "\r\n", "\n"), "\n"))
		case styled:
			safe[i] = p.paint(styled{arg.style, inline(arg.text)})
		default:
			safe[i] = inline(fmt.Sprint(arg))
		}
	}
	return fmt.Sprintf(format, safe...)
}

func (p *printer) paint(s styled) string {
	if !p.colour || s.style == plain || s.text == "" {
		return s.text
	}
	return s.style.TabWidth(lipgloss.NoTabConversion).Render(s.text)
}

// visible spells out the characters that would drive a terminal or reorder its text.
func visible(text string) string {
	return spellControls(text, func(r rune) string { return strings.Trim(fmt.Sprintf("%+q", r), "'") })
}

// visibleJSON escapes those of them that JSON allows in a string. It parses as before.
func visibleJSON(text string) string {
	return spellControls(text, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func spellControls(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || (r >= 0x202A && r <= 0x202E) || (r >= 0x2066 && r <= 0x2069) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

func inline(text string) string { return visible(lineBreaks.Replace(text)) }

// table prints aligned columns. On a terminal, the widest are cut until a row fits.
// lipgloss's own table would cut ids too, and takes seconds for a large workspace.
func (p *printer) table(header []string, rows [][]styled) {
	const gap = "  "
	titles := make([]styled, len(header))
	for i, title := range header {
		titles[i] = styled{dim, title}
	}
	rows = append([][]styled{titles}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i := range row {
			row[i].text = inline(row[i].text)
			widths[i] = max(widths[i], lipgloss.Width(row[i].text))
		}
	}
	if p.width > 0 {
		narrow(widths, p.width-len(gap)*(len(widths)-1))
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell.text = ansi.Truncate(cell.text, widths[i], "…")
			line.WriteString(p.paint(cell) + strings.Repeat(" ", widths[i]-lipgloss.Width(cell.text)) + gap)
		}
		p.write(strings.TrimRight(line.String(), " ") + "\n")
	}
}

func narrow(widths []int, room int) {
	const narrowest = 12 // an id is never cut
	for {
		total, widest := 0, 0
		for i, width := range widths {
			total += width
			if width > widths[widest] {
				widest = i
			}
		}
		if total <= room || widths[widest] <= narrowest {
			return
		}
		widths[widest]--
	}
}

// diff prints a unified diff.
func (p *printer) diff(unified string) {
	colours := map[byte]style{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(unified) {
		p.write(p.paint(styled{colours[line[0]], visible(strings.TrimRight(line, "\r\n"))}) + "\n")
	}
}

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
