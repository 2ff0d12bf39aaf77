package cli

import (
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/check/review"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// mostQuoted is how many of a cause's lines are shown. The others get only their place and id.
const mostQuoted = 3

func (r *checkRun) printText(p *printer) {
	if r.format == "concise" {
		p.width = 0 // a finding is one line, however long
		p.concise(r.outcome.Findings)
	} else {
		for _, cause := range report.Causes(r.outcome.Findings) {
			p.cause(cause)
		}
	}
	p.review(r.outcome.Review)
	p.gaps(r.outcome.Unchecked)
	r.printOutcome(p)
	r.printSummary(p)
	r.printAdvice(p)
}

// cause prints one fact, the lines that it makes stale, and what else is known of it.
func (p *printer) cause(cause report.Cause) {
	first := cause[0]
	mark := markOf(first)
	p.wrapf(2, "%s %s", styled{mark.style, mark.text + "[" + string(first.Kind) + "]:"}, styled{bold, first.Message})
	lines := byLine(cause)
	gutter := 2
	for _, line := range lines[:min(len(lines), mostQuoted)] {
		gutter = max(gutter, len(fmt.Sprint(line[0].Line)))
	}
	margin := strings.Repeat(" ", gutter)
	for i, line := range lines {
		p.wrapf(gutter+4, "%s%s %s  %s", margin, styled{dim, "-->"}, styled{cyan, report.PlaceOf(line[0])}, styled{dim, tagsOf(line)})
		if i < mostQuoted && line[0].Field == "" {
			p.snippet(snippetOf(line), gutter, mark.style)
		}
	}
	note := func(title, text string) {
		if text != "" {
			p.wrapf(gutter+3, "%s %s %s", margin, styled{dim, "= " + title + ":"}, text)
		}
	}
	note("commit", report.CommitOf(first))
	if first.Unmerged && !first.Uncommitted {
		note("note", "The change is on this branch only.")
	}
	note("doubt", string(first.Doubt))
	p.linef("")
}

func markOf(f drift.Finding) styled {
	if f.Confidence == drift.Sure {
		return styled{red, "stale"}
	}
	return styled{yellow, "maybe"}
}

// byLine puts together the findings that share a line.
func byLine(findings []drift.Finding) (lines [][]drift.Finding) {
	for i, f := range findings {
		if i == 0 || report.PlaceOf(f) != report.PlaceOf(findings[i-1]) || f.Text != findings[i-1].Text {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], f)
	}
	return lines
}

// tagsOf gives the ids of a line's findings, and says whether --fix would change it.
func tagsOf(line []drift.Finding) string {
	var tags []string
	for _, f := range line {
		if tag := "[" + f.ID[:8] + "]"; !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if slices.ContainsFunc(line, drift.Finding.CanFix) {
		tags = append(tags, "fixable")
	}
	return strings.Join(tags, " ")
}

// snippetOf marks each finding's words in their line, which has lost its indentation.
func snippetOf(line []drift.Finding) snippet {
	s := snippet{number: line[0].Line, text: line[0].Text}
	for _, f := range line {
		words, _, _ := strings.Cut(f.Ref, "\n")
		words = strings.TrimSpace(words)
		whole := f.Subject.Text[:min(f.Start, len(f.Subject.Text))]
		start := len(strings.TrimLeft(whole[markdown.LineStart(whole, len(whole)):], " \t"))
		if !strings.HasPrefix(s.text[min(start, len(s.text)):], words) {
			start = strings.Index(s.text, words)
		}
		if start >= 0 && words != "" {
			s.marks = append(s.marks, markdown.Span{Start: start, End: start + len(words)})
		}
	}
	return s
}

// concise prints a line for each finding, under its file or entry.
func (p *printer) concise(findings []drift.Finding) {
	for i, f := range findings {
		if i == 0 || report.SubjectOf(f) != report.SubjectOf(findings[i-1]) {
			p.linef("%s", styled{bold, report.SubjectOf(f)})
		}
		place := fmt.Sprintf("%5d", f.Line)
		if f.Field != "" {
			place = "    -"
		}
		detail := string(f.Kind) + " " + f.ID[:8]
		if f.Unmerged && !f.Uncommitted {
			detail = "on this branch only, " + detail
		}
		p.linef("%s  %s  %s  %s", styled{dim, place}, markOf(f), f.Message, styled{dim, "[" + detail + "]"})
		if i == len(findings)-1 || report.SubjectOf(f) != report.SubjectOf(findings[i+1]) {
			p.linef("")
		}
	}
}

func (p *printer) review(items []review.Item) {
	if len(items) == 0 {
		return
	}
	p.wrapf(0, "%s", styled{bold, "Is this still true after the change?"})
	for _, item := range items {
		p.wrapf(4, "  %s  %s", styled{cyan, item.Place()}, knowledge.Shorten(strings.Join(strings.Fields(item.Excerpt), " "), 100))
		p.wrapf(4, "    %s", styled{dim, strings.TrimSpace(item.Message + " " + item.Answer())})
	}
	p.linef("")
}

func (p *printer) gaps(unchecked []string) {
	for _, gap := range unchecked {
		p.wrapf(2, "%s %s", styled{yellow, "Not checked:"}, gap)
	}
}
