package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

const (
	// A line holds an entry with every version of it.
	maxLineBytes = 512 << 20
	// A line that is no longer than this costs little to decode, whatever is in it.
	shortLineBytes = 512 << 10
)

// lineLimits are met by every export, whose objects are versions, tasks and reports of hundreds of bytes.
var lineLimits = wire.Limits{Objects: 100_000, ObjectBytes: 64}

// CheckLineLengths reads a stream to its end, or as far as a line that is too long. name is for messages.
func CheckLineLengths(name string, in io.Reader) error {
	return eachLongLine(name, in, func(line io.Reader) error {
		rest := &io.LimitedReader{R: line, N: maxLineBytes + 1}
		// Most excess shows in a line's start, which spares reading the rest of it.
		if err := lineLimits.Check(io.LimitReader(rest, 4<<20)); knowledge.CodeOf(err) == knowledge.TooLarge {
			return err
		}
		_, _ = io.Copy(io.Discard, rest) // a failure to read recurs at the next line
		if rest.N == 0 {
			return knowledge.Errorf(knowledge.TooLarge, "It is over the limit of 512 MiB. Put one entry on each line.")
		}
		return nil
	})
}

// checkLineShapes refuses a long line that can be no entry, before it is held in memory to be decoded.
func checkLineShapes(name string, in io.Reader) error {
	return eachLongLine(name, in, func(line io.Reader) error {
		buffered := bufio.NewReader(line)
		if start, _ := buffered.Peek(buffered.Size()); !bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
			return errNotOneObject
		}
		err := lineLimits.Check(buffered)
		if knowledge.CodeOf(err) == knowledge.InvalidArgs {
			return errNotOneObject
		}
		return err
	})
}

// eachLongLine holds no line whole. check must read its line to the end, or fail.
func eachLongLine(name string, in io.Reader, check func(line io.Reader) error) error {
	lines := bufio.NewReaderSize(textfile.Reader(in), shortLineBytes)
	for number := 1; ; number++ {
		start, err := lines.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			if err := check(io.MultiReader(bytes.NewReader(start), &restOfLine{in: lines})); err != nil {
				return fmt.Errorf("%s, line %d: %w", name, number, err)
			}
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", name, textfile.ReadError(err))
		}
	}
}

// restOfLine reads as far as the next line feed.
type restOfLine struct {
	in       *bufio.Reader
	hasEnded bool
}

func (l *restOfLine) Read(data []byte) (int, error) {
	if l.hasEnded {
		return 0, io.EOF
	}
	next, err := l.in.Peek(min(len(data), max(l.in.Buffered(), 1)))
	if end := bytes.IndexByte(next, '\n'); end >= 0 {
		next, l.hasEnded = next[:end+1], true
	}
	_, _ = l.in.Discard(len(next)) // it has just been peeked
	return copy(data, next), err
}
