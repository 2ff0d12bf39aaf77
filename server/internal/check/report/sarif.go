// Package report writes a check's findings in the formats that code hosts read.
package report

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge/wire"
)

type object = map[string]any

// SARIF writes findings in SARIF 2.1.0, for code scanning.
func SARIF(checked check.Checked, version string) string {
	rules, results, notices := []object{}, []object{}, []object{}
	for _, kind := range drift.FindingKind("").Values() {
		rules = append(rules, object{"id": kind, "shortDescription": object{"text": strings.ReplaceAll(kind, "_", " ")}})
	}
	for _, f := range checked.Findings {
		level := "note"
		if f.Confidence == drift.Sure {
			level = "error"
		}
		results = append(results, object{
			"ruleId": f.Kind, "level": level, "message": sarifMessage(messageOf(f)),
			"locations": []object{sarifLocation(f)}, "partialFingerprints": object{"freshet/v1": f.ID},
		})
	}
	for _, gap := range checked.Unchecked {
		notices = append(notices, object{"level": "warning", "message": sarifMessage(gap)})
	}
	return string(wire.Marshal(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "Freshet", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": !checked.GitFailed, "toolExecutionNotifications": notices}},
			"columnKind":  "unicodeCodePoints", "results": results,
		}},
	})) + "\n"
}

// sarifLocation gives an entry the file that it came from, or its path: GitHub refuses a whole upload if one result has no file.
func sarifLocation(f drift.Finding) object {
	physical := func(file string, region object) object {
		return object{"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}, "region": region}
	}
	if f.Subject.IsFile() {
		return object{"physicalLocation": physical(f.File, object{"startLine": f.Line, "startColumn": f.Column, "endColumn": endColumn(f)})}
	}
	nearest := cmp.Or(f.Subject.SourceFile().Rel(), f.Subject.Entry.NodePath.Rel(), ".")
	return object{
		"physicalLocation": physical(nearest, object{"startLine": 1}),
		"logicalLocations": []object{{"name": f.EntryTitle, "fullyQualifiedName": f.EntryID}},
	}
}

// sarifMessage escapes brackets, which would make a link.
func sarifMessage(text string) object {
	return object{"text": strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)}
}

func endColumn(f drift.Finding) int { return f.Column + utf8.RuneCountInString(f.Ref) }

// SubjectOf names the file or entry that a finding is in.
func SubjectOf(f drift.Finding) string {
	if f.Subject.IsFile() {
		return f.File
	}
	return fmt.Sprintf("entry %s \"%s\"", f.EntryID, f.EntryTitle)
}

// messageOf names a finding's entry, since its location cannot.
func messageOf(f drift.Finding) string {
	if f.Subject.IsFile() {
		return f.Message
	}
	return SubjectOf(f) + ": " + f.Message
}
