package drift

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/codename"
)

// A name was in the code when its line was written, and is not now.
const (
	// SymbolMissing is an identifier that has a code span to itself, and NameGone any other name.
	SymbolMissing FindingKind = "symbol_missing"
	NameGone      FindingKind = "name_gone"
)

var nameChecker = Checker{Kinds: []FindingKind{SymbolMissing, NameGone}, Cost: ReadsHistory, Check: checkNames, IsSlow: true}

// A name that tests, samples and comments have this few times only lingers there. Past the second count, it is in use.
const lingering, stillInUse = 2, 8

// nameMention is a mention of a name that the program lacks.
type nameMention struct {
	mentions.Name
	d *Document
	// now is how the code has it. past is nil until it is known, and stays so if git fails.
	now  evidence.NameCount
	past *namePast
}

// namePast is how the code had a name when a text first did. That never changes, so it is worked out once.
type namePast struct {
	Commit string `json:",omitzero"`
	evidence.Sighting
}

func checkNames(p *Pass) {
	var absent []*nameMention
	isSound := p.View.Try(func() {
		p.countsCommitted = p.IsForRead && p.View.KeepsNames(mentionedNames(p))
		mayBeLost := lossesOfInterest(p)
		for _, d := range p.Documents {
			absent = append(absent, absentNames(p, d, mayBeLost)...)
		}
	})
	if !isSound {
		p.View.AddGap("The names in the text were not checked, since git could not read the code.")
		return
	}
	var committed []*nameMention
	for _, c := range absent {
		if head := p.View.CommittedNames(c.Name.Name); head.Code == 0 && (head.Aside == 0 || c.now.Aside > 0) {
			committed = append(committed, c)
			continue
		}
		p.Judge(c.d, func() []Finding {
			seen, removal := p.View.UncommittedRemoval(c.Name.Name)
			return c.findings(p, seen, removal)
		})
	}
	findPasts(p, committed)
	for _, c := range committed {
		if c.past != nil && c.isLost(c.past.Sighting) {
			p.Judge(c.d, func() []Finding {
				var removal evidence.Removal
				if !p.OnlyCountsPossible || c.doubtOfUse(c.past.Sighting) == "" {
					removal = p.View.RemovalOf(evidence.NameAt{Name: c.Name.Name, Commit: c.past.Commit}, c.past.Sighting)
				}
				return c.findings(p, c.past.Sighting, removal)
			})
		}
	}
}

func mentionedNames(p *Pass) (names []string) {
	for _, d := range p.Documents {
		for _, name := range d.CodeNames() {
			names = append(names, name.Name)
		}
	}
	return names
}

func (p *Pass) countName(name string) evidence.NameCount {
	if p.countsCommitted {
		return p.View.CommittedNames(name)
	}
	return p.View.CurrentNames(name)
}

// lossesOfInterest returns a test that spares a check of a change from reading all the code, unless it took out a name that a text has.
func lossesOfInterest(p *Pass) func(*Document, mentions.Name) bool {
	if p.Change == nil {
		return func(*Document, mentions.Name) bool { return true }
	}
	leaving := sync.OnceValue(func() func(string) bool { return p.View.NamesLeaving(*p.Change) })
	// One commit of the change may have written a line about a name that only its own commits ever had.
	return func(d *Document, name mentions.Name) bool {
		return leaving()(name.Name) || (len(p.Change.Commits) > 1 && !p.isOld(d, name.Start))
	}
}

func absentNames(p *Pass, d *Document, mayBeLost func(*Document, mentions.Name) bool) (absent []*nameMention) {
	if d.isInSample() {
		return nil
	}
	for _, name := range d.CodeNames() {
		if !mayBeLost(d, name) {
			continue
		}
		now := p.countName(name.Name)
		if now.Code > 0 || now.Aside > stillInUse || p.isSpokenOf(d, name.Start, name.Start+1) || isAPackage(p.View, name.Name) {
			continue
		}
		absent = append(absent, &nameMention{Name: name, d: d, now: now})
	}
	return absent
}

// isAPackage reports whether a manifest has a name in a spelling that its tools take for the same.
func isAPackage(view *evidence.View, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(view.ManifestsWith(name), func(file knowledge.Path) bool {
		return view.ManifestIfValid(evidence.ManifestAt(file)).HasPackage(name)
	})
}

// isSpeltOtherwise reports whether the program may build a flag, a variable or a key from a name that it does have.
func isSpeltOtherwise(p *Pass, name mentions.Name) bool {
	isVariable := name.Name == strings.ToUpper(name.Name)
	words := codename.Words(name.Name)
	if name.IsFlag && words[0] == "no" {
		words = words[1:]
	}
	var spellings []string
	if len(words) > 0 {
		spellings = codename.Spellings(words)
	}
	// The code may have so short a flag as a name that is too short to be counted.
	if name.IsFlag && len(words) > 1 && len(strings.Join(words, "")) < codename.Shortest {
		return true
	}
	// A variable may also be put together, as in `${provider}_BASE_URL`.
	for at, c := range name.Name {
		if isVariable && c == '_' && at > 0 {
			spellings = append(spellings, name.Name[at:])
		}
	}
	return slices.ContainsFunc(spellings, func(spelling string) bool { return p.countName(spelling).Code > 0 })
}

// findPasts searches for all the names that are new to the cache at once.
func findPasts(p *Pass, absent []*nameMention) {
	question := func(c *nameMention) []string {
		return []string{"past of a name", c.Name.Name, c.d.Subject.Key(), c.d.LineAt(c.Start), strconv.FormatBool(c.now.Aside > 0)}
	}
	var wanted []evidence.NameAt
	asking := map[*nameMention][]evidence.NameAt{}
	for _, c := range absent {
		if saved, isKnown := p.View.Recall(question(c)...); isKnown && json.Unmarshal([]byte(saved), &c.past) == nil {
			continue
		}
		var moments []evidence.NameAt
		if p.View.Try(func() { moments = c.moments(p) }) && len(moments) > 0 {
			wanted = append(wanted, moments...)
			asking[c] = moments
		}
	}
	var sightings map[evidence.NameAt]evidence.Sighting
	if !p.View.Try(func() { sightings = p.View.Sightings(wanted) }) {
		p.View.AddGap("The names in the text were not checked, since git could not read the code as it was.")
		return
	}
	for c, moments := range asking {
		c.past = &namePast{}
		if i := slices.IndexFunc(moments, func(at evidence.NameAt) bool { return len(sightings[at].Files) > 0 }); i >= 0 {
			c.past = &namePast{Commit: moments[i].Commit, Sighting: sightings[moments[i]]}
		}
		// A line that is not committed yet may still be committed together with its name.
		if moments[0].Commit != p.View.Head() {
			p.View.Note(string(wire.Marshal(c.past)), question(c)...)
		}
	}
}

// moments lists when to look for a name in the code: when its line was written, and when the text first had it, since an edit
// elsewhere in the line may have come after it went.
func (c *nameMention) moments(p *Pass) (moments []evidence.NameAt) {
	passages := []string{c.d.LineAt(c.Start)}
	if c.d.Subject.IsFile() && c.isTelling() {
		passages = append(passages, c.Name.Name)
	}
	for _, passage := range passages {
		if commit := p.writtenAt(c.d, passage, c.Name.Name); commit != "" {
			moments = append(moments, evidence.NameAt{Name: c.Name.Name, Commit: commit})
		}
	}
	return moments
}

// isLost reports whether the code has lost what it had. A test's helper is lost only when no test has it.
func (c *nameMention) isLost(seen evidence.Sighting) bool {
	return seen.InProgram || (len(seen.Files) > 0 && c.now.Aside == 0 && c.Form == mentions.InSpan)
}

func (c *nameMention) findings(p *Pass, seen evidence.Sighting, removal evidence.Removal) []Finding {
	if !c.isLost(seen) {
		return nil
	}
	f := Finding{Kind: NameGone, Ref: c.Name.Name, Start: c.Start}
	if c.IsSymbol {
		f.Kind = SymbolMissing
	}
	dashes := ""
	if c.IsFlag && !strings.HasPrefix(f.Ref, "--") {
		dashes = "--"
	}
	if removal.IsKnown {
		f.causedBy(removal.Commit)
	}
	isRenamed := removal.RenamedTo != "" && p.countName(removal.RenamedTo).Code > 0
	switch {
	case isRenamed:
		f.Replacement = removal.RenamedTo
		f.Message = dashes + f.Ref + " was renamed " + dashes + f.Replacement + inCommit(removal.Commit) + "."
	case removal.IsKnown:
		f.Message = dashes + f.Ref + " was removed from the code" + inCommit(removal.Commit) + "."
	default:
		f.Message = dashes + f.Ref + " was in the code when this was written, and is not now."
	}
	// Whoever has just removed a name is the one to ask about it, and a rename leaves no doubt of what the text should say.
	isUnderCheck := p.Change != nil && (removal.Commit == "" || p.Change.Commits[removal.Commit])
	isPlain := isRenamed || (isUnderCheck && c.now.Aside <= lingering)
	// A flag or a variable may be made from its new spelling. A change that gives it other words has not just respelt it.
	isReworded := isRenamed && (!c.mayBeDerived() || !slices.Equal(codename.Words(f.Ref), codename.Words(f.Replacement)))
	gone := goneName{nameMention: c, pass: p, removal: removal, isPlain: isPlain, isReworded: isReworded}
	if f.Doubt = cmp.Or(c.doubtOfUse(seen), removalDoubts.about(gone)); f.Doubt == "" {
		f.Doubt = lapseDoubts.about(lapseOf(p.View, c.d, f))
	}
	return []Finding{f}
}

func (c *nameMention) mayBeDerived() bool {
	return c.IsFlag || c.Name.Name == strings.ToUpper(c.Name.Name)
}
