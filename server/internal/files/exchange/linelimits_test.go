package exchange

import (
	"io"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// endless is a line that never ends.
type endless struct{}

func (endless) Read(data []byte) (int, error) {
	clear(data)
	return len(data), nil
}

func TestALineWithNoEndIsRefused(t *testing.T) {
	Refused(t, CheckLineLengths("in", io.MultiReader(strings.NewReader("{}\n\n"), endless{})), knowledge.TooLarge, "in, line 3", "512 MiB")
	Refused(t, CheckLineLengths("in", strings.NewReader(`{"content":"`+strings.Repeat("x", 5<<20))), knowledge.TooLarge, "256 KiB")
}

func TestTheLinesAfterALongOneKeepTheirNumbers(t *testing.T) {
	long := `{"content":"` + strings.Repeat(`\u0001`, 100_000) + "\"}\r\n"
	Refused(t, checkLineShapes("in", strings.NewReader(long+"{}\n"+long+long[:len(long)-3])), knowledge.InvalidArgs, "in, line 4")
}

func TestALongLineIsMeasuredBeforeItIsDecoded(t *testing.T) {
	add := func(line string) error { return new(Batch).AddJSONLines("in", strings.NewReader("\n"+line)) }
	Refused(t, add(`{"content":"`+strings.Repeat("x", 5<<20)), knowledge.TooLarge, "in, line 2", "256 KiB")
	Refused(t, add(`{"versions":[`+strings.Repeat("{},", 200_000)), knowledge.TooLarge, "objects")
	Refused(t, add(`[`+strings.Repeat(`{"title":"T"},`, 50_000)), knowledge.InvalidArgs, "a line of its own")
	Refused(t, add(`[`+strings.Repeat(`{"title":"T"},`, 50_000)+`{}]`), knowledge.InvalidArgs, "a line of its own")
	Refused(t, add(strings.Repeat(`{"title":"T"}`, 50_000)), knowledge.InvalidArgs, "a line of its own")
	OK(t, add(`{"content":"`+strings.Repeat(`\u0001`, knowledge.MaxContentBytes)+`"}`))
}
