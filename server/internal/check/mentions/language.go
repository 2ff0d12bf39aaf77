package mentions

import (
	"strings"
	"unicode"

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

	// An order, or a statement of where something is, needs the thing to be there.
	pointer = lazy.Regexp(`(?i)^\W*(?:(?:first|then|always|also)\W+)?` +
		`(?:run|read|see|use|call|start|begin|follow|edit|open|check|import)\s|` +
		`\b(?:is|are|lives?) (?:(?:defined|kept|located) )?(?:in|at|under)\W*$`)
)

// Forbids reports whether the words ban the thing, or say that it is not needed.
func (w Wording) Forbids() bool {
	before, after := w.near()
	isInSentence := banBefore().MatchString(before+" ") || banAfter().MatchString(after) || banElsewhere().MatchString(before+" "+after)
	return isInSentence || strings.ContainsAny(w.before, "❌🚫") || w.isUnder(banLabel)
}

// MayBeANote reports whether the words around the thing could be telling of it. Words can do that in too many ways to list, in
// any language. So they are taken to, unless they plainly send the reader to it, or it is a command or a row in a code block.
func (w Wording) MayBeANote() bool {
	before, after := w.near()
	if words := before + after; !strings.ContainsFunc(words, unicode.IsLetter) {
		return !w.isInBlock && strings.Contains(words, "|") // the head of its column may do the telling
	}
	return w.MayDeny() || (!w.isInBlock && !pointer().MatchString(w.before))
}

// MayDeny reports whether the words around the thing deny anything, or have letters that English lacks.
func (w Wording) MayDeny() bool {
	before, after := w.near()
	isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	return negation().MatchString(before+" "+after) || strings.ContainsFunc(before+after, isForeign)
}
