package wire

import (
	"cmp"

	"freshet/server/internal/knowledge"
)

// Limits bound what decoding a text can cost: three bytes of JSON may become an object of hundreds. 0 means no limit.
type Limits struct {
	Bytes, StringBytes, Objects, Values int64
	// ObjectBytes, if set, allows more than Objects in a text that has this many bytes for each.
	ObjectBytes int64
}

// List is an array in a request's params that is decoded an item at a time, so that each item has limits of its own.
type List struct {
	MaxItems int
	Item     Limits
	// Start and End are the offsets of its brackets. They are 0 until those are found.
	Start, End int64

	name   string
	commas int
}

// listDepth is the depth of a List's items: in an array, in the params, in the request.
const listDepth = 3

// tally is how much of some Limits has been used.
type tally struct{ bytes, objects, values int64 }

// Meter is a writer that refuses a JSON text as soon as it passes a limit, and keeps none of it. Syntax is left to the decoder.
type Meter struct {
	// Limits are for all of the text that is not in one of Lists.
	Limits Limits
	Lists  map[string]*List

	offset     int64
	depth      int
	rest, item tally
	list       *List

	inString, afterBackslash bool
	// stringBytes is never more than the decoded string has.
	stringBytes int64
	// lastString is the start of the latest string outside a list, which before a bracket is the array's name.
	lastString []byte
}

// The bytes that mean something to a Meter, in a string and outside one.
var (
	stringMarks = [256]bool{'"': true, '\\': true}
	marks       = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, ',': true}
)

func (m *Meter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		var taken int
		if m.inString {
			taken = m.readString(rest)
		} else {
			taken = m.readToMark(rest)
		}
		rest = rest[taken:]
		m.offset += int64(taken)
		m.used().bytes += int64(taken)
		if err := m.check(); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (m *Meter) used() *tally {
	if m.list != nil {
		return &m.item
	}
	return &m.rest
}

func lengthBefore(data []byte, marks *[256]bool) int {
	for i, b := range data {
		if marks[b] {
			return i
		}
	}
	return len(data)
}

// readString takes a string as far as its next escape or its end, and returns how many bytes that was.
func (m *Meter) readString(data []byte) int {
	if m.afterBackslash {
		m.afterBackslash = false
		m.stringBytes++
		if data[0] == 'u' {
			m.stringBytes -= int64(len("0000"))
		}
		return 1
	}
	const longestName = 32
	length := lengthBefore(data, &stringMarks)
	m.stringBytes += int64(length)
	if m.list == nil {
		m.lastString = append(m.lastString, data[:min(length, longestName-len(m.lastString))]...)
	}
	if length == len(data) {
		return length
	}
	m.afterBackslash = data[length] == '\\'
	m.inString = m.afterBackslash
	return length + 1
}

// readToMark takes the bytes up to the next one that gives the text its shape, and that one.
func (m *Meter) readToMark(data []byte) int {
	length := lengthBefore(data, &marks)
	if length == len(data) {
		return length
	}
	switch data[length] {
	case '"':
		m.inString = true
		m.stringBytes = 0
		m.lastString = m.lastString[:0]
	case '{':
		m.depth++
		m.used().objects++
	case '[':
		m.depth++
		m.openList(m.offset + int64(length))
	case '}', ']':
		if m.list != nil && m.depth == listDepth {
			m.list.End = m.offset + int64(length)
			m.list = nil
		}
		m.depth--
	case ',':
		m.used().values++
		if m.list != nil && m.depth == listDepth {
			m.list.commas++
			m.item = tally{}
		}
	}
	return length + 1
}

func (m *Meter) openList(offset int64) {
	list := m.Lists[string(m.lastString)]
	if m.depth != listDepth || list == nil || list.Start != 0 {
		return
	}
	list.name = string(m.lastString)
	list.Start = offset
	m.list = list
	m.item = tally{}
}

func (m *Meter) check() error {
	limits, used := &m.Limits, m.used()
	if m.list != nil {
		limits = &m.list.Item
	}
	isOver := func(count, limit int64) bool { return limit > 0 && count > limit }
	switch {
	case m.list != nil && m.list.commas >= m.list.MaxItems:
		return knowledge.Errorf(knowledge.TooLarge,
			"%s has over %d items, which is the limit. Send it in parts.", m.list.name, m.list.MaxItems)
	case isOver(m.stringBytes, limits.StringBytes):
		return m.refuse("a text of over %d KiB", limits.StringBytes>>10)
	case isOver(used.bytes, limits.Bytes):
		return m.refuse("over %d MiB", limits.Bytes>>20)
	case isOver(used.objects, limits.Objects) && used.objects*cmp.Or(limits.ObjectBytes, used.bytes) > used.bytes:
		return m.refuse("over %d objects", limits.Objects)
	case isOver(used.values, limits.Values):
		return m.refuse("over %d values", limits.Values)
	}
	return nil
}

func (m *Meter) refuse(excess string, limit int64) error {
	const advice = ", which is the limit. Split it into smaller parts."
	if m.list == nil {
		return knowledge.Errorf(knowledge.TooLarge, "The JSON has "+excess+advice, limit)
	}
	return knowledge.Errorf(knowledge.TooLarge, "Item %d of %s has "+excess+advice, m.list.commas+1, m.list.name, limit)
}
