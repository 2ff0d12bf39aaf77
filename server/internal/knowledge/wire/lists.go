package wire

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"freshet/server/internal/knowledge"
)

// List is an array of a large text that is decoded an item at a time, so that each item has limits of its own.
type List[T any] struct {
	MaxItems int
	Item     Limits

	name       string
	text       io.ReaderAt
	start, end int64
}

// Copy is where a large text is kept, to be read again.
type Copy interface {
	io.Writer
	io.ReaderAt
}

// UnmarshalLarge is Unmarshal for a text too large to hold. It measures the lists as they arrive, and leaves them in the copy.
// Nothing else in target may be an array, since nothing else is measured.
func UnmarshalLarge(in io.Reader, text Copy, target any, lists ...anyList) error {
	var finders []*json.Unmarshalers
	for _, list := range lists {
		finders = append(finders, list.finder(text))
	}
	decoder := newDecoder(bufio.NewReaderSize(io.TeeReader(in, text), 64<<10))
	if err := json.UnmarshalDecode(decoder, target, options, json.WithUnmarshalers(json.JoinUnmarshalers(finders...))); err != nil {
		return explain(err, "")
	}
	return checkEnd(decoder)
}

type anyList interface {
	finder(text io.ReaderAt) *json.Unmarshalers
}

// finder takes the place of decoding a []T.
func (l *List[T]) finder(text io.ReaderAt) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *[]T) error {
		if decoder.PeekKind() != '[' {
			return errors.ErrUnsupported
		}
		l.name, l.text = decoder.StackPointer().LastToken(), text
		_, _ = decoder.ReadToken() // it is the bracket
		l.start = decoder.InputOffset() - 1
		for number := 1; decoder.PeekKind() != ']'; number++ {
			if number > l.MaxItems {
				return knowledge.Errorf(knowledge.TooLarge,
					"%s has over %d items, which is the limit. Send it in parts.", l.name, l.MaxItems)
			}
			if err := l.Item.skipValue(decoder); err != nil {
				return l.errorAt(number, err)
			}
		}
		_, err := decoder.ReadToken()
		l.end = decoder.InputOffset()
		return err
	})
}

// Items decodes the list, as strictly as Unmarshal. It reads the text anew each time.
func (l *List[T]) Items(yield func(T, error) bool) {
	if l.end == 0 {
		return
	}
	decoder := newDecoder(io.NewSectionReader(l.text, l.start, l.end-l.start))
	_, _ = decoder.ReadToken() // a failure to read recurs below
	for number := 1; decoder.PeekKind() != ']'; number++ {
		var item T
		if err := json.UnmarshalDecode(decoder, &item, options); err != nil {
			yield(item, l.errorAt(number, err))
			return
		}
		if !yield(item, nil) {
			return
		}
	}
}

func (l *List[T]) errorAt(number int, err error) error {
	return knowledge.AsError(fmt.Errorf("Item %d of %s: %w", number, l.name, explain(err, "")))
}
