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
var lineLimits = wire.Limits{StringBytes: knowledge.MaxContentBytes, Objects: 100_000, ObjectBytes: 64}

// eachPiece hands over each line in pieces of at most shortLineBytes, so that none is ever held whole.
func eachPiece(name string, in io.Reader, checks ...pieceCheck) error {
	lines := bufio.NewReaderSize(textfile.Reader(in), shortLineBytes)
	isFirst := true
	for number := 1; ; {
		piece, readErr := lines.ReadSlice('\n')
		isLast := !errors.Is(readErr, bufio.ErrBufferFull)
		for _, check := range checks {
			if err := check(piece, isFirst, isLast); err != nil {
				return fmt.Errorf("%s, line %d: %w", name, number, err)
			}
		}
		switch {
		case errors.Is(readErr, io.EOF):
			return nil
		case isLast && readErr != nil:
			return fmt.Errorf("%s: %w", name, textfile.ReadError(readErr))
		case isLast:
			number++
		}
		isFirst = isLast
	}
}

// pieceCheck looks at a piece of a line.
type pieceCheck func(piece []byte, isFirst, isLast bool) error

// CheckLines reads a stream to its end, or as far as a line that can be no entry. name is for messages.
func CheckLines(name string, in io.Reader) error {
	return eachPiece(name, in, lengthCheck(), shapeCheck())
}

func lengthCheck() pieceCheck {
	length := 0
	return func(piece []byte, isFirst, _ bool) error {
		if isFirst {
			length = 0
		}
		length += len(piece)
		if length > maxLineBytes {
			return knowledge.Errorf(knowledge.TooLarge, "It is over the limit of 512 MiB. Put one entry on each line.")
		}
		return nil
	}
}

// shapeCheck refuses a long line that can be no entry, before it is held in memory to be decoded.
func shapeCheck() pieceCheck {
	var meter wire.Meter
	return func(piece []byte, isFirst, isLast bool) error {
		if isFirst && isLast {
			return nil
		}
		if isFirst && !bytes.HasPrefix(bytes.TrimSpace(piece), []byte("{")) {
			return errNotOneObject
		}
		if isFirst {
			meter = wire.Meter{Limits: lineLimits}
		}
		_, err := meter.Write(piece)
		return err
	}
}
