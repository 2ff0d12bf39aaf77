package drift

import "time"

// DatePassed is a deadline that is over.
const DatePassed FindingKind = "date_passed"

var dateChecker = Checker{Kinds: []FindingKind{DatePassed}, Cost: ReadsFiles, Check: checkDates}

func checkDates(p *Pass) {
	today := p.Now.Format(time.DateOnly)
	for _, d := range p.Documents {
		for _, deadline := range d.Deadlines() {
			p.Judge(d, func() []Finding {
				if deadline.LastDay.Format(time.DateOnly) >= today {
					return nil
				}
				return []Finding{{
					Kind: DatePassed, Doubt: doubtIf(!deadline.IsFirm, IsNoDeadline), Ref: deadline.Written, Start: deadline.Start,
					Message: "The deadline " + deadline.Written + " has passed.",
				}}
			})
		}
	}
}
