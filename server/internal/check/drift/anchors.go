package drift

import (
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
)

// AnchorMissing is a link to a heading that its document had, and has no more.
const AnchorMissing FindingKind = "anchor_missing"

var anchorChecker = Checker{Kinds: []FindingKind{AnchorMissing}, Cost: ReadsHistory, Check: checkAnchors}

func checkAnchors(p *Pass) {
	for _, d := range p.Documents {
		var own map[string]bool
		for _, link := range d.AnchorLinks() {
			if own == nil {
				own = d.Anchors()
			}
			if link.File.Written != "" || !own[link.Name] {
				p.Judge(d, func() []Finding { return checkAnchor(p.View, d, link) })
			}
		}
	}
}

func checkAnchor(view *evidence.View, d *Document, link mentions.Anchor) []Finding {
	file := d.source.Path
	if link.File.Written != "" {
		file = d.target(link.File, view.Exists)
	}
	if file == "" || !evidence.IsMarkdown(file.Base()) {
		return nil
	}
	file, isInside := view.Checkout().Follow(file)
	if !isInside {
		return nil
	}
	hasIt := func(m *evidence.Manifest) bool { return m.Anchors[link.Name] }
	if now := view.ManifestIfValid(file); now == nil || hasIt(now) {
		return nil
	}
	// That it once had the anchor shows that headings are spelt here as they are for this link's reader.
	commit, had := view.LostIn(file, "anchor "+link.Name, hasIt)
	if !had {
		return nil
	}
	f := Finding{
		Kind: AnchorMissing, Confidence: sureIf(!d.InComment(link.Start)), Ref: link.Written, Start: link.Start,
		Message: "The heading #" + link.Name + " was removed from " + file.Rel() + inCommit(commit) + ".", evidence: string(file),
	}
	f.causedBy(commit)
	return []Finding{f}
}
