package report

import (
	"cmp"
	"fmt"
	"strings"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

// Markdown writes a check for a job's summary or a comment.
func Markdown(checked check.Checked) string {
	var stale, possible, review []string
	for _, f := range checked.Findings {
		line := fmt.Sprintf("%s:%d: %s", SubjectOf(f), f.Line, f.Message)
		if f.Confidence == drift.Sure {
			stale = append(stale, line)
		} else {
			possible = append(possible, line)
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

// markup is every character that could start a link, a tag, a mention or a style. A backslash makes each plain.
var markup = lazy.Regexp("[\\\\`*_~\\[\\]<>&#@!|$:]")

func list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n\n", heading)
	for _, item := range items {
		fmt.Fprintf(&out, "- %s\n", markup().ReplaceAllString(strings.Join(strings.Fields(item), " "), `\$0`))
	}
	return out.String()
}
