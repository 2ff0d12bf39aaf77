package lsp

import (
	"context"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/text/markdown"
)

// typingPause gathers a burst of changes into one review.
const typingPause = 200 * time.Millisecond

// review is a document with what was found in it. All offsets are into the document's own text.
type review struct {
	*document
	check.Reviewed
	faults []exchange.KeyError
}

// review returns nil for a document that is none of Freshet's business.
func (s *Server) review(ctx context.Context, address uri.URI) (*review, error) {
	d, err := s.openDocument(ctx, address)
	if d == nil || err != nil {
		return nil, err
	}
	r := &review{document: d}
	if d.ref.ID == "" {
		r.Reviewed, err = d.caller.Pipeline.ReviewFile(ctx, d.file)
		return r, err
	}
	entry, err := d.entry(ctx)
	if err != nil || entry.Archived || entry.IsSection() {
		return nil, unlessAbsent(err)
	}
	entry.Fields, r.faults = exchange.ParseDocument(d.text, entry.Fields)
	r.Reviewed, err = d.caller.Pipeline.ReviewEntry(ctx, entry)
	if err != nil || !strings.HasSuffix(d.text, entry.Content) {
		return &review{document: d, faults: r.faults}, err
	}
	r.shift(len(d.text) - len(entry.Content))
	return r, nil
}

// shift moves offsets in an entry's content past its front matter, and finds there the findings about its fields.
func (r *review) shift(contentStart int) {
	keys, _ := markdown.ParseKeys(r.text)
	for i := range r.Links {
		r.Links[i].Start += contentStart
		r.Links[i].End += contentStart
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		key := keys.Get(f.Field)
		if at := strings.Index(r.text[key.Start:key.End], f.Ref); f.Field == "" {
			f.Start += contentStart
		} else if at >= 0 {
			f.Start = key.Start + at
		} else {
			// It is about the entry as a whole, so it marks the title.
			title := keys.Get("title")
			f.Start, f.Ref, f.Replacement = title.Start, strings.TrimSpace(r.text[title.Start:title.End]), ""
		}
	}
}

func (r *review) diagnostic(f drift.Finding) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: rangeOf(r.text, f.Start, f.End()), Severity: protocol.DiagnosticSeverityWarning,
		Source: protocol.NewOptional("freshet"), Code: protocol.String(f.Kind), Message: protocol.String(f.Message),
	}
}

func (r *review) diagnostics() (diagnostics []protocol.Diagnostic) {
	for _, fault := range r.faults {
		end := fault.Key.Start + len(strings.TrimSpace(r.text[fault.Key.Start:fault.Key.End]))
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range: rangeOf(r.text, fault.Key.Start, end), Severity: protocol.DiagnosticSeverityError,
			Source: protocol.NewOptional("freshet"), Message: protocol.String(fault.Err.Error()),
		})
	}
	for _, f := range r.Findings {
		diagnostics = append(diagnostics, r.diagnostic(f))
	}
	return diagnostics
}

// scheduleReview needs s.mu held.
func (s *Server) scheduleReview(address uri.URI) {
	s.unreviewed[address] = true
	nudge(s.reviewDue)
}

func (s *Server) reviewAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for address := range s.documents {
		s.scheduleReview(address)
	}
}

// reviewWhenDue publishes all diagnostics from one goroutine, so that an older review never lands after a newer one.
func (s *Server) reviewWhenDue(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.reviewDue:
		}
		time.Sleep(typingPause)
		s.mu.Lock()
		due := s.unreviewed
		s.unreviewed = map[uri.URI]bool{}
		for address := range due {
			_, due[address] = s.documents[address]
		}
		s.mu.Unlock()
		for address, isOpen := range due {
			s.logFailure("checking a document", func(ctx context.Context) error { return s.publish(ctx, address, isOpen) })
		}
	}
}

func (s *Server) publish(ctx context.Context, address uri.URI, isOpen bool) error {
	published := protocol.PublishDiagnosticsParams{URI: address}
	if isOpen {
		r, err := s.review(ctx, address)
		if err != nil {
			return err
		}
		if r != nil {
			published.Diagnostics = r.diagnostics()
		}
	}
	return s.conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, &published)
}

// DocumentLink implements protocol.Server: a path that exists can be clicked.
func (s *Server) DocumentLink(ctx context.Context, params *protocol.DocumentLinkParams) (links []protocol.DocumentLink, err error) {
	r, err := s.review(ctx, params.TextDocument.URI)
	if r == nil || err != nil {
		return nil, err
	}
	for _, link := range r.Links {
		target := uri.File(r.caller.Checkout.File(link.Path))
		links = append(links, protocol.DocumentLink{Range: rangeOf(r.text, link.Start, link.End), Target: &target})
	}
	return links, nil
}
