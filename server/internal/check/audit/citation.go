package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
)

// The limits of what a statement may cite.
const (
	MostCitations = 12
	MostLines     = 60
)

// Citation is some lines of a file, or the names in a folder, as the record holds them: with digests, and no code.
type Citation struct {
	// Path is from the root, and ends in a slash for a folder.
	Path string `json:"path"`
	From int    `json:"from,omitzero"`
	To   int    `json:"to,omitzero"`
	// Digest is that of the folder's names, or the hash of the lines without their white space, which then have Length bytes.
	Digest string `json:"digest"`
	Length int    `json:"length,omitzero"`
	// Repeats counts the further places in the file with the same text.
	Repeats int `json:"repeats,omitzero"`
	// FileDigest spares the search of a file that has not changed at all.
	FileDigest string `json:"file_digest,omitzero"`
}

func (c Citation) isFolder() bool { return strings.HasSuffix(c.Path, "/") }

func (c Citation) path() knowledge.Path { return knowledge.Root.Join(c.Path) }

// at returns the citation with another path.
func (c Citation) at(path knowledge.Path) Citation {
	if c.isFolder() {
		c.Path = cmp.Or(path.Rel(), ".") + "/"
	} else {
		c.Path = path.Rel()
	}
	return c
}

// String is the form in which a citation is given.
func (c Citation) String() string {
	switch {
	case c.isFolder():
		return c.Path
	case c.From == c.To:
		return fmt.Sprintf("%s:%d", c.Path, c.From)
	}
	return fmt.Sprintf("%s:%d-%d", c.Path, c.From, c.To)
}

func (c Citation) isWhole() bool {
	_, err := knowledge.CleanPath(c.Path)
	return err == nil && c.Path != "" && c.Digest != "" && (c.isFolder() || (1 <= c.From && c.From <= c.To && c.Length > 0))
}

// findIn returns the citation at the nearest lines that have its text, if a file has that as many times as it did.
func (c Citation) findIn(file *source) (_ Citation, holds bool) {
	if file.digest == c.FileDigest {
		return c, true
	}
	hash, _ := strconv.ParseUint(c.Digest, 16, 64) // a damaged one matches nothing
	places := file.find(c.Length, hash)
	if len(places) != c.Repeats+1 {
		return c, false
	}
	distance := func(place lines) int { return max(place.from-c.From, c.From-place.from) }
	nearest := slices.MinFunc(places, func(a, b lines) int { return distance(a) - distance(b) })
	c.From, c.To, c.FileDigest = nearest.from, nearest.to, file.digest
	return c, true
}

func citeLines(path knowledge.Path, file *source, r lines) (Citation, error) {
	switch {
	case r.from < 1 || r.from > r.to:
		return Citation{}, errors.New("lines are numbered from 1, and the first comes first")
	case r.to-r.from >= MostLines:
		return Citation{}, fmt.Errorf("it has %d lines and the limit is %d. Cite the fewest that decide it", r.to-r.from+1, MostLines)
	case len(file.lineEnds) == 0:
		return Citation{}, errors.New("that file is empty, is not UTF-8 or UTF-16 text, or is over 4 MiB")
	case r.to > len(file.lineEnds):
		return Citation{}, fmt.Errorf("that file ends at line %d", len(file.lineEnds))
	}
	code := file.slice(r)
	if code == "" {
		return Citation{}, errors.New("those lines are blank")
	}
	hash := hashOf(code)
	return Citation{
		Path: path.Rel(), From: r.from, To: r.to, Digest: strconv.FormatUint(hash, 16), Length: len(code),
		Repeats: len(file.find(len(code), hash)) - 1, FileDigest: file.digest,
	}, nil
}

func citeFolder(folder knowledge.Path, names []string) Citation {
	return Citation{Path: "/", Digest: knowledge.Digest(names...)[:wordsDigits]}.at(folder)
}
