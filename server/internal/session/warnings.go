package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
)

const (
	defaultPatience = 500 * time.Millisecond
	// An entry with more findings than this is summed up, so that it still fits in a result.
	maxWarnings = 4
)

// CacheDir holds what can be thrown away and worked out again.
func (h *Home) CacheDir() string { return filepath.Join(h.dir, "cache") }

// repository returns the evidence of the session's own worktree.
func (s *Session) repository() *evidence.Repository {
	h := s.home
	h.mu.Lock()
	defer h.mu.Unlock()
	key := s.Checkout.Root + "\x00" + s.Checkout.GitDir
	if h.repositories[key] == nil {
		h.repositories[key] = evidence.Open(s.Checkout, h.CacheDir())
	}
	return h.repositories[key]
}

// consult runs ask with a checker, and returns what could not be checked.
func (s *Session) consult(ctx context.Context, ask func(*drift.Checker, *evidence.View)) (gaps []string) {
	s.repository().Consult(ctx, func(view *evidence.View) {
		ask(drift.NewChecker(view, &s.home.origins, s.home.clock()), view)
		gaps = view.Gaps
	})
	return gaps
}

// verdicts is the sure findings of some entries, by id.
type verdicts struct {
	findings map[string][]drift.Finding
	complete bool
}

// addWarnings adds the sure findings to a result's entries. If the evidence takes
// too long to gather, the result goes out unchecked and the work goes on for the next call.
func (s *Session) addWarnings(ctx context.Context, result api.Delivery) {
	var entries []knowledge.Entry
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning {
		if !entry.Archived {
			entries = append(entries, entry)
		}
		return nil
	})
	references := result.ReferenceCheck()
	dismissed := references.Dismissed
	*references = api.References{}

	judged := s.judgeInTime(ctx, entries)
	references.ReferencesChecked = judged.complete
	result.AddWarnings(func(entry knowledge.Entry) []knowledge.Warning {
		return warningsFor(without(judged.findings[entry.ID], dismissed))
	})
}

func (s *Session) judgeInTime(ctx context.Context, entries []knowledge.Entry) verdicts {
	done := make(chan verdicts, 1)
	s.home.scans.Go(func() { done <- s.judge(entries) })
	timeout := time.NewTimer(s.Patience)
	defer timeout.Stop()
	select {
	case judged := <-done:
		return judged
	case <-ctx.Done():
	case <-timeout.C:
		s.RanOutOfPatience = true
	}
	return verdicts{}
}

func (s *Session) judge(entries []knowledge.Entry) (judged verdicts) {
	// A bug in a check must not cost the caller the entries: they go out marked as unchecked.
	defer func() { _ = recover() }()
	judged.findings = map[string][]drift.Finding{}
	documents := make([]*drift.Document, len(entries))
	for i, entry := range entries {
		documents[i] = drift.EntryDocument(entry)
	}
	gaps := s.consult(s.home.lifetime, func(checker *drift.Checker, _ *evidence.View) {
		for i, findings := range checker.Check(documents) {
			judged.findings[entries[i].ID] = onlySure(findings)
		}
	})
	judged.complete = len(gaps) == 0
	return judged
}

func onlySure(findings []drift.Finding) []drift.Finding {
	return slices.DeleteFunc(findings, func(f drift.Finding) bool { return f.Confidence != drift.Sure })
}

func without(findings []drift.Finding, dismissed []string) []drift.Finding {
	return slices.DeleteFunc(findings, func(f drift.Finding) bool { return slices.Contains(dismissed, f.ID) })
}

// messagesOf lists what some findings say, each thing once.
func messagesOf(findings []drift.Finding) (messages []string) {
	for _, f := range findings {
		if !slices.Contains(messages, f.Message) {
			messages = append(messages, f.Message)
		}
	}
	return messages
}

func warningsFor(findings []drift.Finding) (warnings []knowledge.Warning) {
	messages := messagesOf(findings)
	if extra := len(messages) - maxWarnings; extra > 1 {
		messages = append(messages[:maxWarnings], fmt.Sprintf("%d more references are stale too; `freshet check` lists them.", extra))
	}
	for _, message := range messages {
		warnings = append(warnings, knowledge.Warning{Message: knowledge.Shorten(message, 300)})
	}
	return warnings
}

// Flag opens or joins a task. The findings that its reason speaks of become part of it, so that rejecting it settles them too.
func (s *Session) Flag(ctx context.Context, p api.FlagParams) (_ api.Flagged, err error) {
	if p.File, err = s.ResolveFile(ctx, string(p.File)); err != nil {
		return api.Flagged{}, err
	}
	// If there is no such entry, the flag itself says so.
	if entry, err := api.FindSubject.Call(ctx, unjudged{s}, p); err == nil {
		for _, f := range s.judgeInTime(ctx, []knowledge.Entry{entry.Entry}).findings[entry.ID] {
			if strings.Contains(p.Reason, strings.Trim(f.Ref, "./")) {
				p.Findings = append(p.Findings, f.ID)
			}
		}
	}
	return api.RequestRefresh.Call(ctx, s, p)
}
