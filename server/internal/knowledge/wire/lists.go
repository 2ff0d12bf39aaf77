package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
)

// WithoutLists returns the text that was written to the meter, with its Lists empty. in must hold that text.
func (m *Meter) WithoutLists(in io.ReaderAt) ([]byte, error) {
	var parts []io.Reader
	var from int64
	for _, list := range slices.SortedFunc(maps.Values(m.Lists), func(a, b *List) int { return cmp.Compare(a.Start, b.Start) }) {
		if list.Start == 0 {
			continue
		}
		parts = append(parts, io.NewSectionReader(in, from, list.Start+1-from))
		// A list that never ends takes the rest of the text with it, and leaves a bracket open for the decoder to refuse.
		from = cmp.Or(list.End, m.offset)
	}
	parts = append(parts, io.NewSectionReader(in, from, m.offset-from))
	return io.ReadAll(io.MultiReader(parts...))
}

// Items decodes a List from the text that it was found in, as strictly as Unmarshal. It reads the text anew each time.
func Items[T any](in io.ReaderAt, list *List) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if list.End == 0 {
			return
		}
		decoder := json.NewDecoder(io.NewSectionReader(in, list.Start, list.End+1-list.Start))
		decoder.DisallowUnknownFields()
		_, err := decoder.Token()
		number := 1
		for ; err == nil && decoder.More(); number++ {
			var item T
			if err = decoder.Decode(&item); err != nil {
				break
			}
			if !yield(item, nil) {
				return
			}
		}
		// More is also false when reading fails, which must not pass for the list's end.
		if err == nil {
			_, err = decoder.Token()
		}
		if err != nil {
			var none T
			yield(none, fmt.Errorf("Item %d of %s: %w", number, list.name, explain(err, nil, &none)))
		}
	}
}
