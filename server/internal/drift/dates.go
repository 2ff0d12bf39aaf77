package drift

import (
	"strings"
	"time"

	"freshet/server/internal/lazy"
)

const monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var (
	deadline = lazy.Regexp(`(?i)\b(until|till|through|by|before|due(?: date)?|deadline|expires?|no later than|(?:scheduled|planned) for|target(?: date)?|ends?)\b` +
		`(?:[\s:*(]|\b(?:is|on|of|the|end|at|least)\b)+` +
		`(20\d\d[-/]\d\d[-/]\d\d|` + monthName + ` \d\d?(?:st|nd|rd|th)?,? 20\d\d|\d\d?(?:st|nd|rd|th)? ` + monthName + `,? 20\d\d|` + monthName + ` 20\d\d|Q[1-4] 20\d\d|20\d\d-\d\d)\b`)
	ordinal = lazy.Regexp(`(\d)(?:st|nd|rd|th)|[.,]`)
	// A sentence in the past tense, or about data of some age, records history.
	history = lazy.Regexp(`(?i)\b(was|were|had|did|ran|used to|as of|since|from|previously|historically|created|written|recorded|released|shipped|lived|stored|saved|` +
		`rows|records|data|logs|commits|e\.g|example|we \w+ed)\b`)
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
	for layout, isMonth := range map[string]bool{"2006-01-02": false, "Jan 2 2006": false, "2 Jan 2006": false, "Jan 2006": true, "2006-01": true} {
		if day, err := time.Parse(layout, strings.Join(words, " ")); err == nil {
			if isMonth {
				day = day.AddDate(0, 1, -1)
			}
			return day, true
		}
	}
	return time.Time{}, false
}

func (c *Checker) checkDates(d *Document) (findings []Finding) {
	for match := range d.matchesInLines(deadline(), containsAny("20")) {
		cue, written := strings.ToLower(d.Text[match[2]:match[3]]), d.Text[match[4]:match[5]]
		day, ok := lastDay(written)
		words := d.wordingAround(match[0], match[1])
		code, inCode := d.code.At(match[0])
		if !ok || day.Format(time.DateOnly) >= c.now.Format(time.DateOnly) || history().MatchString(words.before+" "+words.after) || code.IsBlock {
			continue
		}
		isDeadline := (cue != "by" && cue != "before" && cue != "through") || stillToDo().MatchString(words.before)
		findings = append(findings, Finding{
			Kind: DatePassed, Confidence: sureIf(isDeadline && !inCode && !exampleHeading().MatchString(words.heading)), Ref: written, Start: match[4],
			Message: "The deadline " + written + " has passed.",
		})
	}
	return findings
}
