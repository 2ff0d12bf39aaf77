package exchange

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// exportKeys are the front-matter keys that an exported file has beside an entry's own.
var exportKeys = []string{"freshet_id", "version", "kind", "origin"}

// IsMarkdownExport reports whether a location on disk is an export's folder, or one of its files.
func IsMarkdownExport(location string) bool {
	if hasManifest(location) {
		return true
	}
	text, _ := textfile.Read(location) // what cannot be read is left for the other importer to report
	keys, _ := markdown.ParseKeys(text.Content)
	return keys.Get("freshet_id").Name != ""
}

// markdownFiles lists the entries' files in an export. A README that somebody added is not one.
func markdownFiles(location string) (files []string, err error) {
	err = filepath.WalkDir(location, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(file), ".md") && entry.Name() != "README.md" {
			files = append(files, file)
		}
		return err
	})
	return files, err
}

// ReadMarkdown adds the entries of a Markdown export.
func (e *Export) ReadMarkdown(location string) error {
	files, err := markdownFiles(location)
	if err != nil {
		return fmt.Errorf("%s: %w", location, textfile.ReadError(err))
	}
	for _, file := range files {
		record, err := readMarkdownFile(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		e.Records = append(e.Records, record)
	}
	return nil
}

// isConverted reports whether git or an editor has changed all of a file's line ends, since front matter is written with "\n".
func isConverted(text string) bool { return strings.HasPrefix(text, "---\r") }

// readMarkdownFile reads one entry's file.
func readMarkdownFile(file string) (knowledge.Record, error) {
	record := knowledge.Record{ReadFrom: file}
	read, err := textfile.Read(file)
	if err != nil {
		return record, err
	}
	text := read.Content
	if isConverted(text) {
		text = textfile.UnixLines(text)
	}
	keys, _, _ := readKeys(text) // parseDocument reports the faults
	record.ID, record.Kind = keys.Get("freshet_id").Text(), knowledge.Kind(keys.Get("kind").Text())
	record.Version, _ = strconv.Atoi(keys.Get("version").Text()) // with none, it is no edit of a known version
	if origin := keys.Get("origin").Text(); origin != "" {
		if err := wire.Unmarshal([]byte(origin), &record.Origin); err != nil {
			return record, fmt.Errorf("origin: %w", err)
		}
	}
	// A stand-in title lets the other keys be checked in any order.
	fields, faults := parseDocument(text, knowledge.Fields{Kind: record.Kind, Title: "-"}, exportKeys)
	record.Fields, record.Title = fields, keys.Get("title").Text()
	return record, FirstFault(text, faults)
}
