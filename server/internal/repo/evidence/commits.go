package evidence

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// A subject is meant to be short, but nothing holds it to that.
const longestSubject = 200

// Summary is what a commit says of itself. Date is the day on which it was committed.
type Summary struct{ Subject, Date string }

// Summaries returns those of some commits, by id.
func (v *View) Summaries(commits []string) map[string]Summary {
	isKnown := func(commit string) bool {
		_, isKnown := v.Recall("summary", commit)
		return isKnown
	}
	if unknown := slices.DeleteFunc(slices.Clone(commits), isKnown); len(unknown) > 0 {
		// A finding stands without its commit's words, so a failure here is no gap.
		log, _ := v.gitAsItIs(strings.Join(unknown, "\n")+"\n", "log", "--no-walk", "--stdin", "--encoding=UTF-8", "--format=%H %cs %s")
		for line := range strings.Lines(log) {
			commit, summary, _ := strings.Cut(strings.TrimSpace(strings.ToValidUTF8(line, "?")), " ")
			v.Note(knowledge.Shorten(summary, longestSubject), "summary", commit)
		}
	}
	summaries := map[string]Summary{}
	for _, commit := range commits {
		summary, _ := v.Recall("summary", commit)
		date, subject, _ := strings.Cut(summary, " ")
		summaries[commit] = Summary{Subject: subject, Date: date}
	}
	return summaries
}
