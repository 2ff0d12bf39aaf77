package exchange

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"unicode/utf8"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

const exportFormat = 1

var errNotOneObject = knowledge.Errorf(knowledge.InvalidArgs,
	"That is not one whole JSON object. Put each entry on a line of its own, with no comments, commas or brackets around it.")

// Export is the entries, tombstones and tasks on sections of an export, or of one page of it.
type Export struct {
	Records      []knowledge.Record
	Tombstones   []knowledge.Tombstone
	SectionTasks []knowledge.Task
}

// exportLine is any line of an export: the header, a tombstone, a task on a section or an entry.
type exportLine struct {
	Format      *int                 `json:"freshet_export,omitzero"`
	Purged      *knowledge.Tombstone `json:"purged,omitzero"`
	SectionTask *knowledge.Task      `json:"section_task,omitzero"`
	knowledge.Record
	// These let the output of `show --json` be imported as it is.
	OK                bool `json:"ok,omitzero"`
	ReferencesChecked bool `json:"references_checked,omitzero"`
}

// header is the first line of an export.
var header = fmt.Sprintf("{\"freshet_export\":%d}\n", exportFormat)

// writeLines writes a line for each entry, tombstone and task on a section.
func (e Export) writeLines(out io.Writer) error {
	var lines bytes.Buffer
	for _, record := range e.Records {
		lines.Write(append(wire.Marshal(record), '\n'))
	}
	for _, tombstone := range e.Tombstones {
		lines.Write(append(wire.Marshal(map[string]any{"purged": tombstone}), '\n'))
	}
	for _, task := range e.SectionTasks {
		lines.Write(append(wire.Marshal(map[string]any{"section_task": task}), '\n'))
	}
	_, err := lines.WriteTo(out)
	return err
}

// readLines reads the lines of an export, or plain lines with an entry each. name is for messages.
func readLines(name string, in io.Reader) iter.Seq2[exportLine, error] {
	return func(yield func(exportLine, error) bool) {
		lines := bufio.NewScanner(textfile.Reader(in))
		lines.Buffer(nil, maxLineBytes+1)
		for number := 1; lines.Scan(); number++ {
			text := bytes.TrimSpace(lines.Bytes())
			if len(text) == 0 {
				continue
			}
			line, err := parseLine(text)
			line.ReadFrom = fmt.Sprintf("%s, line %d", name, number)
			if err != nil {
				yield(line, fmt.Errorf("%s: %w", line.ReadFrom, err))
				return
			}
			if line.Format == nil && !yield(line, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(exportLine{}, fmt.Errorf("%s: %w", name, textfile.ReadError(err)))
		}
	}
}

func parseLine(text []byte) (line exportLine, err error) {
	if !utf8.Valid(text) {
		return line, textfile.ErrNotText
	}
	err = wire.Unmarshal(text, &line)
	switch {
	case err != nil && !json.Valid(text):
		return line, errNotOneObject
	case err == nil && line.Format != nil && *line.Format != exportFormat:
		return line, knowledge.Errorf(knowledge.InvalidArgs,
			"This export has format %d, and this Freshet reads format %d. Update Freshet.", *line.Format, exportFormat)
	}
	line.Warnings = nil
	return line, err
}

var (
	headerLine = lazy.Regexp(`^\s*\{\s*"freshet_export"\s*:`)
	entryLine  = lazy.Regexp(`^\s*\{\s*"(freshet_export|id|kind|title|content)"\s*:`)
)

// HoldsJSONLines reports whether a file starts as an export or a plain entry line does, whatever it is called.
func HoldsJSONLines(location string) bool { return entryLine().Match(startOf(location)) }

// startOf returns the first text of a regular file, or nothing.
func startOf(location string) []byte {
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(location)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	start, _ := io.ReadAll(io.LimitReader(textfile.Reader(file), 100))
	return start
}
