package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	. "freshet/server/internal/testkit"
)

func TestUsersTextCannotDriveATerminal(t *testing.T) {
	var out strings.Builder
	p := &printer{out: &out, colour: true}
	p.linef("%s %s\n%s", "a\x1b]0;title\a", styled{red, "b\r\u202e"}, block("c\n\t\u009bd"))
	Equal(t, out.String(), `a\x1b]0;title\a `+"\x1b[31m"+`b\r\u202e`+"\x1b[m\nc\n\t"+`\u009bd`+"\n")
}

func TestATableFitsItsTerminal(t *testing.T) {
	var out strings.Builder
	p := &printer{out: &out, width: 30}
	p.table([]string{"ID", "TITLE", "N"}, [][]styled{
		{{cyan, "0123456789"}, {plain, "数据库连接池的大小和超时"}, {plain, "1"}},
		{{cyan, "abcdefghjk"}, {plain, "Short"}, {plain, "2"}},
	})
	Equal(t, out.String(), "ID          TITLE            N\n0123456789  数据库连接池的…  1\nabcdefghjk  Short            2\n")
}

func TestAProgressBarIsDrawnOnlyOnceDueAndThenCleared(t *testing.T) {
	var out strings.Builder
	bar := &progressBar{out: &out, total: 300, next: time.Now().Add(time.Hour)}
	bar.update(1)
	bar.clear()
	Equal(t, out.String(), "")
	bar.next = time.Time{}
	bar.update(100)
	bar.clear()
	Equal(t, ansi.Strip(out.String()), "\rImporting "+strings.Repeat("█", 10)+strings.Repeat("░", 20)+" 100 of 300\r")
	Equal(t, strings.HasSuffix(out.String(), ansi.EraseLineRight), true)
}
