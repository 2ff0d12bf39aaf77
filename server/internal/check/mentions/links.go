package mentions

import (
	"strings"

	"freshet/server/internal/text/lazy"
)

// Anchor is a link to a place in a document of the repository.
type Anchor struct {
	Start int
	// Name is what follows the #, in lower case.
	Written, Name string
	// File is the document. It has no Written words if that is the text itself.
	File Mention
}

// AnchorLinks lists the links that name a place in a document.
func (t *Text) AnchorLinks() (found []Anchor) {
	for _, link := range t.Links {
		written := t.Slice(link)
		file, name, _ := strings.Cut(written, "#")
		if name != "" && !strings.Contains(file, ":") {
			mention := NewMention(link.Start, file, unescaped(file), InLink)
			found = append(found, Anchor{Start: link.Start, Written: written, Name: strings.ToLower(unescaped(name)), File: mention})
		}
	}
	return found
}

const hostedPattern = `https?://(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[\w.-]+/([\w.-]*\w)`

var (
	labelToHost = lazy.Regexp(`^[^\[\]\n]*\]\(<?` + hostedPattern)
	// An address counts if it is a repository's front page. One of an issue or a file says nothing of the rest of the sentence.
	hostedRepository = lazy.Regexp(hostedPattern + `/?(?:[\s),>]|$)`)
	namedRepository  = lazy.Regexp("(?i)\\b(?:in|from|of) (?:the |an? |our )?(?:`(?:[\\w.-]+/)?([\\w.-]+)`|[\\w.-]+/([\\w.-]+)|" +
		`(upstream|other|another|separate|sibling|external)) (?:repo|repository)\b`)
)

// RepositoryLinkedBy returns the name of the repository into which a link leads, if the mention is in that link's label.
func (t *Text) RepositoryLinkedBy(m Mention) string {
	if match := labelToHost().FindStringSubmatch(t.Text[m.End():min(len(t.Text), m.End()+reach)]); match != nil && m.Form < InLink {
		return strings.TrimSuffix(match[1], ".git")
	}
	return ""
}

// Repositories lists the repositories that the sentence speaks of, by name or by a word such as "upstream".
func (w Wording) Repositories() (names []string) {
	sentence := w.before + " " + w.after
	if !containsAny("repo", "Repo", "://")(sentence) {
		return nil
	}
	hosted := hostedRepository().FindAllStringSubmatch(sentence, -1)
	for _, match := range append(hosted, namedRepository().FindAllStringSubmatch(sentence, -1)...) {
		names = append(names, strings.TrimSuffix(strings.Join(match[1:], ""), ".git"))
	}
	return names
}
