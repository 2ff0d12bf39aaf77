package instructions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// vagueHeading matches one that says what sort of text follows, and not what it is about.
var vagueHeading = lazy.Regexp(`(?i)^[^\p{L}]*(?:(?:additional|bad|basic|common|general|good|important|key|known|more|other|quick) )?` +
	`(?:tips?|notes?|overview|summary|introduction|background|details|examples?|usage|purpose|steps|gotchas|pitfalls|caveats|mistakes|` +
	`issues|misc|miscellaneous|general|other|good|bad|do|dos|don['’]?ts?|faq|references?|see also|best practices|` +
	`how it works|when to use(?: it)?|things to \w+(?: in mind)?|what (?:not )?to \w+)[^\p{L}]*$`)

// titleSections gives each section a title that stands alone: its heading, after as many of those above it as that takes.
func titleSections(spans []span, headings []markdown.Heading) {
	documentTitle := titleOf(headings)
	for i, s := range spans {
		if len(s.heading) > 0 {
			spans[i].title = standAlone(s.heading, documentTitle)
		}
	}
	qualifyNamesakes(spans)
}

// titleOf returns the heading that is over all the others, if there is one.
func titleOf(headings []markdown.Heading) string {
	isTop := func(heading markdown.Heading) bool { return heading.Level == 1 }
	if len(headings) == 0 || !isTop(headings[0]) || slices.ContainsFunc(headings[1:], isTop) {
		return ""
	}
	return headings[0].Text
}

func standAlone(headings []string, documentTitle string) string {
	const enoughWords = 4
	top := len(headings) - 1
	title := markdown.PlainText(headings[top])
	isVague, isShort := vagueHeading().MatchString(title), len(strings.Fields(title)) < enoughWords
	for top > 0 && (isVague || isShort) {
		top--
		above := markdown.PlainText(headings[top])
		// A document's title is over everything, so it helps only a heading that names no subject, and only if it names one.
		if top == 0 && headings[0] == documentTitle && (!isVague || strings.HasSuffix(strings.ToLower(above), ".md")) {
			break
		}
		if !isVague && strings.Contains(" "+knowledge.TitleKey(title)+" ", " "+knowledge.TitleKey(above)+" ") {
			break
		}
		title = under(above, title)
		isVague, isShort = vagueHeading().MatchString(above), false
	}
	return title
}

// under puts a title after a heading above it, unless the title would then be cut short.
func under(above, title string) string {
	if joined := above + " > " + title; knowledge.Shorten(joined, knowledge.MaxTitleChars) == joined {
		return joined
	}
	return title
}

// qualifyNamesakes tells "API > Testing > Tips" from "Web > Testing > Tips".
func qualifyNamesakes(spans []span) {
	for changed := true; changed; {
		changed = false
		first, ambiguous := map[string][]string{}, map[string]bool{}
		for _, s := range spans {
			if headings, seen := first[s.title]; !seen {
				first[s.title] = s.heading
			} else if !slices.Equal(headings, s.heading) {
				ambiguous[s.title] = true
			}
		}
		for i, s := range spans {
			if above := len(s.heading) - strings.Count(s.title, " > ") - 2; ambiguous[s.title] && above >= 0 {
				spans[i].title = under(markdown.PlainText(s.heading[above]), s.title)
				changed = changed || spans[i].title != s.title
			}
		}
	}
}

// wholeFileTitle titles a one-entry file by its front matter, its opening heading or its name.
func (file File) wholeFileTitle(named, heading string) string {
	name, _, _ := strings.Cut(file.Path.Base(), ".")
	heading = markdown.PlainText(heading)
	switch {
	case file.Format == Skill:
		return cmp.Or(named, strings.Trim(file.Path.Dir().Base(), "/"), heading, name)
	case file.Format == Serena:
		return cmp.Or(file.serenaName(), name)
	case file.Format.row().isCommand:
		return cmp.Or(named, name, file.Path.Base())
	case named == "" && heading != "" && file.sharesOpening:
		return heading + " (" + file.nameInItsFolder() + ")"
	}
	return cmp.Or(named, heading, name, file.Path.Base())
}

// nameInItsFolder is "api/tests" for .cursor/rules/api/tests.mdc.
func (s Source) nameInItsFolder() string {
	name := s.Path.Base()
	for _, folder := range s.Format.row().folders {
		if _, below, ok := strings.Cut(string(s.Path), "/"+folder+"/"); ok {
			name = below
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".instructions")
}

// markSharedOpenings marks the rule files of one folder that open with the same line, which therefore cannot be their title.
func (f *Finder) markSharedOpenings() {
	type opening struct {
		format Format
		scope  knowledge.Path
		line   string
	}
	groups := map[opening][]int{}
	for i, file := range f.Files {
		if file.Format.row().describe != nil {
			_, bodyStart := markdown.FrontMatter(file.Text)
			line, _, _ := strings.Cut(strings.TrimSpace(file.Text[bodyStart:]), "\n")
			key := opening{file.Format, file.Scope, knowledge.TitleKey(strings.Trim(line, "#*\r "))}
			groups[key] = append(groups[key], i)
		}
	}
	for _, group := range groups {
		for _, i := range group {
			f.Files[i].sharesOpening = len(group) > 1
		}
	}
}
