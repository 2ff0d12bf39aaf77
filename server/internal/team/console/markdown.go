package console

import (
	stdhtml "html"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"freshet/server/internal/knowledge"
)

var (
	markdownParser   = sync.OnceValue(func() parser.Parser { return parser.New(parser.WithExtensions(extension.NewGFMParser())) })
	markdownRenderer = sync.OnceValue(func() html.Renderer {
		asText := html.NodeRendererFunc(renderAsText)
		return html.New(html.WithExtensions(extension.NewGFMHTMLRenderer()), html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
			ast.KindHTMLBlock: asText, ast.KindRawHTML: asText, ast.KindImage: asText, ast.KindLink: html.NodeRendererFunc(renderLink),
		}))
	})
	webAddress = regexp.MustCompile(`(?i)^https?://`)
	htmlTag    = regexp.MustCompile(`<[^>]*>`)
)

// renderMarkdown shows an entry's content. HTML in it stays text, and it loads no image.
func renderMarkdown(content string) (template.HTML, error) {
	var out strings.Builder
	source := []byte(content)
	err := markdownRenderer().Render(&out, source, markdownParser().Parse(source))
	return template.HTML(out.String()), err
}

// excerpt is the start of an entry, as a reader sees it.
func excerpt(content string) string {
	const parsed, shown = 2000, 240
	return knowledge.Shorten(plainText(knowledge.Shorten(content, parsed)), shown)
}

// plainText returns the words of some Markdown on one line, without its marks.
func plainText(content string) string {
	rendered, err := renderMarkdown(content)
	if err != nil {
		return content
	}
	// All other angle brackets have been escaped, and a block's tags have line breaks beside them.
	text := stdhtml.UnescapeString(htmlTag.ReplaceAllString(string(rendered), ""))
	return strings.Join(strings.Fields(text), " ")
}

func renderAsText(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (_ ast.WalkStatus, err error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw strings.Builder
	switch node := node.(type) {
	case *ast.HTMLBlock:
		_, _ = node.Value.WriteTo(&raw, source) // a builder cannot fail
		_, err = io.WriteString(w, "<pre>"+template.HTMLEscapeString(raw.String())+"</pre>")
	case *ast.RawHTML:
		_, _ = node.Value.WriteTo(&raw, source)
		_, err = io.WriteString(w, template.HTMLEscapeString(raw.String()))
	}
	return ast.WalkContinue, err
}

// renderLink links to the web alone. Any other target is in a checkout, which the server does not have.
func renderLink(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	target := template.HTMLEscapeString(node.(*ast.Link).Destination.Value(source))
	tag := `<a title="` + target + `">`
	if !entering {
		tag = "</a>"
	} else if webAddress.MatchString(target) {
		tag = `<a rel="noreferrer" href="` + target + `">`
	}
	_, err := io.WriteString(w, tag)
	return ast.WalkContinue, err
}
