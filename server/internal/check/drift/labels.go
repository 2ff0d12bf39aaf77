package drift

import (
	"freshet/server/internal/text/lazy"
)

// toDestination is what stands between the words of a link's label and the path that it leads to.
var toDestination = lazy.Regexp(`^[^\[\]\n]*\]\([^\s()]*$`)

// joinLabels makes one finding of a link whose label names the path that it leads to. The two have one id, and that is kept.
func joinLabels(d *Document, findings []Finding) (joined []Finding) {
	for _, f := range findings {
		last := len(joined) - 1
		if last < 0 || !isLabelOf(d, joined[last], f) {
			joined = append(joined, f)
			continue
		}
		label := joined[last]
		f.label = Replacement{Start: label.Start - f.Start, End: label.End() - f.Start, Text: label.Replacement}
		joined[last] = f
	}
	return joined
}

func isLabelOf(d *Document, label, link Finding) bool {
	isBefore := label.Field == "" && link.Field == "" && label.End() <= link.Start
	isAsSure := link.Confidence == Sure || label.Confidence != Sure
	return label.ID == link.ID && isBefore && isAsSure && toDestination().MatchString(d.Subject.Text[label.End():link.Start])
}
