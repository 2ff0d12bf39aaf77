package hook

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"unicode/utf8"

	"freshet/server/internal/assistant"
	"freshet/server/internal/repo/textfile"
)

const (
	// maxInputBytes is how much of a payload is read whole. It holds a tool's whole input, and its result.
	maxInputBytes = 4 << 20
	// Past that, each string keeps only its start, which has room for any path or id.
	keptStringBytes = 4 << 10
)

// Input is what an assistant sent to a hook.
type Input struct {
	data []byte
	// rest is what has not been read of a payload that is too large, or nil.
	rest io.Reader
}

// ReadInput reads a payload, or the start of one that is too large.
func ReadInput(in io.Reader) (Input, error) {
	in = textfile.Reader(in)
	data, err := io.ReadAll(io.LimitReader(in, maxInputBytes+1))
	if len(data) > maxInputBytes {
		return Input{data: data, rest: in}, err
	}
	return Input{data: data}, err
}

// Event is Parse. A payload that is too large is read on until ctx is done, since its event and files may come after the long texts.
func (input Input) Event(ctx context.Context) (Event, bool) {
	if input.rest == nil {
		return Parse(input.data)
	}
	e, isRelevant := Parse(shortened(ctx, io.MultiReader(bytes.NewReader(input.data), input.rest)))
	e.isCut = true
	// If the event's name never came, the guards have their say: a refusal does nothing once a tool has run.
	if e.name == "" && e.tool.action == assistant.Edit {
		e.kind, isRelevant = beforeTool, true
	}
	return e, isRelevant
}

// shortened copies a JSON object without the end of each long string, and with any field that is still too large left empty.
// If it cannot reach the end, it gives the fields that it has read whole. encoding/json cannot skip a value without holding all of it.
func shortened(ctx context.Context, in io.Reader) (short []byte) {
	reader := bufio.NewReaderSize(in, 64<<10)
	var text stringCutter
	var depth, fieldStart, lastComma int
	var isEmptying bool
	for read := 0; len(short) < 4*maxInputBytes; read++ {
		c, err := reader.ReadByte()
		if err != nil || (read >= maxInputBytes && reader.Buffered() == 0 && ctx.Err() != nil) {
			break
		}
		isKept := text.keeps(c)
		switch {
		case text.isOpen:
		case c == ',' && depth == 1:
			lastComma = len(short)
		case c == '{' || c == '[':
			if depth++; depth == 2 {
				fieldStart = len(short) + 1
			}
		case c == '}' || c == ']':
			depth--
		}
		isEmptying = depth > 1 && (isEmptying || len(short) > fieldStart+maxInputBytes)
		if isEmptying {
			short = short[:fieldStart]
		} else if isKept {
			short = append(short, c)
		}
	}
	if depth > 0 {
		return append(short[:lastComma], '}')
	}
	return short
}

// stringCutter follows the strings of a JSON text, byte by byte.
type stringCutter struct {
	isOpen, isCutting bool
	// escaped counts the bytes of an escape that are still to come.
	length, escaped int
}

// keeps reports false for a byte that is past the start of its string. It cuts no character or escape in two.
func (s *stringCutter) keeps(c byte) bool {
	s.length++
	s.isCutting = s.isCutting || (s.isOpen && s.length > keptStringBytes && s.escaped == 0 && utf8.RuneStart(c))
	switch {
	case s.escaped == 1 && c == 'u':
		s.escaped = 4
	case s.escaped > 0:
		s.escaped--
	case c == '\\':
		s.escaped = 1
	case c == '"':
		*s = stringCutter{isOpen: !s.isOpen}
	}
	return !s.isCutting
}
