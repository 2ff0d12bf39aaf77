package drift

import (
	"strings"
	"sync"

	"freshet/server/internal/checkout"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// Origins reads the files that entries were imported from, and parses each again only when it has changed.
type Origins struct {
	mu    sync.Mutex
	files map[string]OriginFile
}

// OriginFile is an instruction file as it is on disk. Err says why it could not be read.
type OriginFile struct {
	Text     formats.Text
	Sections []formats.Located
	Err      error
	stamp    string
}

// Read returns the file at a root-relative path.
func (o *Origins) Read(c checkout.Checkout, file string) OriginFile {
	o.mu.Lock()
	defer o.mu.Unlock()
	location := c.File(file)
	stamp := checkout.FileStamp(location)
	if known, ok := o.files[location]; ok && known.stamp == stamp {
		return known
	}
	read := OriginFile{stamp: stamp, Err: knowledge.OutsideWorkspace(file)}
	if _, inside := c.Follow(file); inside {
		read.Text, read.Err = formats.ReadText(location)
	}
	if read.Err == nil {
		source, _ := formats.Recognize(file)
		var parsed formats.Parsed
		parsed, read.Err = source.Parse(read.Text.Content)
		read.Sections = parsed.Sections
	}
	if o.files == nil {
		o.files = map[string]OriginFile{}
	}
	o.files[location] = read
	return read
}

// SectionOf finds the section that an entry was imported from.
func SectionOf(entry knowledge.Entry, located []formats.Located) (formats.Located, bool) {
	sections := make([]knowledge.Section, len(located))
	for i := range located {
		sections[i] = located[i].Section
	}
	for i, pair := range knowledge.PairSections(sections, []knowledge.Entry{entry})[:len(located)] {
		if pair.Entry != nil {
			return located[i], true
		}
	}
	return formats.Located{}, false
}

// checkOrigin says whether an imported entry and its file disagree, and which of them changed.
func (c *Checker) checkOrigin(d *Document) []Finding {
	entry := d.Entry
	if entry.Origin == nil {
		return nil
	}
	file := c.origins.Read(c.view.Checkout(), string(entry.Origin.File))
	name := strings.TrimPrefix(string(entry.Origin.File), "/")
	section, found := SectionOf(entry, file.Sections)
	text := knowledge.TextHash(entry.Content)
	f := Finding{Kind: OriginDiffers, Confidence: Sure, Ref: entry.Origin.String(), Field: originField, evidence: text + section.Origin.Hash + section.Origin.ScopeHash}
	switch {
	case file.Err != nil:
		// A team that has moved into Freshet may delete the file, and a branch may not have it yet.
		f.Confidence, f.Message = Possible, "It was imported from "+name+", which is missing or unreadable here."
	case !found:
		f.Message = "Its section is no longer in " + name + "."
	case text == section.Origin.Hash && !section.ScopeDiffersFrom(entry):
		return nil
	case text == entry.Origin.Hash || text == section.Origin.Hash:
		f.Message = name + " no longer says what this was imported from."
	case section.Origin.Hash == entry.Origin.Hash:
		f.Message = "It was edited in Freshet, and " + name + " still has the old text."
	default:
		f.Message = "Both it and its section of " + name + " were edited, and they disagree."
	}
	return []Finding{f}
}
