package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge/wire"
)

type object = map[string]any

// GitHub refuses a run with more results than this.
const mostResults = 25_000

// meanings has what code scanning shows above an alert of each kind.
var meanings = map[string]string{
	"path_moved":           "The text names a file or folder that git shows has moved.",
	"path_deleted":         "The text names a file or folder that git shows was deleted.",
	"line_moved":           "The text points at a line of a file, which no longer has what it had.",
	"anchor_missing":       "A link names a heading that its file no longer has.",
	"scope_empty":          "The globs or the path of a rule or a guard match no file, so it never applies.",
	"front_matter_ignored": "The assistant that this file is for will not read its front matter as it was meant.",
	"command_missing":      "The text gives a command that the project no longer has.",
	"version_drift":        "The text names a version that the project has moved on from.",
	"dependency_gone":      "The text names a package or a tool that the project no longer uses.",
	"date_passed":          "The text names a deadline that has passed.",
	"name_gone":            "The text has a name that was in the code when it was written, and is not now.",
	"symbol_missing":       "The text has an identifier that was in the code when it was written, and is not now.",
	"duplicate":            "Two texts say the same where both apply, so assistants get it twice.",
	"guard_broken":         "The change adds what a guard in .freshet/config.json forbids.",
}

const sarifHelp = "Correct the line. `freshet check --fix` does so where git shows the new name. " +
	"If the line is right as it is, `freshet check --dismiss ID` remembers that, with the id that `freshet check` prints."

// SARIF writes findings in SARIF 2.1.0, for code scanning.
func SARIF(checked check.Checked, version string) string {
	rules, results, notices := []object{}, []object{}, []object{}
	for _, kind := range drift.FindingKind("").Values() {
		rules = append(rules, sarifRule(kind))
	}
	findings, gaps := sureFirst(checked.Findings), slices.Clone(checked.Unchecked)
	if extra := len(findings) - mostResults; extra > 0 {
		findings = findings[:mostResults]
		gaps = append(gaps, fmt.Sprintf("Code scanning has no room for %d more of the findings.", extra))
	}
	for _, f := range findings {
		level := "note"
		if f.Confidence == drift.Sure {
			level = "error"
		}
		results = append(results, object{
			"ruleId": f.Kind, "level": level, "message": sarifMessage(messageOf(f)),
			"locations": []object{sarifLocation(f)}, "partialFingerprints": object{"freshet/v1": f.ID},
		})
	}
	for _, gap := range gaps {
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

func sarifRule(kind string) object {
	name := strings.ReplaceAll(kind, "_", " ")
	meaning := cmp.Or(meanings[kind], name)
	return object{
		"id": kind, "shortDescription": object{"text": name}, "fullDescription": object{"text": meaning},
		"help": object{"text": meaning + " " + sarifHelp},
	}
}

// sarifLocation gives an entry the file that it came from, or its path: GitHub refuses a whole upload if one result has no file.
func sarifLocation(f drift.Finding) object {
	physical := func(file string, line, from, to int) object {
		return object{
			"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": line, "endLine": line, "startColumn": from, "endColumn": to},
		}
	}
	if f.Subject.IsFile() {
		return object{"physicalLocation": physical(f.File, f.Line, f.Column, endColumn(f))}
	}
	nearest := cmp.Or(f.Subject.SourceFile().Rel(), f.Subject.Entry.NodePath.Rel(), ".")
	return object{
		"physicalLocation": physical(nearest, 1, 1, 1),
		"logicalLocations": []object{{"name": f.EntryTitle, "fullyQualifiedName": f.EntryID}},
	}
}

// In a message, brackets would make a link and braces a placeholder.
var sarifText = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) object { return object{"text": sarifText.Replace(text)} }
