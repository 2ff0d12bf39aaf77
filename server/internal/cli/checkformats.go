package cli

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/drift"
	"freshet/server/internal/session"
	"freshet/server/internal/wire"
)

type object = map[string]any

// sarif writes findings in SARIF 2.1.0, for code scanning.
func sarif(checked session.Checked) string {
	rules, results, notices := []object{}, []object{}, []object{}
	for _, kind := range drift.FindingKind("").Values() {
		rules = append(rules, object{"id": kind, "shortDescription": object{"text": strings.ReplaceAll(kind, "_", " ")}})
	}
	for _, f := range checked.Findings {
		location := object{"logicalLocations": []object{{"name": f.EntryTitle, "fullyQualifiedName": f.EntryID}}}
		if f.File != "" {
			location = object{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": f.Line, "startColumn": f.Column, "endColumn": endColumn(f)},
			}}
		}
		results = append(results, object{
			"ruleId": f.Kind, "level": map[drift.Confidence]string{drift.Sure: "error", drift.Possible: "note"}[f.Confidence],
			"message": object{"text": sarifText.Replace(f.Message)}, "locations": []object{location}, "partialFingerprints": object{"freshet/v1": f.ID},
		})
	}
	for _, gap := range checked.Unchecked {
		notices = append(notices, object{"level": "warning", "message": object{"text": sarifText.Replace(gap)}})
	}
	return string(wire.Marshal(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "Freshet", "version": Version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notices}},
			"columnKind":  "unicodeCodePoints", "results": results,
		}},
	})) + "\n"
}

// In a SARIF message, brackets make a link.
var sarifText = strings.NewReplacer("[", `\[`, "]", `\]`)

func endColumn(f drift.Finding) int { return f.Column + utf8.RuneCountInString(f.Ref) }

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// githubAnnotations writes findings as workflow commands, which GitHub shows on a pull request's lines.
func githubAnnotations(checked session.Checked) string {
	var out strings.Builder
	for _, f := range checked.Findings {
		level, place, message := map[drift.Confidence]string{drift.Sure: "error", drift.Possible: "notice"}[f.Confidence], "", subjectOf(f)+": "+f.Message
		if f.File != "" {
			place, message = fmt.Sprintf("file=%s,line=%d,col=%d,endColumn=%d,", annotationProperty.Replace(f.File), f.Line, f.Column, endColumn(f)), f.Message
		}
		fmt.Fprintf(&out, "::%s %stitle=Freshet %s %s::%s\n", level, place, f.Kind, f.ID[:8], annotationText.Replace(message))
	}
	for _, gap := range checked.Unchecked {
		fmt.Fprintf(&out, "::warning title=Freshet could not check everything::%s\n", annotationText.Replace(gap))
	}
	return visible(out.String())
}
