package drift

import (
	"fmt"

	"freshet/server/internal/knowledge"
)

// A copy is an entry that says what a section says, as those do that earlier releases imported. It is one more Duplicate.
var copyChecker = Checker{Cost: ReadsFiles, Check: checkCopies}

// Original is the section that an entry repeats. IsExact is set if the entry has nothing of its own.
type Original struct {
	Section knowledge.SectionRef
	Line    int
	IsExact bool
	// Hash is that of the section's text.
	Hash string
}

func checkCopies(p *Pass) {
	for _, d := range p.Documents {
		if original, isCopy := p.Originals[d.Subject.Key()]; isCopy && !d.Subject.IsFile() {
			p.Judge(d, func() []Finding { return []Finding{copyFinding(*d.Subject.Entry, original)} })
		}
	}
}

func copyFinding(entry knowledge.Entry, original Original) Finding {
	section := original.Section
	f := Finding{
		Kind: Duplicate, Doubt: doubtIf(!original.IsExact, HasDifferences), Ref: section.SectionID(), Field: "content",
		evidence: knowledge.TextHash(entry.Content),
	}
	place := fmt.Sprintf("section %s (%s:%d)", knowledge.Quote(section.Title), section.File.Rel(), original.Line)
	if !original.IsExact {
		likeness := "was once the same text"
		if original.Hash == f.evidence {
			likeness = "has the same text"
		}
		f.Message = "Assistants get both it and the " + place + ", which " + likeness + ". Keep one of the two."
		return f
	}
	f.Message = "It is a copy of the " + place + " and does not follow it, so it can be archived."
	if entry.Kind == knowledge.Rule && entry.Priority != knowledge.Medium {
		f.Message += fmt.Sprintf(" The section has no %s priority.", entry.Priority)
	}
	f.Fix, f.Original = ArchiveFix, &section
	return f
}
