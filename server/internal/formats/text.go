// Package formats reads instruction files as entries, and reads and writes exports.
package formats

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"freshet/server/internal/knowledge"
)

const maxFileBytes = 4 << 20

// Text is a decoded file, whose lines end in "\n" or "\r\n" as they did.
type Text struct {
	Content  string
	encoding encoding.Encoding
	// endsLinesInCR is set for a file with no "\n" at all, whose Content has "\n" for each "\r".
	endsLinesInCR bool
}

// Encode returns content as the file's bytes would have it.
func (t Text) Encode(content string) ([]byte, error) {
	if t.endsLinesInCR {
		content = strings.ReplaceAll(content, "\n", "\r")
	}
	return t.encoding.NewEncoder().Bytes([]byte(content))
}

// ReadText reads an instruction file in UTF-8 or UTF-16.
func ReadText(file string) (Text, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return Text{}, FileError(err)
	case !info.Mode().IsRegular():
		return Text{}, knowledge.Errorf(knowledge.InvalidArgs, "It is not a regular file.")
	case info.Size() > maxFileBytes:
		return Text{}, knowledge.Errorf(knowledge.TooLarge, "It has %d bytes, and the limit for an instruction file is 4 MiB. Split it.", info.Size())
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Text{}, FileError(err)
	}
	return DecodeText(data)
}

// FileError explains why a file could not be opened. The caller names the file.
func FileError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return knowledge.Errorf(knowledge.NotFound, "There is no such file. Check the path.")
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return knowledge.Errorf(knowledge.InvalidArgs, "It cannot be read: %v.", err)
}

// DecodeText decodes UTF-8 or UTF-16, with or without a byte order mark. It does not guess at other encodings.
func DecodeText(data []byte) (Text, error) {
	text := Text{encoding: detectEncoding(data)}
	decoded := bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF"))
	var err error
	if isUTF16(text.encoding) {
		decoded, err = text.encoding.NewDecoder().Bytes(data)
	}
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return Text{}, errNotText
	}
	text.Content = string(decoded)
	if text.endsLinesInCR = strings.Contains(text.Content, "\r") && !strings.Contains(text.Content, "\n"); text.endsLinesInCR {
		text.Content = WithUnixLines(text.Content)
	}
	return text, nil
}

var errNotText = knowledge.Errorf(knowledge.InvalidArgs, "It is not UTF-8 or UTF-16 text, or it holds a NUL byte. Save it as UTF-8.")

func detectEncoding(start []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(start, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(start, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(start, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case len(start) >= 4 && start[0] != 0 && start[1] == 0 && start[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(start) >= 4 && start[0] == 0 && start[1] != 0 && start[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

func isUTF16(e encoding.Encoding) bool { return e != encoding.Nop && e != unicode.UTF8BOM }

// decodeStream is DecodeText for input too large to hold. It leaves invalid UTF-8 for the caller to find.
func decodeStream(in io.Reader) io.Reader {
	start := make([]byte, 4)
	n, _ := io.ReadFull(in, start) // a read error recurs on the next read
	if detected := detectEncoding(start[:n]); isUTF16(detected) {
		return detected.NewDecoder().Reader(io.MultiReader(bytes.NewReader(start[:n]), in))
	}
	return io.MultiReader(bytes.NewReader(bytes.TrimPrefix(start[:n], []byte("\xEF\xBB\xBF"))), in)
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithUnixLines returns text with every line ending as "\n".
func WithUnixLines(text string) string { return lineEndings.Replace(text) }
