package drift

import (
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
)

// To be sure, the program has to have defined the name itself, and the text to mean that one.

type usedName struct {
	*nameMention
	seen evidence.Sighting
}

// doubtOfUse tries the doubts that need no search for the commit that removed the name.
func (c *nameMention) doubtOfUse(seen evidence.Sighting) Doubt {
	return useDoubts.about(usedName{c, seen})
}

var useDoubts = doubts[usedName]{
	{IsNotDeclared, func(u usedName) bool {
		return !u.seen.IsDeclared || !u.seen.InProgram || u.d.MayBeAnotherTools(u.Name) || u.d.IsValue(u.Name)
	}},
	{IsExample, func(u usedName) bool { return u.d.IllustratesAPoint(u.Name) }},
	{SaidToBeGone, func(u usedName) bool { return u.d.WordingAround(u.Start, u.End()).SaysItIsGone() }},
}

type goneName struct {
	*nameMention
	pass    *Pass
	removal evidence.Removal
	// isPlain is set if it was renamed, or the change under check removed it.
	isPlain, isReworded bool
}

var removalDoubts = doubts[goneName]{
	{HasNoCommit, func(g goneName) bool { return !g.removal.IsKnown }},
	{IsElsewhere, func(g goneName) bool { return g.removal.WentAside && g.now.Aside > 0 }},
	{IsRespelt, func(g goneName) bool {
		return !g.isReworded && !g.d.IsCalled(g.Name) && isSpeltOtherwise(g.pass, g.Name)
	}},
	{IsStillNamed, func(g goneName) bool {
		return (g.Form == mentions.InProse && g.now.Aside > 0) || (!g.isPlain && g.now.Aside > lingering)
	}},
	{InPeoplesDocs, func(g goneName) bool { return !g.isPlain && g.d.isForPeople() }},
	{IsLoose, func(g goneName) bool { return !g.isPlain && !g.isTelling() }},
}

// isTelling reports whether a name's place and shape leave no doubt that it is one of the program's.
// A flag of one word may still be declared, without its dashes. Other words with dashes are often values that another program defines.
func (c *nameMention) isTelling() bool {
	name := c.Name.Name
	isInCode := c.Form == mentions.InSpan
	switch {
	case c.Form == mentions.InProse:
		isInCode = c.d.IsCalled(c.Name)
	case c.Form == mentions.InBlock || c.d.EndsASnippet(c.Name):
		isInCode = c.IsFlag || c.d.IsImported(c.Name) || c.d.IsSetInEnvironment(c.Name)
	}
	return isInCode && !strings.HasPrefix(name, "--") && (c.IsFlag || name[0] == '@' || !strings.Contains(name, "-"))
}
