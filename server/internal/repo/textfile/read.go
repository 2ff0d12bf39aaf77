// Package textfile reads a user's file however it was saved, and is the one place that rewrites one.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"freshet/server/internal/knowledge"
)

const (
	// MaxFileBytes is the size of the largest file that Read reads.
	MaxFileBytes = 4 << 20
	utf8Mark     = "\xEF\xBB\xBF"
)

// ErrNotText refuses bytes in any encoding but UTF-8, and UTF-16 with a byte order mark.
var ErrNotText = knowledge.Errorf(knowledge.InvalidArgs,
	"It is not UTF-8 text, or UTF-16 with a byte order mark, or it holds a NUL byte. Save it as UTF-8.")

// Text is a decoded file, whose lines end in "\n" or "\r\n" as they did.
type Text struct {
	Content  string
	encoding encoding.Encoding
	// endsLinesInCR is set for a file with no "\n" at all, whose Content has "\n" for each "\r".
	endsLinesInCR bool
}

// Read reads a file of up to 4 MiB. Its errors do not name the file, since the caller knows what the user calls it.
func Read(file string) (Text, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return Text{}, ReadError(err)
	case !info.Mode().IsRegular():
		return Text{}, knowledge.Errorf(knowledge.InvalidArgs, "It is not a regular file.")
	case info.Size() > MaxFileBytes:
		return Text{}, knowledge.Errorf(knowledge.TooLarge,
			"It has %d bytes, and the limit for an instruction file is 4 MiB. Split it.", info.Size())
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Text{}, ReadError(err)
	}
	return Decode(data)
}

// ReadOptional reads a file of any size. A missing one is empty.
func ReadOptional(file string) (Text, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Text{}, ReadError(err)
	}
	return Decode(data)
}

// ReadError explains why a file could not be opened. The caller names the file.
func ReadError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return knowledge.Errorf(knowledge.NotFound, "There is no such file. Check the path.")
	}
	return knowledge.Errorf(knowledge.InvalidArgs, "It cannot be read: %v.", causeOf(err))
}

// causeOf drops the file's name from a system error.
func causeOf(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// Decode decodes UTF-8, or the encoding that a byte order mark names.
func Decode(data []byte) (Text, error) {
	text := Text{encoding: encodingOf(data)}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return Text{}, ErrNotText
	}
	text.Content = string(decoded)
	text.endsLinesInCR = strings.Contains(text.Content, "\r") && !strings.Contains(text.Content, "\n")
	if text.endsLinesInCR {
		text.Content = UnixLines(text.Content)
	}
	return text, nil
}

// Reader is Decode for input too large to hold. It leaves invalid UTF-8 for the caller to find.
func Reader(in io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(in, 64<<10), unicode.BOMOverride(transform.Nop))
}

// encodingOf names the encoding, so that a rewrite can use the same. The library's own BOMOverride does not say which it found.
func encodingOf(start []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(start, []byte(utf8Mark)):
		return unicode.UTF8BOM
	case bytes.HasPrefix(start, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(start, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return encoding.Nop
}

// encode returns content as the file's bytes would have it.
func (t Text) encode(content string) ([]byte, error) {
	if t.endsLinesInCR {
		content = strings.ReplaceAll(content, "\n", "\r")
	}
	return t.encoding.NewEncoder().Bytes([]byte(content))
}
