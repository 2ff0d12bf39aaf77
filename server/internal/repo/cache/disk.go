package cache

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"freshet/server/internal/knowledge"
)

// header is a file's first line. It matches only if the file is whole, and is the one that was saved for the key.
func header(key Key, body string) string {
	return fmt.Sprint(knowledge.Digest(build, key.Name, knowledge.Digest(key.Inputs...)), " ", xxhash.Sum64String(body))
}

// Load returns the result that was saved for a key.
func Load[T any](c *Cache, key Key) (result T, ok bool) {
	if c.dir == "" {
		return result, false
	}
	first, body, hasHeader := strings.Cut(readString(filepath.Join(c.dir, key.Name)), "\n")
	if !hasHeader || first != header(key, body) {
		return result, false
	}
	if text, isText := any(&result).(*string); isText {
		*text = body
		return result, true
	}
	err := json.Unmarshal([]byte(body), &result)
	return result, err == nil
}

// Save replaces the result on disk: a string as it is, and anything else as JSON. If that fails, the next run is only slower.
func Save[T any](c *Cache, key Key, result T) {
	if c.dir == "" {
		return
	}
	body, isText := any(result).(string)
	if !isText {
		data, err := json.Marshal(result)
		if err != nil {
			return
		}
		body = string(data)
	}
	_ = replace(filepath.Join(c.dir, key.Name), header(key, body), body)
}

// readString reads as much of a file as it can without holding it twice, as converting os.ReadFile's bytes would.
func readString(location string) string {
	file, err := os.Open(location)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, _ = io.CopyN(&text, file, info.Size()) // told the size, it takes no large buffer for a small file
	return text.String()
}

// replace renames a draft into place, so that no reader meets half a file. It need not sync, since a damaged file is a miss.
func replace(location, header, body string) error {
	if err := os.MkdirAll(filepath.Dir(location), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(location), "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // it is gone if all went well
	_, headerErr := draft.WriteString(header + "\n")
	_, bodyErr := draft.WriteString(body)
	if err := errors.Join(headerErr, bodyErr, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), location)
}
