package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// PlainText returns a heading's text as a reader sees it: without escapes, emphasis, code marks, link syntax or HTML.
// A heading that would be left with nothing is returned as it is.
func PlainText(heading string) string {
	if !strings.ContainsAny(heading, "\\*_`[<&") {
		return heading
	}
	// The closing mark keeps a # at the end of the text from being taken for one.
	source := []byte("# " + strings.Join(strings.Fields(heading), " ") + " #")
	var plain strings.Builder
	_ = ast.Walk(commonMark.Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if entering {
			plain.WriteString(ownText(node, source))
		}
		return ast.WalkContinue, nil
	})
	if words := strings.Fields(plain.String()); len(words) > 0 {
		return strings.Join(words, " ")
	}
	return heading
}

func ownText(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		return node.Value.Value(source)
	case *ast.CodeSpan:
		return node.Value.Value(source)
	case *ast.AutoLink:
		return node.Label.Value(source)
	case *ast.RawHTML:
		// To its author, the <T> of Result<T> or the <name> of a placeholder is text.
		if tag := node.Value.Value(source); !markupTag().MatchString(tag) {
			return tag
		}
	}
	return ""
}

var markupTag = lazyRegexp(`^<(?:!--|/|(?:a|b|br|code|del|em|i|img|kbd|mark|samp|small|span|strong|sub|sup|u)[\s/>])`)
