package hook

import (
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge"
)

// Where a compaction cannot be seen, one is assumed after this many turns.
const turnsRemembered = 40

// The facts that a log keeps about a session.
const (
	// beganIn is the folder that the assistant was started in, which decides what it has loaded.
	beganIn = "began"
	// delegatedTo names the subagents at work, for an assistant whose payloads do not.
	delegatedTo = "delegate"
)

// updatesLog reports whether the event matters to the conversation's log, even with nothing to say.
func (e Event) updatesLog() bool {
	return e.kind == opening || e.kind == prompted || e.kind == compacting || e.tool.action == assistant.Delegate
}

// update brings a log up to date with an event. dir is the event's folder.
func (l *conversationLog) update(e Event, dir string) {
	isOwnFolder := !e.sender.Hooks.ReportsCommandsFolder || e.kind == opening || e.kind == prompted
	if e.begins || (l.facts[beganIn] == "" && isOwnFolder) {
		l.note(beganIn, dir)
	}
	l.note(delegatedTo, strings.Join(e.delegatesAfter(strings.Fields(l.facts[delegatedTo])), " "))
	if e.forgets || (e.mayForget && l.countTurn() >= turnsRemembered) {
		l.forget()
	}
	if e.kind == prompted {
		l.append(promptLine)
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
func (e Event) delegate(l *conversationLog) string {
	working := strings.Fields(l.facts[delegatedTo])
	if len(working) == 0 || e.kind == prompted || e.kind == opening {
		return ""
	}
	return working[len(working)-1]
}

func echoMark(text string) string { return "e" + knowledge.Digest(text) }

// ownWords returns a prompt without what a hook put before it, whose paths and words are not the person's.
func (e Event) ownWords(conversation *conversationLog) string {
	if !e.sender.Hooks.EchoesOpening {
		return e.prompt
	}
	for end := range min(len(e.prompt), maxSearchedBytes) {
		if strings.HasPrefix(e.prompt[end:], "\n\n") && conversation.marks[echoMark(e.prompt[:end])] {
			return e.prompt[end:]
		}
	}
	return e.prompt
}
