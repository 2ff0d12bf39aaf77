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
	// delegatedTo names the subagent at work, for an assistant whose payloads do not.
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
	if e.tool.action == assistant.Delegate && e.kind == beforeTool {
		m.note(delegatedTo, knowledge.NewToken())
	} else if e.endsDelegation() {
		m.note(delegatedTo, "")
	}
	if e.forgets || (e.mayForget && m.countTurn() >= turnsRemembered) {
		m.forget()
	}
}

// endsDelegation includes a prompt, since no event follows a subagent that was cancelled.
func (e Event) endsDelegation() bool {
	return e.tool.action == assistant.Delegate || e.kind == prompted || e.kind == opening
}

// delegate returns the unnamed subagent that an event is from, or "".
func (e Event) delegate(m *memory) string {
	if e.endsDelegation() {
		return ""
	}
	return m.facts[delegatedTo]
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
