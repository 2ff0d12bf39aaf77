// Package wire is the JSON that every interface speaks: strict coming in, compact going out.
package wire

import (
	"bytes"
	"encoding/json"
	"fmt"

	"freshet/server/internal/knowledge"
)

// Marshal returns compact JSON in which <, > and & stay readable.
// Freshet's own types always encode, so a failure is a bug and panics.
func Marshal(value any) []byte { return appendJSON(nil, value) }

func appendJSON(start []byte, value any) []byte {
	out := bytes.NewBuffer(start)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Errorf("encoding %T: %w", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Success returns result, which must encode as an object, with "ok":true as its first field.
func Success(result any) []byte {
	const start = `{"ok":true`
	joined := appendJSON([]byte(start), result)
	if len(joined) == len(start+"{}") {
		return []byte(start + "}")
	}
	joined[len(start)] = ',' // in place of the result's own brace
	return joined
}

// ErrorBody is a failure as every interface reports it.
type ErrorBody knowledge.Error

// Failure returns the JSON of a failed call.
func Failure(err error) []byte {
	return Marshal(struct {
		OK    bool      `json:"ok"`
		Error ErrorBody `json:"error"`
	}{false, ErrorBody(*knowledge.AsError(err))})
}
