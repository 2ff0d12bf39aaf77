package markdown

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// Code is a code span's text or a code block's lines.
type Code struct {
	Start, End int
	IsBlock    bool
	// Language is a fence's first word, in lower case.
	Language string
}

// CodeRanges is the code in a document, in order.
type CodeRanges []Code

// FindCode lists the code spans and code blocks of source.
func FindCode(source string) CodeRanges {
	if !strings.ContainsAny(source, "`\t") && !strings.Contains(source, "~~~") && !strings.Contains(source, "    ") {
		return nil
	}
	var found CodeRanges
	_ = ast.Walk(commonMark.ParseStringSource(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if span, ok := node.(*ast.CodeSpan); ok && entering {
			if parts := span.Value.Indices(); len(parts) > 0 {
				found = append(found, Code{Start: parts[0].Start, End: parts[len(parts)-1].Stop})
			}
		}
		if block, ok := node.(*ast.CodeBlock); ok && entering {
			if lines := block.Value.Segments(); len(lines) > 0 {
				info := block.Info.Index()
				language, _, _ := strings.Cut(strings.ToLower(source[info.Start:info.Stop]), " ")
				found = append(found, Code{Start: lines[0].Start, End: lines[len(lines)-1].Stop, IsBlock: true, Language: language})
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}

// At returns the code that holds an offset.
func (ranges CodeRanges) At(offset int) (Code, bool) {
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > offset })
	if i == len(ranges) || ranges[i].Start > offset {
		return Code{}, false
	}
	return ranges[i], true
}
