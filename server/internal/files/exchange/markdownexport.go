package exchange

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

// manifestName is the file that shows a folder to be a Markdown export. It lists what was written, with hashes.
const manifestName = ".freshet-export"

// manifest maps each file of an export to the hashes that it may have: one, or two while it is being replaced.
type manifest map[string][]string

func hasManifest(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, manifestName))
	return err == nil
}

// WriteMarkdown writes a file for each entry. In an earlier export's folder it removes the files that
// it wrote then and does not write now. It refuses to replace or remove one that was edited since.
func WriteMarkdown(ctx context.Context, folder string, entries []knowledge.Entry) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "Nothing was exported (%v). Give --out a folder that can be written.", err)
	}
	unlock, err := textfile.Lock(ctx, filepath.Join(folder, "export"))
	if err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "Nothing was exported (%v). Give --out a folder that can be written.", err)
	}
	defer unlock()
	earlier, err := readManifest(folder)
	if err != nil {
		return err
	}
	texts, written, during := map[string]string{}, manifest{}, maps.Clone(earlier)
	for _, entry := range entries {
		name, text := markdownFile(entry)
		texts[name] = text
		written[name] = []string{knowledge.TextHash(text)}
		during[name] = append(during[name], written[name]...)
	}
	current, err := readReplaceable(folder, during, entries)
	if err != nil {
		return err
	}
	// The manifest first allows both the old texts and the new, so an export that is interrupted does not block the next.
	if err := during.write(ctx, folder); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(during)) {
		if err := renew(ctx, filepath.Join(folder, name), current[name], texts[name]); err != nil {
			return err
		}
	}
	return written.write(ctx, folder)
}

// renew gives a file its new text, or with none removes it.
func renew(ctx context.Context, location, current, text string) error {
	file := textfile.At(location, textfile.Shared)
	switch {
	case current == text:
		return nil
	case text == "":
		return file.Remove(ctx, current)
	case isConverted(current):
		text = textfile.KeepLineEnds(current, textfile.WithoutCRLF(text))
	}
	return file.Rewrite(ctx, current, text)
}

// readReplaceable returns the texts of a manifest's files, unless one of them holds work that would be lost.
func readReplaceable(folder string, files manifest, entries []knowledge.Entry) (map[string]string, error) {
	texts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		location := filepath.Join(folder, name)
		text, err := textfile.ReadOptional(location)
		isUntouched := err == nil && (text.Content == "" || slices.Contains(files[name], knowledge.TextHash(text.Content)))
		if !isUntouched && !holdsEntry(location, entries) {
			return nil, knowledge.Errorf(knowledge.Conflict,
				"%s was edited since it was exported, and nothing was written. Import the folder first, or delete that file.", location)
		}
		if err := textfile.At(location, textfile.Shared).CheckWritable(); err != nil {
			return nil, err
		}
		texts[name] = text.Content
	}
	return texts, nil
}

// holdsEntry reports whether an edited file's changes have been imported.
func holdsEntry(file string, entries []knowledge.Entry) bool {
	record, err := readMarkdownFile(file)
	return err == nil && slices.ContainsFunc(entries, func(e knowledge.Entry) bool { return e.ID == record.ID && e.Equal(record.Fields) })
}

// readManifest returns what the last export wrote in a folder. It refuses a folder that holds something else.
func readManifest(folder string) (manifest, error) {
	others, _ := os.ReadDir(folder) // one that cannot be read cannot be written either
	others = slices.DeleteFunc(others, func(file fs.DirEntry) bool { return textfile.IsScratch(file.Name()) })
	if len(others) > 0 && !hasManifest(folder) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"%s holds other files. Give --out a new or empty folder, or that of an earlier export.", folder)
	}
	text, err := textfile.ReadOptional(filepath.Join(folder, manifestName))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(folder, manifestName), err)
	}
	files := manifest{}
	for line := range strings.Lines(text.Content) {
		name, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		if filepath.IsLocal(name) && strings.HasSuffix(name, ".md") {
			files[name] = append(files[name], hash)
		}
	}
	return files, nil
}

func (m manifest) write(ctx context.Context, folder string) error {
	var lines []string
	for name, hashes := range m {
		for _, hash := range hashes {
			lines = append(lines, name+" "+hash+"\n")
		}
	}
	slices.Sort(lines)
	return textfile.At(filepath.Join(folder, manifestName), textfile.Shared).Update(ctx, func(current string) (string, error) {
		return textfile.KeepLineEnds(current, strings.Join(slices.Compact(lines), "")), nil
	})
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
