package drift

import (
	"slices"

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
		f.mendToo(joined[last])
		joined[last] = f
	}
	return joined
}

func isLabelOf(d *Document, label, link Finding) bool {
	isBefore := label.Field == "" && link.Field == "" && label.End() <= link.Start
	isAsSure := link.Confidence == Sure || label.Confidence != Sure
	return label.ID == link.ID && isBefore && isAsSure && toDestination().MatchString(d.Subject.Text[label.End():link.Start])
}

func isRepeat(first, f Finding) bool {
	isName := func(f Finding) bool { return f.Kind == SymbolMissing || f.Kind == NameGone }
	isAlike := first.Doubt == f.Doubt && first.CanFix() == f.CanFix() && f.Field == "" && f.Kind != GuardBroken
	return first.Ref == f.Ref && ((isName(first) && isName(f)) || (first.ID == f.ID && isAlike))
}

// joinRepeats makes one finding of what a line has more than once. A dismissal of either holds for both.
func joinRepeats(findings []Finding) (joined []Finding) {
	lineStart := 0
	for _, f := range findings {
		if len(joined) > 0 && joined[len(joined)-1].Line != f.Line {
			lineStart = len(joined)
		}
		at := slices.IndexFunc(joined[lineStart:], func(first Finding) bool { return isRepeat(first, f) })
		if at < 0 {
			joined = append(joined, f)
			continue
		}
		kept := &joined[lineStart+at]
		if kept.Doubt != "" && f.Doubt == "" {
			f.Aliases, kept.Aliases = kept.Aliases, nil
			*kept, f = f, *kept
		}
		kept.Aliases = append(kept.Aliases, f.ID)
		if f.CanFix() {
			kept.mendToo(f)
		}
	}
	return joined
}
