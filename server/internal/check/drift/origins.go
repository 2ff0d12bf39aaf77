package drift

import (
	"fmt"

	"freshet/server/internal/knowledge"
)

// OriginDiffers is an imported entry that disagrees with its file.
const OriginDiffers FindingKind = "origin_differs"

var originChecker = Checker{Kinds: []FindingKind{OriginDiffers}, Cost: ReadsFiles, Check: checkOrigins}

func checkOrigins(p *Pass) {
	for _, d := range p.Documents {
		if entry := d.Subject.Entry; entry != nil && entry.Origin != nil && !entry.Origin.Detached {
			p.Judge(d, func() []Finding { return checkOrigin(p, *entry) })
		}
	}
}

// checkOrigin says whether an imported entry and its file disagree, and which of them changed.
func checkOrigin(p *Pass, entry knowledge.Entry) []Finding {
	name := entry.Origin.File.Rel()
	_, unreadable := p.Origins.File(entry.Origin.File)
	section, found, err := p.Origins.SectionOf(p.Context, entry)
	if err != nil {
		p.View.AddGap(fmt.Sprintf("The entries from %s were not compared with it. %v", name, err))
		return nil
	}
	text := knowledge.TextHash(entry.Content)
	f := Finding{
		Kind: OriginDiffers, Confidence: Sure, Ref: entry.Origin.String(), Field: originField,
		evidence: text + section.Origin.Hash + section.Origin.ScopeHash,
	}
	switch {
	case unreadable != nil:
		// A team that has moved into Freshet may delete the file, and a branch may not have it yet.
		f.Confidence = Possible
		f.Message = "It was imported from " + name + ", which is missing or unreadable here."
	case !found:
		f.Message = "Its section is no longer in " + name + "."
	case text == section.Origin.Hash && !section.ScopeDiffersFrom(entry):
		return nil
	case text == entry.Origin.Hash || text == section.Origin.Hash:
		f.Message = name + " no longer says what this was imported from."
	case section.Origin.Hash == entry.Origin.Hash:
		f.Message = "It was edited in Freshet, and " + name + " still has the old text."
	default:
		f.Message = "Both it and its section of " + name + " were edited, and they disagree."
	}
	return []Finding{f}
}
