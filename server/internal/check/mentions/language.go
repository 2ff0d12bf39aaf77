package mentions

import (
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

var (
	// A ban stands just before what it bans. In "never commit without running X" it is about something else.
	banBefore = lazy.Regexp(`(?i)\b(?:(?:never|not|don['’]t|avoid|stop)\W+(?:(?:ever|directly|manually)\W+)?` +
		`(?:(?:use|using|call|calling|run|running|import|importing|add|edit|modify|touch|reference|restore|revive|` +
		`bring back|rely on|depend on|need)\W+)?|(?:no|instead of|rather than)\W+)(?:(?:an?|the|any|old|legacy|separate|more)\W+)*$`)
	banAfter = lazy.Regexp(`(?i)^\W*(?:\w+\W+){0,2}(?:(?:is|are) (?:not (?:needed|required|allowed|used)|forbidden|banned)|` +
		`(?:must|should) (?:not|never) be)\b`)
	// Other languages order their words in other ways, so there a ban counts anywhere near.
	banElsewhere = lazy.Regexp(`(?i)(?:^|\PL)(?:nie|niemals|nicht|keine?n?|jamais|pas|nunca|não|evit[ae]r?|mai|nooit|niet|` +
		`proh?ibido|verboten|interdit|vietato|yasak|` +
		`asla|\pL+m[ae]y[ıi]n|jangan|không|đừng|не|никогда|нельзя)(?:$|\PL)|ないで|ないこと|禁止|不要|请勿|請勿|不得|切勿|하지 ?[마말않]|금지`)

	negation = lazy.Regexp(`(?i)\b(?:no|not|never|none|nor|\w+n['’]t|without|avoid|instead|gone|anymore|unused|dead|legacy|deprecated)\b`)

	// These are common in English instructions, and are seldom words of another language.
	englishWords = knowledge.SetOf(`the and with for from this that are use uses run read see at to of first start call when then
		you your it its by be as or all new has have should must keep lives live file files code into each before after`)
)

// Forbids reports whether the words ban the thing, or say that it is not needed.
func (w Wording) Forbids() bool {
	before, after := w.near()
	isInSentence := banBefore().MatchString(before+" ") || banAfter().MatchString(after) || banElsewhere().MatchString(before+" "+after)
	return isInSentence || strings.ContainsAny(w.before, "❌🚫") || w.isUnder(banLabel)
}

// Negates reports whether the words near the thing deny anything at all.
func (w Wording) Negates() bool {
	before, after := w.near()
	return negation().MatchString(before + " " + after)
}

// IsProse reports whether there are any words around the thing.
func (w Wording) IsProse() bool {
	before, after := w.near()
	return strings.ContainsFunc(before+after, unicode.IsLetter)
}

// IsEnglish reports whether the rules on wording can read the words.
func (w Wording) IsEnglish() bool {
	before, after := w.near()
	isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	if strings.ContainsFunc(before+after, isForeign) {
		return false
	}
	// A sentence is too short to go by, so the text around it counts too.
	const wordsForEach = 12
	words, english := 0, 0
	prose := codeOrPath().ReplaceAllString(w.around, " ")
	for word := range strings.FieldsFuncSeq(prose, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words++
		if englishWords[strings.ToLower(word)] {
			english++
		}
	}
	return english*wordsForEach >= words
}
