package drift

import (
	"net/url"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/ecosystem"
)

// AnchorMissing is a link to a heading that its document had, and has no more.
const AnchorMissing FindingKind = "anchor_missing"

var anchorChecker = Checker{Kinds: []FindingKind{AnchorMissing}, Cost: ReadsHistory, Check: checkAnchors}

func checkAnchors(p *Pass) {
	for _, d := range p.Documents {
		var own map[string]string
		for _, link := range d.AnchorLinks() {
			if own == nil {
				own = d.Anchors()
			}
			if _, isOwn := own[link.Name]; link.File.Written != "" || !isOwn {
				p.JudgeAt(d, link.Start, func() []Finding { return checkAnchor(p.View, d, link) })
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
	page := evidence.ManifestFile{Path: file, Format: ecosystem.Markdown}
	now := view.ManifestIfValid(page)
	if now == nil || now.HasTarget(link.Name) {
		return nil
	}
	// That it once had the anchor shows that headings are spelt here as they are for this link's reader.
	commit, had := view.LostIn(page, "", "anchor "+link.Name, func(m *ecosystem.Manifest) bool { return m.HasTarget(link.Name) })
	if !had {
		return nil
	}
	f := Finding{
		Kind: AnchorMissing, Doubt: doubtIf(d.InComment(link.Start), InComment), Ref: link.Written, Start: link.Start,
		Message: "The heading #" + link.Name + " was removed from " + file.Rel() + inCommit(commit) + ".", evidence: string(file),
	}
	if renamed := view.RenamedTarget(page, link.Name, commit); renamed != "" && now.HasTarget(renamed) {
		f.Message = "The heading #" + link.Name + " of " + file.Rel() + " became #" + renamed + inCommit(commit) + "."
		if strings.Contains(link.Written[len(link.File.Written):], "%") {
			renamed = url.PathEscape(renamed)
		}
		f.Replacement = link.File.Written + "#" + renamed
	}
	f.causedBy(commit)
	return []Finding{f}
}
