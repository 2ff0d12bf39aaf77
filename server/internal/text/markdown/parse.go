package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

var commonMark = parser.New()

// Parse reads a text that has no front matter, such as an entry's content.
func Parse(text string) *Document { return parse(text, 0) }

// ParseFile reads a file's text. Its front matter is not Markdown, and is passed over.
func ParseFile(text string) *Document {
	_, bodyStart := FrontMatter(text)
	return parse(text, bodyStart)
}

func parse(text string, bodyStart int) *Document {
	d := &Document{Text: text, BodyStart: bodyStart}
	root := commonMark.ParseStringSource(text[bodyStart:])
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if entering {
			d.add(node, node.Parent() == root)
		}
		return ast.WalkContinue, nil
	})
	// An image inside a link is met after the link, and written before the link's destination.
	slices.SortFunc(d.Links, func(a, b Span) int { return a.Start - b.Start })
	return d
}

// span turns the parser's offsets, which are into the body, into the document's.
func (d *Document) span(start, stop int) Span { return Span{d.BodyStart + start, d.BodyStart + stop} }

func (d *Document) add(node ast.Node, isTopLevel bool) {
	switch node := node.(type) {
	case *ast.Heading:
		if isTopLevel {
			d.addHeading(node)
		}
	case *ast.CodeSpan:
		if parts := node.Value.Indices(); len(parts) > 0 {
			d.Code = append(d.Code, Code{Span: d.span(parts[0].Start, parts[len(parts)-1].Stop)})
		}
	case *ast.CodeBlock:
		d.addCodeBlock(node)
	case *ast.Link:
		if node.Reference == nil {
			d.addLink(node.Destination.Index().Start, node.Destination.Index().Stop)
		}
	case *ast.Image:
		if node.Reference == nil {
			d.addLink(node.Destination.Index().Start, node.Destination.Index().Stop)
		}
	case *ast.LinkReferenceDefinition:
		d.addLink(node.Destination.Index().Start, node.Destination.Index().Stop)
	case *ast.RawHTML:
		if parts := node.Value.Indices(); len(parts) > 0 {
			d.addHTML(d.span(parts[0].Start, parts[len(parts)-1].Stop))
		}
	case *ast.HTMLBlock:
		if lines := node.Value.Segments(); len(lines) > 0 {
			d.addHTML(d.span(lines[0].Start, lines[len(lines)-1].Stop))
		}
	}
}

func (d *Document) addHeading(heading *ast.Heading) {
	lines := heading.Source()
	if len(lines) == 0 {
		return
	}
	last := lines[len(lines)-1]
	words := d.span(lines[0].Start, last.Stop)
	text := strings.Join(strings.Fields(d.Slice(words)), " ")
	if text == "" {
		return
	}
	end := LineEnd(d.Text, d.BodyStart+last.Start)
	if heading.HeadingKind == ast.HeadingKindSetext {
		end = LineEnd(d.Text, end)
	}
	d.Headings = append(d.Headings, Heading{Span: Span{LineStart(d.Text, words.Start), end}, Level: heading.Level, Text: text})
}

func (d *Document) addCodeBlock(block *ast.CodeBlock) {
	lines := block.Value.Segments()
	if len(lines) == 0 {
		return
	}
	info := block.Info.Index()
	language, _, _ := strings.Cut(strings.ToLower(d.Slice(d.span(info.Start, info.Stop))), " ")
	d.Code = append(d.Code, Code{
		Span:    d.span(lines[0].Start, lines[len(lines)-1].Stop),
		IsBlock: true, IsFenced: block.CodeBlockKind == ast.CodeBlockKindFenced, Language: language,
	})
}

func (d *Document) addLink(start, stop int) {
	if start < stop {
		d.Links = append(d.Links, d.span(start, stop))
	}
}

// CommonMark finds where HTML is, and does not look inside it.
var commentOrAddress = lazyRegexp(`(?s)<!--.*?(?:-->|\z)|\b(?:href|src)="([^"\n]+)"`)

func (d *Document) addHTML(html Span) {
	for _, match := range commentOrAddress().FindAllStringSubmatchIndex(d.Slice(html), -1) {
		if match[2] < 0 {
			d.Comments = append(d.Comments, Span{html.Start + match[0], html.Start + match[1]})
		} else {
			d.Links = append(d.Links, Span{html.Start + match[2], html.Start + match[3]})
		}
	}
}
