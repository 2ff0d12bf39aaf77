package mentions

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// What a list or a column is of is said once, above it.

var (
	pastLabel = lazy.Regexp(`(?i)\b(?:legacy|deprecated|obsolete|migrating|superseded)\b`)
	// These say as much of one column or list beside another, and not of a whole section.
	earlierLabel = lazy.Regexp(`(?i)\b(?:old|former|previous|was|replaces|removed)\b|^\W*(?:before|from)\W*$`)
	banLabel     = lazy.Regexp(`(?i)\b(?:avoid|never|don['’]?ts?|do not|anti-?patterns?|forbidden|banned|prohibited|` +
		`wrong|bad|incorrect)\b|❌|🚫|禁止`)
	exampleColumn = lazy.Regexp(`(?i)^[\s*]*(?:examples?|例|示例|예시)[\s*]*$`)
	rangeLabel    = lazy.Regexp(`(?i)\b(?:minimum|compatib\w+|matrix)\b`)
	recordLabel   = lazy.Regexp(`(?i)\b(?:change ?log|release notes|version history|recent (?:changes|updates))\b\s*(?:$|\()|` +
		`变更记录|更新日志|[変更新]{2}履歴`)
	// The entry of a log starts with its day, and what has been seen to is marked so.
	datedEntry = lazy.Regexp(`^\W*(?:\pL+\W+)?20\d\d[-/.]\d\d[-/.]\d\d\b|\b(?:DONE|RESOLVED|FIXED|COMPLETED)\b\W+20\d\d-`)
	doneEntry  = lazy.Regexp(`^\s*\S+ (?:\[[xX]\] |✅ )?\**(?:Created|Added|Updated|Fixed|Implemented|Configured|Refactored|Wrote)\b`)
	// A remark that says on which day it was true goes on being so.
	datedRemark     = lazy.Regexp(`[(（]20\d\d-\d\d-\d\d[)）,;]`)
	wrongWay        = lazy.Regexp(`(?i)^\s*(?:#|//|--)\s*(?:❌|🚫|(?:bad|wrong|incorrect)\b)`)
	wrongWayHeading = lazy.Regexp(`(?i)^\W*(?:bad|wrong|incorrect)(?: examples?)?\W*$`)
	tableRule       = lazy.Regexp(`^[\s|:]*-[\s|:-]*$`)
)

// A longer list or table is too far from its label for that to be about every line.
const mostLinesUnderALabel = 60

// labelAbove returns the head of the table's column that holds an offset, or the line that introduces its list.
func (t *Text) labelAbove(offset int) string {
	start := markdown.LineStart(t.Text, offset)
	isRow := strings.HasPrefix(t.LineAt(offset), "|")
	if !isRow && !listItem().MatchString(t.LineAt(offset)) {
		return ""
	}
	column := strings.Count(t.Text[start:offset], "|")
	for range mostLinesUnderALabel {
		if start == 0 {
			break
		}
		line := t.LineAt(start - 1)
		start = markdown.LineStart(t.Text, start-1)
		switch {
		case isRow && tableRule().MatchString(line) && start > 0:
			return cell(t.LineAt(start-1), column)
		case isRow && strings.HasPrefix(line, "|"), !isRow && (line == "" || listItem().MatchString(line)):
		case !isRow && isLabel(line):
			return lastSentence(line)
		default:
			return ""
		}
	}
	return ""
}

func isLabel(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "*"), ":") }

func cell(row string, column int) string {
	if cells := strings.Split(row, "|"); column < len(cells) {
		return cells[column]
	}
	return ""
}

// isUnder reports whether the heading, or the label of the list or column, has one of some words outside its code.
func (w Wording) isUnder(label func() *regexp.Regexp) bool {
	heading, _, _ := strings.Cut(w.heading, "\n")
	return says(label, heading) || says(label, w.label)
}

func says(words func() *regexp.Regexp, text string) bool {
	return words().MatchString(codeOrPath().ReplaceAllString(text, "_"))
}

// IsInACounterexample reports whether an offset is in code that is marked as the wrong way: by its heading,
// or by a comment above it with no blank line between.
func (t *Text) IsInACounterexample(offset int) bool {
	code, _ := t.CodeAt(offset)
	if !code.IsBlock {
		return false
	}
	if wrongWayHeading().MatchString(t.HeadingText(offset)) {
		return true
	}
	for range mostLinesUnderALabel {
		line := t.LineAt(offset)
		offset = markdown.LineStart(t.Text, offset) - 1
		if isMarked := wrongWay().MatchString(line); isMarked || line == "" || offset < code.Start {
			return isMarked
		}
	}
	return false
}

// IsInARecord reports whether an offset is in a part of the text that tells how things were, such as its own changelog.
func (t *Text) IsInARecord(offset int) bool {
	line := t.LineAt(offset)
	isAnEntry := listItem().MatchString(line) && (datedEntry().MatchString(line) || doneEntry().MatchString(line))
	if isAnEntry || datedRemark().MatchString(line) {
		return true
	}
	level := math.MaxInt
	for _, heading := range slices.Backward(t.Headings) {
		if heading.Start > offset || heading.Level >= level {
			continue
		}
		// A title may be that of a guide to writing such records.
		if level = heading.Level; level > 1 && (recordLabel().MatchString(heading.Text) || datedEntry().MatchString(heading.Text)) {
			return true
		}
	}
	return false
}

var logEntry = lazy.Regexp(`(?m)^.*?(?:\b20\d\d-\d\d-\d\d\b|\[[xX]\] |(?:^|[\s(])#\d{3,6}\b)`)

// IsALog reports whether the text is a record of work, going by how many of its lines have a date, a tick or a pull request's number.
func (t *Text) IsALog() bool {
	const leastEntries, linesForEach = 8, 20
	entries := len(logEntry().FindAllStringIndex(t.Text, -1))
	return entries >= leastEntries && entries*linesForEach >= strings.Count(t.Text, "\n")
}

var progressMark = lazy.Regexp(`(?m)^.*?(?:✅|(?i:\b(?:phase|sprint|milestone) ?\d))`)

// TracksWork reports whether a text has any of the makings of such a record, and so may have passages about how things were.
func (t *Text) TracksWork() bool {
	const leastSigns = 2
	return len(logEntry().FindAllStringIndex(t.Text, leastSigns))+len(progressMark().FindAllStringIndex(t.Text, leastSigns)) >= leastSigns
}
