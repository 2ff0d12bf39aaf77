package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

// GitHub drops the whole of a step's summary if it is over 1 MiB. Each of the four lists gets a share.
const mostListBytes = 200 << 10

// These keep one item from filling its list.
const (
	mostPlaces    = 20
	mostItemChars = 10_000
)

// Markdown writes a check for a job's summary.
func Markdown(checked check.Checked) string {
	var stale, possible, review []string
	for _, cause := range Causes(checked.Findings) {
		if cause[0].Confidence == drift.Sure {
			stale = append(stale, cause.line())
		} else {
			possible = append(possible, cause.line())
		}
	}
	for _, item := range checked.Review {
		question := item.Message
		if answer := item.Answer(); answer != "" {
			question = fmt.Sprintf("“%s” %s %s", knowledge.Shorten(item.Excerpt, 200), question, answer)
		}
		review = append(review, item.Place()+": "+question)
	}
	body := list("Stale", stale) + list("Possibly stale", possible) + list("Is this still true after the change?", review) +
		list("Not checked", checked.Unchecked)
	return "## Freshet\n" + cmp.Or(body, "\nFound nothing stale.\n")
}

func (c Cause) line() string {
	var places []string
	for _, f := range c {
		places = append(places, PlaceOf(f))
	}
	places = slices.Compact(places)
	if extra := len(places) - mostPlaces; extra > 0 {
		places = append(places[:mostPlaces], fmt.Sprintf("and %d more", extra))
	}
	return strings.Join(places, ", ") + ": " + explain(c[0])
}

// markup is every character that could start a link, a tag, a mention or a style. A backslash makes each plain.
var markup = lazy.Regexp("[\\\\`*_~\\[\\]<>&#@!|$:]")

func list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n\n", heading)
	for i, item := range items {
		if out.Len() > mostListBytes {
			fmt.Fprintf(&out, "\nAnd %d more, for which there is no room here.\n", len(items)-i)
			break
		}
		item = knowledge.Shorten(strings.Join(strings.Fields(item), " "), mostItemChars)
		fmt.Fprintf(&out, "- %s\n", markup().ReplaceAllString(item, `\$0`))
	}
	return out.String()
}
