package report

import (
	"fmt"
	"strings"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
)

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub shows this many annotations of each level for one step. The others are only in its log.
const mostAnnotations = 10

// GitHub writes findings as workflow commands, which GitHub shows on a pull request's lines.
func GitHub(checked check.Checked) string {
	var out strings.Builder
	for _, f := range checked.Findings {
		level := "notice"
		if f.Confidence == drift.Sure {
			level = "error"
		}
		var place string
		if f.Subject.IsFile() {
			place = fmt.Sprintf("file=%s,line=%d,col=%d,endColumn=%d,", annotationProperty.Replace(f.File), f.Line, f.Column, endColumn(f))
		}
		fmt.Fprintf(&out, "::%s %stitle=Freshet %s %s::%s\n", level, place, f.Kind, f.ID[:8], annotationText.Replace(messageOf(f)))
	}
	for _, item := range checked.Review {
		place, message := "", item.Place()+": "+item.Message
		if item.File != "" {
			place, message = fmt.Sprintf(
				"file=%s,line=%d,endLine=%d,", annotationProperty.Replace(item.File), item.Line, item.EndLine), item.Message
		}
		message = strings.TrimSpace(message + " " + item.Answer())
		fmt.Fprintf(&out, "::notice %stitle=Is this still true?::%s\n", place, annotationText.Replace(message))
	}
	sure := len(checked.Sure())
	notices := len(checked.Findings) - sure + len(checked.Review)
	if max(sure, notices) > mostAnnotations {
		fmt.Fprintf(&out, "::warning title=Freshet has more::There are %s and %s, and GitHub shows %d of each. This log has them all.\n",
			knowledge.Count(sure, "error", "errors"), knowledge.Count(notices, "notice", "notices"), mostAnnotations)
	}
	for _, gap := range checked.Unchecked {
		fmt.Fprintf(&out, "::warning title=Freshet could not check everything::%s\n", annotationText.Replace(gap))
	}
	return out.String()
}
