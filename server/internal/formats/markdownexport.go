package formats

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
	"freshet/server/internal/markdown"
	"freshet/server/internal/wire"
)

// markdownMarker is the file that shows a folder to be a Markdown export. It lists what was written, with hashes.
const markdownMarker = ".freshet-export"

// exportKeys are the front-matter keys that an exported file has beside an entry's own.
var exportKeys = []string{"freshet_id", "version", "kind", "origin"}

// WriteMarkdown writes a file for each entry. In an earlier export's folder it removes the files that
// it wrote then and does not write now. It refuses to replace or remove one that was edited since.
func WriteMarkdown(folder string, entries []knowledge.Entry) error {
	earlier, err := untouchedExport(folder)
	if err != nil {
		return err
	}
	written := map[string]string{}
	for _, entry := range entries {
		name, text := markdownFile(entry)
		written[name] = text
	}
	for name, isUntouched := range earlier {
		if !isUntouched && !holdsEntry(filepath.Join(folder, name), entries) {
			return knowledge.Errorf(knowledge.Conflict, "%s was edited since it was exported, and nothing was written. Import the folder first, or delete that file.", filepath.Join(folder, name))
		}
	}
	var manifest []string
	for name, text := range written {
		file := filepath.Join(folder, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			return knowledge.Errorf(knowledge.InvalidArgs, "The export is incomplete (%v). Give --out a folder that can be written.", err)
		}
		manifest = append(manifest, name+" "+knowledge.TextHash(text)+"\n")
	}
	for name := range earlier {
		if _, kept := written[name]; !kept {
			_ = os.Remove(filepath.Join(folder, name)) // it may be gone already
		}
	}
	slices.Sort(manifest)
	return checkout.ReplaceFile(filepath.Join(folder, markdownMarker), []byte(strings.Join(manifest, "")), 0o644)
}

// untouchedExport maps each file that the last export wrote in a folder to whether it is still as written.
func untouchedExport(folder string) (map[string]bool, error) {
	manifest, err := os.ReadFile(filepath.Join(folder, markdownMarker))
	if others, _ := os.ReadDir(folder); err != nil && len(others) > 0 {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s holds other files. Give --out a new or empty folder, or that of an earlier export.", folder)
	}
	files := map[string]bool{}
	for line := range strings.Lines(string(manifest)) {
		if name, hash, _ := strings.Cut(strings.TrimSpace(line), " "); filepath.IsLocal(name) && strings.HasSuffix(name, ".md") {
			text, err := os.ReadFile(filepath.Join(folder, name))
			files[name] = err != nil || knowledge.TextHash(string(text)) == hash
		}
	}
	return files, nil
}

// holdsEntry reports whether an edited file's changes have been imported.
func holdsEntry(file string, entries []knowledge.Entry) bool {
	record, err := readMarkdownFile(file)
	return err == nil && slices.ContainsFunc(entries, func(e knowledge.Entry) bool { return e.ID == record.ID && e.Equal(record.Fields) })
}

// markdownFile returns the name, within an export, and the text of an entry's file.
func markdownFile(entry knowledge.Entry) (name, text string) {
	header := headerOf(entry.Fields)
	header.ID, header.Version, header.Kind = entry.ID, entry.Version, entry.Kind
	if entry.Origin != nil {
		header.Origin = string(wire.Marshal(entry.Origin))
	}
	// The folders echo the entry's path for the reviewer. Only the front matter is read back.
	var folders []string
	for segment := range strings.SplitSeq(string(entry.NodePath), "/") {
		if len(folders) < 6 && segment != "" {
			folders = append(folders, slug(segment))
		}
	}
	return path.Join(append(folders, slug(entry.Title)+"."+entry.ID+".md")...), header.above(entry.Content)
}

var reservedOnWindows = lazy.Regexp(`^(con|prn|aux|nul|com\d|lpt\d)?$`)

// slug makes a short file name that every system takes.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	if short := strings.TrimSuffix(string(name[:min(len(name), 40)]), "-"); !reservedOnWindows().MatchString(short) {
		return short
	}
	return string(name) + "_"
}

// IsMarkdownExport reports whether a location on disk is an export's folder, or one of its files.
func IsMarkdownExport(location string) bool {
	if _, err := os.Stat(filepath.Join(location, markdownMarker)); err == nil {
		return true
	}
	text, _ := ReadText(location) // what cannot be read is left for the other importer to report
	keys, _ := markdown.ParseKeys(text.Content)
	return keys.Get("freshet_id").Name != ""
}

// markdownFiles lists the entries' files in an export. A README that somebody added is not one.
func markdownFiles(location string) (files []string, err error) {
	err = filepath.WalkDir(location, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(file, ".md") && entry.Name() != "README.md" {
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
		return fmt.Errorf("%s: %w", location, FileError(err))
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

// readMarkdownFile reads one entry's file.
func readMarkdownFile(file string) (knowledge.Record, error) {
	record := knowledge.Record{Source: file}
	read, err := ReadText(file)
	if err != nil {
		return record, err
	}
	text := read.Content
	// Front matter is written with \n, so if it has \r\n, git or an editor has converted the whole file.
	if strings.HasPrefix(text, "---\r") {
		text = WithUnixLines(text)
	}
	keys, _ := markdown.ParseKeys(text)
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
