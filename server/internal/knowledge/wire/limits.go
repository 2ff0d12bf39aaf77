package wire

import (
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"freshet/server/internal/knowledge"
)

// maxTokenBytes holds the longest text with every byte of it escaped, and what the decoder reads ahead.
const maxTokenBytes = 8 * knowledge.MaxContentBytes

var errLongText = tooMuch("a text of over %d KiB", knowledge.MaxContentBytes>>10)

// Limits bound what decoding a value can cost, which its size does not: three bytes of JSON may become a struct of hundreds.
type Limits struct {
	// Values may be 0, for any number.
	Objects, Values int64
	// ObjectBytes, if set, allows more than Objects in a value that has this many bytes for each.
	ObjectBytes int64
}

// Check refuses a stream that is not one JSON value within the limits. It keeps none of it.
func (l Limits) Check(in io.Reader) error {
	decoder := newDecoder(in)
	if err := l.skipValue(decoder); err != nil {
		return explain(err, "")
	}
	return checkEnd(decoder)
}

func checkEnd(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadToken()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return explain(cmp.Or(err, errors.New("more text follows the object")), "")
}

func (l Limits) skipValue(decoder *jsontext.Decoder) error {
	depth, start := decoder.StackDepth(), decoder.InputOffset()
	var objects, values int64
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		if token.Kind() == '{' {
			objects++
		}
		// An even length in an object means that a field's value has just ended.
		if kind, length := decoder.StackIndex(decoder.StackDepth()); length > 0 && (kind != '{' || length%2 == 0) {
			values++
		}
		hasRoom := l.ObjectBytes > 0 && objects*l.ObjectBytes <= decoder.InputOffset()-start
		switch {
		case objects > l.Objects && !hasRoom:
			return tooMuch("over %d objects", l.Objects)
		case values > l.Values && l.Values > 0:
			return tooMuch("over %d values", l.Values)
		case decoder.StackDepth() == depth:
			return nil
		}
	}
}

func tooMuch(excess string, limit int64) error {
	return knowledge.Errorf(knowledge.TooLarge, "The JSON has "+excess+", which is the limit. Split it into smaller parts.", limit)
}

// newDecoder returns a decoder that refuses an overlong token, which it would otherwise hold whole.
func newDecoder(in io.Reader) *jsontext.Decoder {
	limited := &tokenLimit{in: in}
	limited.decoder = jsontext.NewDecoder(limited, options)
	return limited.decoder
}

type tokenLimit struct {
	in      io.Reader
	decoder *jsontext.Decoder
	read    int64
}

func (t *tokenLimit) Read(data []byte) (int, error) {
	if t.read-t.decoder.InputOffset() > maxTokenBytes {
		return 0, errLongText
	}
	count, err := t.in.Read(data)
	t.read += int64(count)
	return count, err
}
