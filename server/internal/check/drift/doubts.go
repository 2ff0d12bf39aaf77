package drift

import (
	"slices"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// Doubt is a reason for which a finding is only possible. A finding with none is sure.
type Doubt string

// The doubts about what the text means.
const (
	InComment       Doubt = "it is in an HTML comment"
	InPeoplesDocs   Doubt = "documents for people often show code of their own"
	InRecord        Doubt = "it is in a record of the past"
	IsAbandoned     Doubt = "the document was written at one go, and left"
	TracksWork      Doubt = "the document also keeps track of past work"
	IsExample       Doubt = "it may be an example"
	IsAmongMadeUp   Doubt = "most paths in its code block were never here"
	IsBanned        Doubt = "the line forbids it"
	SaidToBeGone    Doubt = "the line may speak of its removal"
	WrittenLater    Doubt = "the line was written once it had gone"
	SaidWithNewName Doubt = "the text also names where it went"
	IsToBeMade      Doubt = "it may be something to create"
	OfOtherProject  Doubt = "it may be about another project"
	IsInstalled     Doubt = "the skill was published for any project"
	IsGeneral       Doubt = "the procedure names no path of this repository"
	OfOtherVersion  Doubt = "the line may be about a version that is not in use"
	IsLoose         Doubt = "the words may mean something else"
	IsNoDeadline    Doubt = "the date may be no deadline"
)

// The doubts about what the repository shows.
const (
	IsOutput       Doubt = "a build may make it"
	IsOutsideGit   Doubt = "it may live outside git"
	ComesAndGoes   Doubt = "it comes and goes"
	IsElsewhere    Doubt = "the repository has one elsewhere"
	MayStillRun    Doubt = "it may still run"
	MayRedirect    Doubt = "the site may redirect"
	IsStillNamed   Doubt = "other files still name it"
	IsNotDeclared  Doubt = "it may be a library's"
	IsRespelt      Doubt = "the code has it in another spelling"
	HasNoCommit    Doubt = "no commit shows its removal"
	IsSmallStep    Doubt = "the difference is small"
	WasNeverMatch  Doubt = "it has never matched"
	HasOtherGlobs  Doubt = "other globs of the scope still match"
	HasDifferences Doubt = "the two texts differ"
)

// doubts is a checker's table of reasons not to be sure, in the order in which they are tried.
type doubts[T any] []struct {
	doubt   Doubt
	applies func(T) bool
}

func (table doubts[T]) about(suspect T) Doubt {
	for _, row := range table {
		if row.applies(suspect) {
			return row.doubt
		}
	}
	return ""
}

func doubtIf(applies bool, doubt Doubt) Doubt {
	if applies {
		return doubt
	}
	return ""
}

// lapse is some words of a text that name what the repository has lost.
type lapse struct {
	markdown.Span
	d     *Document
	view  *evidence.View
	words mentions.Wording
	// commit removed the thing, and is "" for uncommitted work. hasSuccessor is set if it was moved or renamed.
	commit       string
	hasSuccessor bool
}

// lapseOf takes a finding whose words and cause are known.
func lapseOf(view *evidence.View, d *Document, f Finding) lapse {
	return lapse{
		Span: markdown.Span{Start: f.Start, End: f.End()}, d: d, view: view, words: d.WordingAround(f.Start, f.End()),
		commit: f.RemovedIn, hasSuccessor: f.MovedTo != "" || f.Replacement != "",
	}
}

// lapseDoubts hold for anything that has gone.
var lapseDoubts = doubts[lapse]{
	{InComment, func(l lapse) bool { return l.d.InComment(l.Start) }},
	{InRecord, func(l lapse) bool { return l.d.IsInARecord(l.Start) }},
	{IsExample, func(l lapse) bool { return l.d.IsInACounterexample(l.Start) }},
	// A ban on what has only moved is now a ban on nothing, and has to follow.
	{IsBanned, func(l lapse) bool { return !l.hasSuccessor && l.words.Forbids() }},
	{WrittenLater, lapse.mayTellOfIt},
}

// mayTellOfIt reports whether the words may be a note on the removal. Words that are older than the removal cannot be, in any language.
func (l lapse) mayTellOfIt() bool {
	isNew := func(phrase string) bool { return !l.view.HadTextBefore(l.d.source.Path, l.commit, phrase) }
	if !l.d.hasFile() || !l.words.MayBeANote() {
		return false
	}
	// Git cannot say which of two uncommitted edits came first. A note on a move gives the new name, and a new file seldom has notes.
	if l.commit == "" && !l.words.MayDeny() && (l.hasSuccessor || isNew("")) {
		return false
	}
	return slices.ContainsFunc(l.d.PhrasesAround(l.Span), isNew)
}

// isLater reports whether the text did not yet have the words while the thing was there.
func (l lapse) isLater() bool {
	return l.d.hasFile() && !l.view.HadTextBefore(l.d.source.Path, l.commit, l.d.Slice(l.Span))
}

// meantDoubts add to those what the words can show of a command, a package or a version.
var meantDoubts = append(doubts[lapse]{
	{SaidToBeGone, func(l lapse) bool { return l.words.SaysItIsGone() }},
	{OfOtherProject, func(l lapse) bool { return l.words.IsAboutTheReadersProject() || l.d.isForOtherProjects() }},
}, lapseDoubts...)
