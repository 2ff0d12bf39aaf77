package hook

import (
	"cmp"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge"
)

// Where a compaction cannot be seen, one is assumed after this many turns.
const turnsRemembered = 40

// The facts that a memory keeps about a session.
const (
	// beganIn is the folder that the assistant was started in, which decides what it has loaded.
	beganIn = "began"
	// delegatedTo names the subagents at work, for an assistant whose payloads do not.
	delegatedTo = "delegate"
)

// changesCourse reports whether the event matters to the memory, even with nothing to say.
func (e Event) changesCourse() bool {
	return e.kind == opening || e.kind == prompted || e.kind == compacting || e.tool.action == assistant.Delegate
}

// follow brings a memory up to date with the conversation's course. dir is the event's folder.
func (m *memory) follow(e Event, dir string) {
	isOwnFolder := !e.sender.Hooks.ReportsCommandsFolder || e.kind == opening || e.kind == prompted
	if e.begins || (m.facts[beganIn] == "" && isOwnFolder) {
		m.note(beganIn, dir)
	}
	m.note(delegatedTo, strings.Join(e.delegatesAfter(strings.Fields(m.facts[delegatedTo])), " "))
	if e.forgets || (e.mayForget && m.countTurn() >= turnsRemembered) {
		m.forget()
	}
}

// delegatesAfter returns the unnamed subagents that are at work after an event, oldest first.
func (e Event) delegatesAfter(working []string) []string {
	switch {
	case e.kind == prompted || e.kind == opening:
		return nil // no event follows a subagent that was cancelled
	case e.tool.action != assistant.Delegate:
		return working
	case e.kind == beforeTool:
		return append(working, knowledge.NewToken())
	}
	return working[min(1, len(working)):]
}

// delegate returns the unnamed subagent that an event is from, or "". Those that work at once are taken for the newest.
func (e Event) delegate(m *memory) string {
	working := strings.Fields(m.facts[delegatedTo])
	if len(working) == 0 || e.kind == prompted || e.kind == opening {
		return ""
	}
	return working[len(working)-1]
}

func echoMark(text string) string { return "e" + knowledge.Digest(text) }

// ownWords returns a prompt without what a hook put before it, whose paths and words are not the person's.
func (e Event) ownWords(told *memory) string {
	dialect := e.sender.Hooks
	if !dialect.EchoesOpening {
		return e.prompt
	}
	if dialect.EchoEnd != "" {
		_, rest, _ := strings.Cut(e.prompt, dialect.EchoEnd)
		return cmp.Or(rest, e.prompt)
	}
	for end := range min(len(e.prompt), maxSearchedBytes) {
		if strings.HasPrefix(e.prompt[end:], "\n\n") && told.marks[echoMark(e.prompt[:end])] {
			return e.prompt[end:]
		}
	}
	return e.prompt
}
