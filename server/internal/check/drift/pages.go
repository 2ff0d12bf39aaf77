package drift

import (
	"slices"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
)

// pageChecker reports a web address that ends as the path of a document did before it moved, as those of a project's own site do.
var pageChecker = Checker{Cost: ReadsHistory, Check: checkPages}

func checkPages(p *Pass) {
	for _, d := range p.Documents {
		for _, page := range d.Pages() {
			if !page.IsBare() && !p.isSpokenOf(d, page.Start, page.End()) {
				p.JudgeAt(d, page.Start, func() []Finding { return checkPage(p.View, page) })
			}
		}
	}
}

func checkPage(view *evidence.View, page mentions.Mention) []Finding {
	var files []evidence.Known
	for _, ending := range []string{".md", ".mdx", ".rst", "/index.md", "/index.mdx"} {
		files = append(files, view.EndingIn(page.Path+ending)...)
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(file evidence.Known) bool { return view.Exists(file.Path) }) {
		return nil
	}
	last := slices.MinFunc(files, evidence.LastToGoFirst)
	if !view.MayHaveGoneWithin(last) || !view.IsGone(last) {
		return nil
	}
	f, movedTo := goneFinding(view, last)
	if movedTo == "" {
		return nil // the site may be made from another repository now
	}
	f.Ref, f.Start, f.Doubt = page.Written, page.Start, MayRedirect
	return []Finding{f}
}
