package wire_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

type item struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	Tags []int     `json:"tags"`
}

type request struct {
	Items []item `json:"items"`
	Name  string `json:"name"`
}

func TestAFaultIsNamedByItsPlace(t *testing.T) {
	for text, phrase := range map[string]string{
		`{"items":[{},{"name":"x"}]}`: `Unknown field "items.1.name". The valid names are: text, at, tags.`,
		`{"items":[{"text":1}]}`:      "items.0.text must be a string, and got number.",
		`{"items":[{"tags":[1.5]}]}`:  "items.0.tags.0 must be a whole number, and got number.",
		`{"items":[{"at":"today"}]}`:  "items.0.at must be a time such as",
		`[]`:                          "Expected a JSON object with named fields, and got array.",
		`{"name":`:                    "not valid JSON",
		`{} {}`:                       "not valid JSON",
	} {
		Refused(t, wire.Unmarshal([]byte(text), new(request)), knowledge.InvalidArgs, phrase)
	}
}

type inMemory struct{ bytes.Buffer }

func (m *inMemory) ReadAt(data []byte, offset int64) (int, error) {
	return bytes.NewReader(m.Bytes()).ReadAt(data, offset)
}

func decodeLarge(text string) (texts []string, err error) {
	var target request
	list := &wire.List[item]{MaxItems: 4, Item: wire.Limits{Objects: 3, Values: 5}}
	if err := wire.UnmarshalLarge(strings.NewReader(text), new(inMemory), &target, list); err != nil {
		return nil, err
	}
	for item, err := range list.Items {
		if err != nil {
			return nil, err
		}
		texts = append(texts, item.Text)
	}
	return append(texts, target.Name), nil
}

func TestAListIsMeasuredAndDecodedApart(t *testing.T) {
	Equal(t, Must(decodeLarge(`{"Items" : [{"text":"]\",{"},{"tags":[1,2,3]},{}],"name":"n"}`)), []string{`]",{`, "", "", "n"})
	Equal(t, Must(decodeLarge(`{"items":null,"name":"n"}`)), []string{"n"})
	for _, rest := range []string{`[{},]}`, `[{} {}]}`, `[{"txt":1}]}`, `[{}}}`, `[{},`, `[]}{}`, `1}`} {
		_, err := decodeLarge(`{"items":` + rest)
		Refused(t, err, knowledge.InvalidArgs)
	}
}

func TestEachExcessIsRefused(t *testing.T) {
	for text, phrase := range map[string]string{
		`{"items":[1,2,3,4,5]}`:                    "items has over 4 items",
		`{"items":[1,[{},{},{},{}]]}`:              "Item 2 of items: The JSON has over 3 objects",
		`{"items":[[1,2,3,4,5,6]]}`:                "over 5 values",
		`{"name":"` + strings.Repeat("x", 5<<20):   "a text of over 256 KiB",
		`{"items":["` + strings.Repeat("x", 5<<20): "a text of over 256 KiB",
	} {
		_, err := decodeLarge(text)
		Refused(t, err, knowledge.TooLarge, phrase)
	}
}
