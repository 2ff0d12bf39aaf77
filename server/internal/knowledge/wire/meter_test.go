package wire_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type item struct {
	Text string `json:"text"`
}

// measure writes a byte at a time, so that every token is split.
func measure(text string) (*wire.Meter, error) {
	limits := wire.Limits{Bytes: 100, StringBytes: 8, Objects: 3, Values: 5}
	meter := &wire.Meter{Limits: limits, Lists: map[string]*wire.List{"items": {MaxItems: 4, Item: limits}}}
	_, err := io.Copy(meter, iotest.OneByteReader(strings.NewReader(text)))
	return meter, err
}

func decodeItems(text string) (texts []string, err error) {
	meter := Must(measure(text))
	for item, err := range wire.Items[item](strings.NewReader(text), meter.Lists["items"]) {
		if err != nil {
			return texts, err
		}
		texts = append(texts, item.Text)
	}
	return texts, nil
}

func TestAListIsMeasuredAndDecodedApart(t *testing.T) {
	const text = `{"a":"items","params":{"items" : [{"text":"]\",{"},` +
		`{"text":"\u0041\u0041\u0041\u0041\u0041\u0041\u0041\\"},{},{}],"b":[1]}}`
	rest := Must(Must(measure(text)).WithoutLists(strings.NewReader(text)))
	Equal(t, string(rest), `{"a":"items","params":{"items" : [],"b":[1]}}`)
	Equal(t, Must(decodeItems(text)), []string{`]",{`, `AAAAAAA\`, "", ""})
}

func TestABrokenListIsRefused(t *testing.T) {
	for _, list := range []string{`[{},]`, `[{} {}]`, `[{"txt":1}]`, `[{}}`} {
		_, err := decodeItems(`{"params":{"items":` + list + `}}`)
		Refused(t, err, knowledge.InvalidArgs, "of items")
	}
	const cut = `{"params":{"items":[{},`
	rest := Must(Must(measure(cut)).WithoutLists(strings.NewReader(cut)))
	Refused(t, wire.Unmarshal(rest, new(wire.Object)), knowledge.InvalidArgs, "not valid JSON")
}

func TestTheMeterRefusesEachExcess(t *testing.T) {
	for text, phrase := range map[string]string{
		`{"params":{"items":[1,2,3,4,5]}}`:        "over 4 items",
		`{"params":{"items":[1,[{},{},{},{}]]}}`:  "Item 2 of items has over 3 objects",
		`{"params":{"Items":[{},{}]}}`:            "over 3 objects",
		`{"params":{"items":[],"items":[{},{}]}}`: "over 3 objects",
		`[1,2,3,4,5,6,7]`:                         "over 5 values",
		`"1234\n6789`:                             "a text of over",
		strings.Repeat(" ", 101):                  "MiB",
	} {
		_, err := measure(text)
		Refused(t, err, knowledge.TooLarge, phrase)
	}
}
