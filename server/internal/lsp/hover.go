package lsp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

// Hover implements protocol.Server: a statement that was found true shows the code that it cites.
func (s *Server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, err := s.openDocument(ctx, params.TextDocument.URI)
	if d == nil || err != nil {
		return nil, unlessAbsent(err)
	}
	// A statement's text has no carriage returns, and a position does not count them.
	text := textfile.WithoutCRLF(d.text)
	subject := knowledge.FileSubject(d.file.Path, text)
	if d.ref.ID != "" {
		fields := knowledge.Fields{Content: text[exchange.ContentStart(text):]}
		subject = knowledge.EntrySubject(knowledge.Entry{ID: d.ref.ID, Fields: fields})
	}
	above := len(text) - len(subject.Text)
	statement, found := d.caller.StatementAt(ctx, subject, offsetOf(text, params.Position)-above)
	if !found || len(statement.Cites) == 0 {
		return nil, nil
	}
	start := above + statement.Start
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: s.describeVerdict(d.caller.Checkout, statement)},
		Range:    new(rangeOf(text, start, start+len(statement.Text))),
	}, nil
}

// describeVerdict has its own words in bold at the start of a line, where the VS Code extension finds and translates them.
func (s *Server) describeVerdict(in checkout.Checkout, statement audit.Statement) string {
	list := func(cites []string) (items string) {
		for _, cite := range cites {
			items += "\n- " + s.linkTo(in, cite)
		}
		return items
	}
	text := "**Verified** · " + statement.JudgedAt.Local().Format(time.DateOnly) + "\n" + list(app.HoldingCites(statement))
	if statement.State == knowledge.Changed {
		text += "\n\n**This code has changed since. Is it still true?**\n" + list(statement.ChangedCites)
	}
	return text
}

var (
	citedLines  = lazy.Regexp(`(?s)^(.+):(\d+)(?:-(\d+))?$`)
	punctuation = lazy.Regexp(`[[:punct:]]`)
)

// linkTo makes a link of some cited lines. A folder, and a file that is gone, have nothing to open.
func (s *Server) linkTo(in checkout.Checkout, cite string) string {
	label := punctuation().ReplaceAllString(strings.Join(strings.Fields(cite), " "), `\$0`)
	match := citedLines().FindStringSubmatch(cite)
	if match == nil {
		return label
	}
	file, from, to := knowledge.Root.Join(match[1]), match[2], match[3]
	if !in.Has(file) {
		return label
	}
	if to != "" {
		from += "-L" + to
	}
	return fmt.Sprintf("[%s](%s#L%s)", label, uri.File(s.asOpened(in.File(file))), from)
}
