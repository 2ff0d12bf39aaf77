package sections

import (
	"strings"
	"unicode"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// Splice is one change to a file's text, with enough around it to find its place again.
type Splice struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Lead and Trail are the nearest lines of text on each side, with the blank space between. Only a delete has them.
	Lead  string `json:"lead,omitzero"`
	Trail string `json:"trail,omitzero"`
	Start int    `json:"start"`
}

func newSplice(text string, start, end int, replacement string) Splice {
	// A part of a string would keep all of it in memory, once for each edit of a long change.
	return Splice{Old: strings.Clone(text[start:end]), New: replacement, Start: start}
}

// cutting returns the splice that takes some text out, and notes what was on each side of it.
func cutting(text string, start, end int) Splice {
	leadStart := markdown.LineStart(text, len(strings.TrimRightFunc(text[:start], unicode.IsSpace)))
	trailEnd := markdown.LineEnd(text, len(text)-len(strings.TrimLeftFunc(text[end:], unicode.IsSpace)))
	splice := newSplice(text, start, end, "")
	splice.Lead, splice.Trail = strings.Clone(text[leadStart:start]), strings.Clone(text[end:trailEnd])
	return splice
}

func (s Splice) apply(text string) string { return text[:s.Start] + s.New + text[s.Start+len(s.Old):] }

// rewriting returns the splice that gives a stretch of a text a new one, whose lines end in "\n".
func rewriting(text string, start, end int, edited string) Splice {
	// A section of one line has no ending of its own to go by.
	newline := textfile.KeepLineEnds(text, "\n")
	kept := textfile.KeepLineEnds(text[start:end]+newline, edited+"\n")
	return newSplice(text, start, end, strings.TrimSuffix(strings.TrimSuffix(kept, "\n"), "\r"))
}

// editing returns the splice that gives a section another title and content.
func editing(text string, s instructions.Located, fields knowledge.Fields) (Splice, error) {
	heading := textfile.WithoutCRLF(text[s.HeadingStart:s.Start])
	body := textfile.WithoutCRLF(text[s.Start:s.End])
	if fields.Content != s.Content {
		body = strings.TrimRightFunc(strings.TrimLeft(textfile.UnixLines(fields.Content), "\n"), unicode.IsSpace)
	}
	// A heading with nothing under it is its own text, and stays above a new one.
	if _, hasOwn := markdown.Parse(body).HeadingAbove(0); isBareHeading(s) && !hasOwn {
		heading = textfile.WithoutCRLF(text[s.Start:s.End]) + "\n\n"
	}
	edited := heading + body
	if fields.Title == s.Title {
		return rewriting(text, s.HeadingStart, s.End, edited), nil
	}
	// A title may start with the headings above, which are other sections' to change.
	above := s.Title[:strings.LastIndex(s.Title, " > ")+1]
	opening, hasHeading := markdown.Parse(edited).HeadingAbove(0)
	at := strings.Index(edited[:opening.End], opening.Text)
	if !hasHeading || opening.Text == "" || at < 0 {
		return Splice{}, knowledge.Errorf(knowledge.InvalidArgs,
			"This section has no heading to change: its title comes from its file. Edit or rename %s instead.", s.Origin.File.Rel())
	}
	own := fields.Title
	if above != "" {
		own = strings.TrimPrefix(own, above+"> ")
	}
	return rewriting(text, s.HeadingStart, s.End, edited[:at]+own+edited[at+len(opening.Text):]), nil
}

// deleting returns the splice that takes a section out, and leaves the blank lines around it as they would be without it.
func deleting(text string, s instructions.Located, keepsHeading bool) Splice {
	next := len(text) - len(strings.TrimLeftFunc(text[s.End:], unicode.IsSpace))
	above := len(strings.TrimRightFunc(text[:s.HeadingStart], unicode.IsSpace))
	switch {
	case next == len(text) && above == 0:
		return cutting(text, 0, len(text))
	case next == len(text):
		return cutting(text, markdown.LineEnd(text, above), len(text))
	case keepsHeading:
		return cutting(text, s.Start, markdown.LineStart(text, next))
	}
	return cutting(text, s.HeadingStart, markdown.LineStart(text, next))
}

// reinsertions lists the ways to put deleted text back, surest first: between both its neighbours, or beside the one that is left.
func reinsertions(text string, deleted Splice) (splices []Splice) {
	insert := func(at int, restored string) { splices = append(splices, newSplice(text, at, at, restored)) }
	neighbours := deleted.Lead + deleted.Trail
	exact := deleted.Start - len(deleted.Lead)
	if exact <= len(text) && strings.HasPrefix(text[exact:], neighbours) && (deleted.Trail != "" || deleted.Start == len(text)) {
		insert(deleted.Start, deleted.Old)
	}
	if at, ok := onlyLine(text, neighbours); ok && deleted.Trail != "" {
		insert(at+len(deleted.Lead), deleted.Old)
	}
	body := strings.TrimRightFunc(strings.TrimLeft(deleted.Old, "\r\n"), unicode.IsSpace)
	newline := textfile.KeepLineEnds(text, "\n")
	if at, ok := onlyLine(text, deleted.Trail); ok {
		insert(at, body+newline+newline)
	}
	lead := strings.TrimRightFunc(deleted.Lead, unicode.IsSpace)
	if at, ok := onlyLine(text, lead); ok {
		insert(at+len(lead), newline+newline+body)
	}
	if deleted.Trail == "" {
		insert(len(strings.TrimRightFunc(text, unicode.IsSpace)), newline+newline+body)
	}
	return splices
}

// onlyLine finds some lines that a text has once.
func onlyLine(text, lines string) (at int, ok bool) {
	at = strings.Index("\n"+text, "\n"+lines)
	return at, lines != "" && at >= 0 && at == strings.LastIndex("\n"+text, "\n"+lines)
}
