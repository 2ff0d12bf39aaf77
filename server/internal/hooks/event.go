// Package hooks gives an assistant its context unasked. It reads each client's
// hook payload, works out what the conversation has not yet been told, and answers in that client's dialect.
package hooks

import (
	"cmp"
	"encoding/json"
	"strings"

	"freshet/server/internal/formats"
	"freshet/server/internal/wire"
)

// client is who sent a payload. One settings file can fire in several clients, so only the payload can tell.
type client int

const (
	claude client = iota
	codex
	cursor
	gemini
	copilot
	vsCode
)

// moment is what an event means to Freshet.
type moment int

const (
	irrelevant moment = iota
	opening
	prompted
	beforeTool
	afterTool
	compacting
)

var moments = map[string]moment{
	"sessionstart": opening, "subagentstart": opening,
	"userpromptsubmit": prompted, "beforeagent": prompted,
	"pretooluse": beforeTool, "posttooluse": afterTool, "aftertool": afterTool,
	"precompact": compacting, "postcompact": compacting, "precompress": compacting,
}

// Event is one hook call, in terms that are the same for every client.
type Event struct {
	// Dir is the folder that the assistant is working in.
	Dir string

	client client
	moment moment
	name   string
	// conversation is empty if the client names none. A subagent has its own.
	conversation string
	// forgets is set when the model no longer has what it was told.
	forgets bool
	// mayForget is set when that may be so: Gemini CLI announces an automatic compression at every turn, before it decides on one.
	mayForget bool
	prompt    string
	tool      string
	toolInput json.RawMessage
}

// payload is a hook's input, by field name with case and underscores removed, since clients use both styles.
type payload map[string]json.RawMessage

func (p payload) has(name string) bool { return p[name] != nil }

func (p payload) text(name string) (text string) {
	_ = json.Unmarshal(p[name], &text) // anything but a string is none
	return text
}

// Parse reads a hook's input. It reports false if there is nothing to do.
func Parse(input []byte) (Event, bool) {
	text, err := formats.DecodeText(input) // on Windows it may start with a byte order mark
	var raw payload
	if err != nil || json.Unmarshal([]byte(text.Content), &raw) != nil {
		return Event{}, false
	}
	p := payload{}
	for name, value := range raw {
		p[strings.ToLower(strings.ReplaceAll(name, "_", ""))] = value
	}
	e := Event{client: p.sender(), name: p.eventName(), prompt: p.text("prompt"), tool: p.text("toolname"), toolInput: p["toolinput"]}
	if p.has("toolargs") {
		e.toolInput = p["toolargs"]
	}
	var roots []string
	_ = json.Unmarshal(p["workspaceroots"], &roots) // only Cursor has them
	e.Dir = cmp.Or(append([]string{p.text("cwd")}, roots...)...)
	if session := cmp.Or(p.text("conversationid"), p.text("sessionid")); session != "" {
		e.conversation = session + "\x00" + p.text("agentid")
	}
	e.moment = moments[strings.ToLower(e.name)]
	e.forgets = e.moment == compacting || (e.moment == opening && (p.text("source") == "compact" || p.text("source") == "clear"))
	if e.client == gemini && p.text("trigger") == "auto" {
		e.forgets, e.mayForget = false, true
	}
	return e, e.moment != irrelevant && (e.moment == compacting || e.takesContext())
}

func (p payload) sender() client {
	transcript, event := p.text("transcriptpath"), p.text("hookeventname")
	switch {
	case p.has("cursorversion") || p.has("conversationid"):
		return cursor
	case event == "" || p.has("toolargs") || p.has("toolresult"):
		return copilot
	case strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After") || event == "PreCompress" || strings.Contains(transcript, ".gemini"):
		return gemini
	case p.has("timestamp"):
		return vsCode
	case p.has("turnid") || strings.Contains(transcript, "rollout-") || strings.Contains(transcript, ".codex") || string(p["transcriptpath"]) == "null":
		return codex
	}
	return claude
}

// eventName infers the event for Copilot, whose own style of payload does not name it.
func (p payload) eventName() string {
	switch {
	case p.has("hookeventname"):
		return p.text("hookeventname")
	case p.has("toolresult"):
		return "postToolUse"
	case p.has("source"):
		return "sessionStart"
	case p.has("trigger"):
		return "preCompact"
	}
	return ""
}

// takesContext reports whether the client passes an answer to this event on to its model.
// Answering one that it drops would have those entries counted as delivered.
func (e Event) takesContext() bool {
	switch e.moment {
	case prompted:
		return e.client == claude || e.client == codex || e.client == gemini
	case beforeTool:
		return e.client == claude || e.client == codex || e.client == vsCode
	}
	return e.client != cursor || !strings.EqualFold(e.name, "subagentStart")
}

// answer wraps context in the client's dialect. It holds no decision, so it grants and denies nothing.
func (e Event) answer(context string) []byte {
	switch e.client {
	case cursor:
		return wire.Marshal(map[string]string{"additional_context": context})
	case copilot:
		return wire.Marshal(map[string]string{"additionalContext": context})
	}
	return wire.Marshal(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.name, "additionalContext": context}})
}
