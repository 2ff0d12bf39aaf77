package mentions

import (
	"path"
	"slices"
	"sort"
	"strings"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Wording is what is said around a mention: its sentence on either side, and the heading above.
type Wording struct {
	before, after, heading string
	// label is what its list or its column is said to be of, or in a code block the last comment or what introduces it.
	label     string
	isInBlock bool
}

const (
	stopPattern = `[.!?]["')*]*\s+|。`
	// A block ends at a blank line, or the start of a list item, table row, heading or fence.
	blockBreakPattern = `\n[ \t\r]*\n|\n[ \t>]*(?:[-*+] |\d+[.)] |\||#+ |` + "```|~~~)"
	// reach is how far, in bytes, words can be from a mention and still speak of it.
	reach = 400
)

var (
	blockBreak    = lazy.Regexp(blockBreakPattern)
	sentenceBreak = lazy.Regexp(stopPattern + "|" + blockBreakPattern)
	commentLine   = lazy.Regexp(`(?m)^[ \t]*(?:#|//) .*`)
	abbreviation  = lazy.Regexp(`(?i)\b(e\.g|i\.e|ex|cf|vs)\.`)
	labelToTarget = lazy.Regexp(`^[^\[\]]*\]\(\S*$`)
)

// SaidWith lists the paths of interest in a mention's sentence, and in the sentence on either side within its paragraph.
// In a code block they are those on its line.
func (t *Text) SaidWith(m Mention, isOfInterest func(Mention) bool) (others []Mention) {
	first := sort.Search(len(t.Paths), func(i int) bool { return t.Paths[i].Start >= m.Start-2*reach })
	for _, other := range t.Paths[first:] {
		if other.Start > m.End()+reach {
			break
		}
		if isOfInterest(other) && (t.followsClosely(m, other) || t.followsClosely(other, m)) {
			others = append(others, other)
		}
	}
	return others
}

func (t *Text) followsClosely(first, second Mention) bool {
	if second.Start < first.End() || second.Start-first.End() > reach {
		return false
	}
	between := t.Text[first.End():second.Start]
	if first.Form == InBlock || first.Form == InTree {
		return !strings.Contains(between, "\n")
	}
	// A link's label and its target are one thing, said twice.
	if second.Form >= InLink && labelToTarget().MatchString(between) && !strings.Contains(between, ")") {
		return false
	}
	stops := sentenceBreak().FindAllString(abbreviation().ReplaceAllString(between, "$1"), 2)
	return len(stops) < 2 && !blockBreak().MatchString(between)
}

// WordingAround reads the words around a stretch of the text.
// In a code block they are its line, after the sentence that introduces the block.
func (t *Text) WordingAround(start, end int) Wording {
	w := Wording{heading: t.HeadingText(start)}
	if code, ok := t.CodeAt(start); ok && code.IsBlock {
		w.isInBlock = true
		introduction := strings.TrimSpace(t.Text[max(0, code.Start-reach):markdown.LineStart(t.Text, max(0, code.Start-1))])
		lineStart := markdown.LineStart(t.Text, start)
		w.before, w.after = t.Text[max(lineStart, start-reach):start], t.Text[end:min(end+reach, markdown.LineEnd(t.Text, start))]
		// A comment on the line above speaks of this one.
		previous := strings.TrimSpace(t.Text[markdown.LineStart(t.Text, max(0, lineStart-1)):lineStart])
		if strings.HasPrefix(previous, "#") {
			w.before = previous + " " + w.before
		}
		w.heading += "\n" + lastSentence(introduction)
		if comments := commentLine().FindAllString(t.Text[min(lineStart, max(code.Start, start-2*reach)):lineStart], -1); comments != nil {
			w.label = comments[len(comments)-1]
		} else if isLabel(introduction) {
			w.label = lastSentence(introduction)
		}
		return w
	}
	w.label = t.labelAbove(start)
	w.before, w.after = lastSentence(t.Text[max(0, start-reach):start]), t.Text[end:min(len(t.Text), end+reach)]
	if stop := sentenceBreak().FindStringIndex(w.after); stop != nil {
		// A remark of a few words that follows on the same line, such as "Now removed.", still counts.
		remark, _, _ := strings.Cut(w.after[stop[1]:], "\n")
		if strings.Contains(w.after[:stop[1]], "\n") || len(strings.Fields(remark)) > 4 {
			remark = ""
		}
		w.after = w.after[:stop[0]] + " " + remark
	}
	return w
}

func lastSentence(text string) string {
	text = abbreviation().ReplaceAllString(text, "$1")
	if stops := sentenceBreak().FindAllStringIndex(text, -1); len(stops) > 0 {
		return text[stops[len(stops)-1][1]:]
	}
	return text
}

// HeadingText returns the words of the heading above an offset, or with none the text's title.
func (t *Text) HeadingText(offset int) string {
	if heading, ok := t.HeadingAbove(offset); ok {
		return heading.Text
	}
	return t.title
}

var (
	codeOrPath = lazy.Regexp("`[^`]*`|\\S*[/_]\\S*|\\S+\\.\\w+")

	goneBefore = lazy.Regexp(`(?i)\b(removed|deleted|retired|dropped|former(ly)?|previous(ly)?|used to|old|obsolete|no longer|` +
		`no more|there is no|(renamed|moved|migrat(ed|ion)|extracted|split|ported) (out of|from)|replaces|replaced|` +
		`supersedes|instead of|rather than|was|were|re-?(create|introduce|add))\b|旧|以前|已删除|이전`)
	goneAfter = lazy.Regexp(`(?i)\b(no longer|would have|(was|were|been|is|are|now|since) (\w+ )?` +
		`(removed|deleted|retired|dropped|gone|renamed|moved|replaced|merged|split|converted|archived|superseded|deprecated|obsolete)|` +
		`^(\w+ )?(previously|formerly|once|used to)|` +
		`(does|do)(n['’]t| not) exist|(currently|now|is) empty|if (it |they |one )?(exists?|is present)|if present)\b|` +
		`\((removed|deleted|retired|archived|optional)|^\W*(→|->)|削除(済|され)|廃止|已(删除|移除|废弃)`)
	goneHeading = lazy.Regexp(`(?i)\b(removed|deleted|retired|change ?log|history|historical|renamed)\b`)

	exampleBefore = lazy.Regexp(`(?i)\b(e\.g|eg|for (example|instance)|examples?|such as|` +
		`something like|naming|named like|names like|say|e[jx]e?mplos?|exemples?|beispiel\w*)\b|` +
		`\blike\W*$|\b(ej|ex|z\. ?b)[.:]|例えば|例如|比如|[例如예][:：]|예를 들|например`)
	exampleHeading = lazy.Regexp(`(?i)\b(examples?|sample|naming|output)\b|例`)

	madeBefore = lazy.Regexp(`(?i)\b(creates?|creating|generates?|generated|writes?|written|saves?|saved|outputs?|` +
		`produces?|emits?|scaffolds?|touch|mkdir|new file|add a)\b(\W+\w+){0,4}\W*$`)
	toBeMade = lazy.Regexp(`(?i)\b(creates?|generates?|writes?|saves?|outputs?|touch|mkdir)` +
		`(\W+(a|an|the|new|file|folder|called|named|it|to|as|under|p))*\W*$|\b(rename|move)( it)? to\W*$|(\s>|-o|--output|--out)[ =]*$`)
	listToMake = lazy.Regexp(`(?i)^\W*(create|generate)\b.*\bfiles\b`)
	madeAfter  = lazy.Regexp(`(?i)^\W*(\w+\W+){0,3}(auto-?)?(generated|created|gitignored|git-ignored)\b|^\W*[をにへ](作成|生成|出力)`)
	readers    = lazy.Regexp(`(?i)\b(your|the user['’]s|their|the (target|consumer|host)['’]?s?) ` +
		`(own |\w+ )?(project|app|application|repo|repository|codebase|workspace)\b`)
	headingLine = lazy.Regexp(`(?m)^ *#+ `)
	quotedLog   = lazy.Regexp(`(?i)\b(error|warning|warn|fatal|traceback)\b[:\]]`)
)

// near keeps the few words next to a mention, without other paths and code, whose names say nothing about it.
func (w Wording) near() (before, after string) {
	const words = 10
	plain := func(text string) []string { return strings.Fields(codeOrPath().ReplaceAllString(text, "_")) }
	left, right := plain(strings.TrimSuffix(w.before, "`")), plain(strings.TrimPrefix(w.after, "`"))
	return strings.Join(left[max(0, len(left)-words):], " "), strings.Join(right[:min(len(right), words)], " ")
}

// SaysItIsGone reports whether the text itself knows that the thing is no more.
func (w Wording) SaysItIsGone() bool {
	before, after := w.near()
	isLabelled := goneHeading().MatchString(w.heading) || w.isUnder(pastLabel) || says(earlierLabel, w.label)
	return isLabelled || goneBefore().MatchString(before) || goneAfter().MatchString(after)
}

// IsAnExample reports whether the thing only illustrates something, and need not exist.
func (w Wording) IsAnExample() bool {
	return exampleBefore().MatchString(w.before) || exampleColumn().MatchString(w.label)
}

// SpeaksOfMaking reports whether something is made near the thing, which may or may not be the thing itself.
func (w Wording) SpeaksOfMaking() bool {
	before, after := w.near()
	return madeBefore().MatchString(before) || madeAfter().MatchString(after)
}

// TellsToMakeIt reports whether the reader is told to make the thing.
func (w Wording) TellsToMakeIt() bool {
	before, _ := w.near()
	return toBeMade().MatchString(before) || listToMake().MatchString(w.label)
}

var download = lazy.Regexp(`(?i)\b(?:curl|wget|iwr|Invoke-WebRequest|Invoke-RestMethod)\b(?:.*\\\r?\n)*.*`)

// IsDownloaded reports whether a mention's code block has fetched a file of that name before it.
func (t *Text) IsDownloaded(m Mention) bool {
	code, _ := t.CodeAt(m.Start)
	hasName := func(command string) bool { return strings.Contains(command, path.Base(m.Path)) }
	return code.IsBlock && slices.ContainsFunc(download().FindAllString(t.Text[max(code.Start, m.Start-2*reach):m.End()], -1), hasName)
}

// IsAboutTheReadersProject reports whether the sentence speaks of "your project" and the like.
func (w Wording) IsAboutTheReadersProject() bool {
	return readers().MatchString(w.before + " " + w.after)
}

// IsUnderAnExampleHeading reports whether the heading, or the sentence that introduces a code block, announces examples.
func (w Wording) IsUnderAnExampleHeading() bool { return exampleHeading().MatchString(w.heading) }

var shellLanguages = []string{
	"", "sh", "bash", "zsh", "shell", "console", "fish", "powershell", "ps1", "cmd", "text", "txt", "plaintext", "markdown", "md", "tree",
}

// IsIllustration reports whether a code block is sample code, a quoted log or a document's template, whose paths are part of the picture.
func (t *Text) IsIllustration(code markdown.Code) bool {
	text := t.Slice(code.Span)
	isTemplate := (code.Language == "markdown" || code.Language == "md") && headingLine().MatchString(text)
	return isTemplate || !slices.Contains(shellLanguages, code.Language) || quotedLog().MatchString(text)
}
