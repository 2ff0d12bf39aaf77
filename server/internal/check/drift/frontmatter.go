package drift

// FrontMatterIgnored is front matter that its assistant will not read, or not as it is meant.
const FrontMatterIgnored FindingKind = "front_matter_ignored"

var frontMatterChecker = Checker{Kinds: []FindingKind{FrontMatterIgnored}, Cost: ReadsFiles, Check: checkFrontMatter}

func checkFrontMatter(p *Pass) {
	for _, d := range p.Documents {
		if !d.Subject.IsFile() || d.isForOtherProjects() {
			continue
		}
		if fault, ok := d.source.Misreading(d.Document); ok {
			f := Finding{Kind: FrontMatterIgnored, Ref: d.Slice(fault.Span), Start: fault.Start, Message: fault.Message}
			p.Judge(d, func() []Finding { return []Finding{f} })
		}
	}
}
