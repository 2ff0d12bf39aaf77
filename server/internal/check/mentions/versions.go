package mentions

import (
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Version is words such as "React 18", "Node.js 20+" or `zod@3.22`.
type Version struct {
	Start   int
	Written string
	// Name is in lower case, as a manifest might have it.
	Name    string
	Numbers []int
	// IsMinimum is set for "18+" and ">= 18".
	IsMinimum bool
	// UpTo is the end of a range, as in "3.9-3.12".
	UpTo []int
}

var (
	versionWords = lazy.Regexp("(?i)(@?[a-z][\\w./-]*[a-z0-9])[*`]*(?::[*`]*)?" +
		"(?:@|[ \\t]*(==|>=|≥)[ \\t]*|[ \\t]*\\|[ \\t]*|[ \\t]+\\(?(?:version[ \\t]+)?)[*`]*(>=[ \\t]*)?[v^~]?" +
		"(\\d{1,3}(?:\\.\\d+){0,2})(?:\\.x)?(\\+|[*`]* or (?:later|newer|higher|above))?")
	// What follows shows that the number counts something.
	notAVersion = lazy.Regexp(`^(?:[\w%/]|[.,:-]\d|` +
		`\s+(?:times|files?|tests?|components?|packages?|routes?|ms|seconds?|minutes?|items?|errors?|levels?)\b)`)
	rangeEnd = lazy.Regexp(`^(?:[-–]| [-–] | to | through )v?(\d{1,3}(?:\.\d+){0,2})(?:\.x)?`)
	// A path into a build's output, such as bin/net8.0/app, says nothing of the project.
	targetFramework = lazy.Regexp(`(?:^|[^\w/\\.])(net\d{1,2}\.\d)\b`)
	numbers         = lazy.Regexp(`\d+(?:\.\d+){0,2}`)
	secondVersion   = lazy.Regexp(`^(?: and| ?/) v?\d`)
	// A text about another version than the one in use.
	otherVersion = lazy.Regexp(`(?i)\b(since|from|before|after|until|prior|older|earlier|legacy|migrat\w+|upgrad\w+|introduced|` +
		`added|supports?|supported|compatib\w+|unlike|not|never|avoid|dropped|deprecated|if|when|vs|versus|` +
		`e\.g|example|tested?|matrix)\b`)
)

func (t *Text) readVersions() (found []Version) {
	for match := range t.matchesInLines(versionWords(), hasNumberAfterWord) {
		name := strings.ToLower(t.Text[match[2]:match[3]])
		after := t.Text[match[1]:markdown.LineEnd(t.Text, match[0])]
		var upTo []int
		if end := rangeEnd().FindStringSubmatch(after); end != nil {
			upTo, after = ParseNumbers(end[1]), after[len(end[0]):]
		}
		followsTailwind := strings.EqualFold(t.Text[max(0, match[2]-len("tailwind ")):match[2]], "tailwind ")
		if notAVersion().MatchString(after) || (name == "css" && !followsTailwind) {
			continue
		}
		if name == "net" && strings.HasSuffix(t.Text[:match[0]], ".") {
			name, match[0] = ".net", match[0]-1
		}
		found = append(found, Version{
			Start: match[0], Written: t.Text[match[0]:match[1]], Name: name, Numbers: ParseNumbers(t.Text[match[8]:match[9]]),
			IsMinimum: match[10] >= 0 || strings.ContainsAny(t.Text[match[3]:match[8]], ">≥"), UpTo: upTo,
		})
	}
	for match := range t.matchesInLines(targetFramework(), containsAny("net")) {
		written := t.Text[match[2]:match[3]]
		found = append(found, Version{Start: match[2], Written: written, Name: ".net", Numbers: ParseNumbers(written)})
	}
	slices.SortStableFunc(found, func(a, b Version) int { return a.Start - b.Start })
	return found
}

func hasNumberAfterWord(line string) bool {
	for i := 2; i < len(line); i++ {
		if line[i] >= '0' && line[i] <= '9' && strings.IndexByte(" |@=v^~*`(\xa5", line[i-1]) >= 0 {
			return true
		}
	}
	return false
}

// ParseNumbers reads the first version number in a text.
func ParseNumbers(text string) (parsed []int) {
	for part := range strings.SplitSeq(numbers().FindString(text), ".") {
		if number, err := strconv.Atoi(part); err == nil {
			parsed = append(parsed, number)
		}
	}
	return parsed
}

// IsAboutAnotherVersion reports whether the words speak of a version other than the one in use.
func (w Wording) IsAboutAnotherVersion() bool {
	before, after := w.near()
	return otherVersion().MatchString(before+" "+after) || secondVersion().MatchString(w.after) || w.isUnder(rangeLabel)
}

var current = lazy.Regexp(`(?i)\b(current|project|package|app)[\s*]*$`)

// SaysItIsCurrent reports whether the words make a bare "version 1.4" the project's own.
func (w Wording) SaysItIsCurrent() bool { return current().MatchString(w.before) }
