package knowledge

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"freshet/server/internal/text/markdown"
)

// Origin is the section of an instruction file that a text is in, or that an entry came from.
type Origin struct {
	File Path `json:"file"`
	// Heading is the path of headings down to the section; it is empty for text before the first.
	Heading []string `json:"heading"`
	// Occurrence tells sections with the same heading path apart, from 1.
	Occurrence int `json:"occurrence"`
	// Hash is the TextHash of the section's text.
	Hash string `json:"hash"`
	// ScopeHash is the same for the globs, activation and description, if the file gave any.
	ScopeHash string `json:"scope_hash,omitzero"`
	// Detached is set for an entry that was meant to replace its section, and so is never surely its duplicate.
	Detached bool `json:"detached,omitzero"`
}

// Clean validates an origin that came from outside. Nil is valid.
func (o *Origin) Clean() (err error) {
	if o == nil {
		return nil
	}
	if o.File, err = o.File.Clean(); err != nil {
		return err
	}
	o.Heading, o.Occurrence = append([]string{}, o.Heading...), max(o.Occurrence, 1)
	return checkChars("origin", strings.Join(o.Heading, "")+o.Hash+o.ScopeHash, 8*MaxTitleChars)
}

// SaysTheSame reports whether two origins had the same text and scope.
func (o Origin) SaysTheSame(other Origin) bool {
	return o.Hash == other.Hash && o.ScopeHash == other.ScopeHash
}

// ReadsAs reports whether two origins had the same text and scope under the same heading, wherever that stood.
func (o Origin) ReadsAs(other *Origin) bool {
	return other != nil && o.SaysTheSame(*other) && lastHeading(o) == lastHeading(*other)
}

// Key identifies the section without holding its words, so a tombstone can keep it.
func (o Origin) Key() string {
	return Digest(append([]string{string(o.File), strconv.Itoa(o.Occurrence)}, o.Heading...)...)
}

func (o Origin) String() string {
	place := strings.Join(append([]string{o.File.Rel()}, o.Heading...), " > ")
	if o.Occurrence > 1 {
		place += " (" + strconv.Itoa(o.Occurrence) + ")"
	}
	return place
}

// HasHeading reports whether a heading, as an assistant would quote it, names this
// section: its own heading or the end of its path ("Testing > Unit"), with or without #.
func (o Origin) HasHeading(heading string) bool {
	wanted := TitleKey(strings.TrimLeft(heading, "# "))
	for start := range o.Heading {
		path := strings.Join(o.Heading[start:], " > ")
		if TitleKey(path) == wanted || TitleKey(markdown.PlainText(path)) == wanted {
			return true
		}
	}
	return len(o.Heading) == 0 && wanted == ""
}

// TextHash fingerprints content, ignoring line endings and blank space around it.
func TextHash(content string) string {
	return Digest(strings.TrimSpace(strings.ReplaceAll(content, "\r\n", "\n")))
}

// Digest is a short, stable hash of a list of strings.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
