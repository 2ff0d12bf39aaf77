package mentions

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"freshet/server/internal/text/ecosystem"
	"freshet/server/internal/text/lazy"
)

// call is one simple command of a shell line.
type call struct {
	words []ecosystem.Word
	// subshellEnd is where the subshell around it ends, or 0.
	subshellEnd int
}

var (
	// A prompt, or the key of a step in a workflow, is no part of the command.
	prompt      = lazy.Regexp(`^[ \t]*(?:[$>][ \t]|(?:- )?run:)`)
	placeholder = lazy.Regexp(`<[\w][\w ./|:-]*>`)
)

// parseShell lists the simple commands of a line that starts at an offset. Of a line that is not all shell, it reads the part that is.
func parseShell(line string, offset int) (calls []call) {
	line = prompt().ReplaceAllStringFunc(line, func(mark string) string { return strings.Repeat(" ", len(mark)) })
	line = placeholder().ReplaceAllStringFunc(line, func(name string) string { return strings.Repeat("%", len(name)) })
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		file, err = syntax.NewParser().Parse(strings.NewReader(line[:min(len(line), int(fault.Pos.Offset()))]), "")
	}
	if err != nil {
		return nil
	}
	subshellEnd := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			subshellEnd = max(subshellEnd, offset+int(node.End().Offset()))
		case *syntax.CallExpr:
			var c call
			for _, arg := range node.Args {
				start, end := min(len(line), int(arg.Pos().Offset())), min(len(line), int(arg.End().Offset()))
				c.words = append(c.words, ecosystem.Word{Start: offset + start, End: offset + end, Value: valueOf(arg.Parts)})
			}
			if offset+int(node.Pos().Offset()) < subshellEnd {
				c.subshellEnd = subshellEnd
			}
			if len(c.words) > 0 {
				calls = append(calls, c)
			}
		}
		return true
	})
	return calls
}

// valueOf takes the quotes off a word. What only a running shell could know becomes "$".
func valueOf(parts []syntax.WordPart) string {
	var value strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(part.Value)
		case *syntax.SglQuoted:
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			value.WriteString(valueOf(part.Parts))
		default:
			value.WriteString("$")
		}
	}
	return value.String()
}
