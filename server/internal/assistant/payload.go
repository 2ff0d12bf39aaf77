package assistant

import (
	"encoding/json"
	"strings"

	"freshet/server/internal/repo/textfile"
)

// Payload is a hook's input, by field name as it was sent, and also with case and underscores removed, since assistants use both styles.
type Payload map[string]json.RawMessage

// ReadPayload reads a hook's input. It reports false for anything but a JSON object.
func ReadPayload(input []byte) (Payload, bool) {
	text, err := textfile.Decode(input) // on Windows it may start with a byte order mark
	var raw Payload
	if err != nil || json.Unmarshal([]byte(text.Content), &raw) != nil {
		return nil, false
	}
	p := Payload{}
	for name, value := range raw {
		p[name] = value
		p[strings.ToLower(strings.ReplaceAll(name, "_", ""))] = value
	}
	return p, true
}

// Has reports whether the payload has a field.
func (p Payload) Has(name string) bool { return p[name] != nil }

// Text returns a field, or "" if it is anything but a string.
func (p Payload) Text(name string) (text string) {
	_ = json.Unmarshal(p[name], &text)
	return text
}
