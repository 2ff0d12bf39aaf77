package mentions

import (
	"strings"
	"time"

	"freshet/server/internal/text/lazy"
)

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var (
	deadline = lazy.Regexp(`(?i)\b(until|till|through|by|before|due(?: date)?|deadline|expires?|no later than|` +
		`(?:scheduled|planned) for|target(?: date)?|ends?)\b` +
		`(?:[\s:*(]|\b(?:is|on|of|the|end|at|least)\b)+` +
		`(20\d\d[-/]\d\d[-/]\d\d|` + monthName + ` \d\d?(?:st|nd|rd|th)?,? 20\d\d|` +
		`\d\d?(?:st|nd|rd|th)? ` + monthName + `,? 20\d\d|` + monthName + ` 20\d\d|Q[1-4] 20\d\d|20\d\d-\d\d)\b`)
	ordinal = lazy.Regexp(`(\d)(?:st|nd|rd|th)|[.,]`)
	// A sentence in the past tense, or about data of some age, records history.
	history = lazy.Regexp(`(?i)\b(was|were|had|did|ran|used to|as of|since|from|previously|historically|created|written|` +
		`recorded|released|shipped|lived|stored|saved|rows|records|data|logs|commits|e\.g|example|we \w+ed)\b`)
	pastClause = lazy.Regexp(`^\W*(?:this|it|they) \w+ed\b`)
	// "By" and "before" make a deadline only of something that is still to be done.
	stillToDo = lazy.Regexp(`(?i)\b(must|should|will|shall|needs?|has to|have to|to be|todo|plan(ned|s)?|do not|don['’]t)\b|` +
		`^\W*(remove|delete|migrate|finish|complete|upgrade|replace|ship|drop|switch|revisit|renew|rotate|move|update)\b`)
)

// lastDay returns the last day of the day, month or quarter that text names.
func lastDay(text string) (time.Time, bool) {
	words := strings.Fields(ordinal().ReplaceAllString(strings.ReplaceAll(text, "/", "-"), "$1"))
	for i, word := range words {
		if word[0] > '9' {
			words[i] = word[:min(len(word), 3)]
		}
	}
	if quarter := strings.Index("q1q2q3q4", strings.ToLower(words[0])); quarter >= 0 && len(words[0]) == 2 {
		words[0] = time.Month(quarter/2*3 + 3).String()[:3]
	}
	date := strings.Join(words, " ")
	for _, layout := range []string{"2006-01-02", "Jan 2 2006", "2 Jan 2006"} {
		if day, err := time.Parse(layout, date); err == nil {
			return day, true
		}
	}
	for _, layout := range []string{"Jan 2006", "2006-01"} {
		if month, err := time.Parse(layout, date); err == nil {
			return month.AddDate(0, 1, -1), true
		}
	}
	return time.Time{}, false
}

// Deadline is a date by which the text says that something is to happen.
type Deadline struct {
	Start   int
	Written string
	LastDay time.Time
	// IsFirm is false when the words may only be telling of that date, or giving an example.
	IsFirm bool
}

// Deadlines reads the text's deadlines, past or not.
func (t *Text) Deadlines() (found []Deadline) {
	for match := range t.matchesInLines(deadline(), containsAny("20")) {
		cue, written := strings.ToLower(t.Text[match[2]:match[3]]), t.Text[match[4]:match[5]]
		day, ok := lastDay(written)
		words := t.WordingAround(match[0], match[1])
		code, inCode := t.CodeAt(match[0])
		// "End-to-end" has no cue in it.
		if !ok || code.IsBlock || strings.HasSuffix(words.before, "-") || history().MatchString(words.before+" "+words.after) {
			continue
		}
		isDeadline := (cue != "by" && cue != "before" && cue != "through") || stillToDo().MatchString(words.before)
		isPast := pastClause().MatchString(words.after) || t.IsInARecord(match[0])
		isFirm := isDeadline && !isPast && !inCode && !words.IsUnderAnExampleHeading()
		found = append(found, Deadline{Start: match[4], Written: written, LastDay: day, IsFirm: isFirm})
	}
	return found
}
