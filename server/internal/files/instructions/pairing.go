package instructions

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Match is the section that an entry was imported from.
type Match struct {
	Located
	// Uncertain is set when the section may be another one.
	Uncertain bool
}

// Pair returns the section of each entry that has one, by the entry's id. entries must be all that were imported from the file.
func Pair(located []Located, entries []knowledge.Entry) map[string]Match {
	sections := make([]knowledge.Section, len(located))
	for i := range located {
		sections[i] = located[i].Section
	}
	matches := map[string]Match{}
	for i, pair := range knowledge.PairSections(sections, entries)[:len(located)] {
		if pair.Entry != nil {
			matches[pair.Entry.ID] = Match{Located: located[i], Uncertain: pair.Uncertain}
		}
	}
	return matches
}

// ImportedFrom lists all the entries that were imported from a file, since a deleted one still holds its section.
func ImportedFrom(ctx context.Context, store api.Caller, file knowledge.Path) ([]knowledge.Entry, error) {
	live, err := api.ListEntries.Call(ctx, store, api.ListEntriesParams{OriginFile: file})
	if err != nil || len(live.Entries) == 0 {
		return nil, err
	}
	archived, err := api.ListEntries.Call(ctx, store, api.ListEntriesParams{OriginFile: file, Archived: true})
	return append(live.Entries, archived.Entries...), err
}

// Origins finds the sections of imported entries, for one request. It reads and pairs each file once.
type Origins struct {
	cache    *cache.Cache
	checkout checkout.Checkout
	store    api.Caller
	files    map[knowledge.Path]*originFile
}

type originFile struct {
	ParsedFile
	err error
	// matches is nil until an entry has needed it.
	matches map[string]Match
}

// NewOrigins returns the origins of a store's entries in a checkout.
func NewOrigins(cache *cache.Cache, in checkout.Checkout, store api.Caller) *Origins {
	return &Origins{cache: cache, checkout: in, store: store, files: map[knowledge.Path]*originFile{}}
}

// File returns an instruction file as it was when this request first asked for it.
func (o *Origins) File(path knowledge.Path) (ParsedFile, error) {
	file := o.read(path)
	return file.ParsedFile, file.err
}

func (o *Origins) read(path knowledge.Path) *originFile {
	if o.files[path] == nil {
		parsed, err := o.parse(path)
		o.files[path] = &originFile{ParsedFile: parsed, err: err}
	}
	return o.files[path]
}

// ParsedFile is an instruction file's text and its sections.
type ParsedFile struct {
	Text     string
	Sections []Located
}

func (o *Origins) parse(path knowledge.Path) (ParsedFile, error) {
	if _, inside := o.checkout.Follow(path); !inside {
		return ParsedFile{}, knowledge.OutsideWorkspace(string(path))
	}
	text, err := textfile.Read(o.checkout.File(path))
	if err != nil {
		return ParsedFile{}, err
	}
	sections, err := File{Source: SourceOf(path), Text: text.Content}.CachedSections(o.cache)
	return ParsedFile{Text: text.Content, Sections: sections}, err
}

// SectionOf finds an imported entry's section. A file that cannot be read has none.
func (o *Origins) SectionOf(ctx context.Context, entry knowledge.Entry) (match Match, found bool, err error) {
	origin := *entry.Origin
	file := o.read(origin.File)
	// A section that is as it was imported can be no other entry's, so the store need not be asked.
	for _, section := range file.Sections {
		if section.Origin.Hash == origin.Hash && section.Origin.Key() == origin.Key() {
			return Match{Located: section}, true, nil
		}
	}
	if file.matches == nil && len(file.Sections) > 0 {
		siblings, err := ImportedFrom(ctx, o.store, origin.File)
		if err != nil {
			return Match{}, false, err
		}
		file.matches = Pair(file.Sections, siblings)
	}
	match, found = file.matches[entry.ID]
	return match, found, nil
}
