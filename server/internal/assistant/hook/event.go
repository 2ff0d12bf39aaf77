// Package hook gives an assistant its context unasked. It reads a hook's payload, works out
// what the conversation has not yet been told, and answers in that assistant's dialect.
package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/wire"
)

// eventKind is what an event means to Freshet.
type eventKind int

const (
	irrelevant eventKind = iota
	opening
	prompted
	beforeTool
	afterTool
	compacting
)

var eventKinds = map[string]eventKind{
	"sessionstart": opening, "subagentstart": opening,
	"userpromptsubmit": prompted, "beforeagent": prompted,
	"pretooluse": beforeTool, "posttooluse": afterTool, "aftertool": afterTool,
	"precompact": compacting, "postcompact": compacting, "precompress": compacting,
}

// Event is one hook call, in terms that are the same for every assistant.
type Event struct {
	// Dir is the folder that the assistant is working in.
	Dir string

	sender assistant.Assistant
	kind   eventKind
	name   string
	// conversation is empty if the assistant names none. A subagent has its own.
	conversation string
	// forgets is set when the model no longer has what it was told, and mayForget when that may be so.
	forgets, mayForget bool
	prompt             string
	tool               string
	toolInput          json.RawMessage
}

// Parse reads a hook's input. It reports false if there is nothing to do.
func Parse(input []byte) (Event, bool) {
	p, ok := assistant.ReadPayload(input)
	if !ok {
		return Event{}, false
	}
	e := Event{
		sender: assistant.Sender(p), name: p.Text("hookeventname"),
		prompt: p.Text("prompt"), tool: p.Text("toolname"), toolInput: p["toolinput"],
	}
	dialect := e.sender.Hooks
	if e.name == "" && dialect.EventName != nil {
		e.name = dialect.EventName(p)
	}
	if p.Has("toolargs") {
		e.toolInput = p["toolargs"]
	}
	var roots []string
	_ = json.Unmarshal(p["workspaceroots"], &roots) // few assistants have them
	e.Dir = cmp.Or(append([]string{p.Text("cwd")}, roots...)...)
	if session := cmp.Or(p.Text("conversationid"), p.Text("sessionid")); session != "" {
		e.conversation = session + "\x00" + p.Text("agentid")
	}
	e.kind = eventKinds[strings.ToLower(e.name)]
	startsAfresh := e.kind == opening && (p.Text("source") == "compact" || p.Text("source") == "clear")
	e.mayForget = dialect.AnnouncesCompactionEarly && p.Text("trigger") == "auto"
	e.forgets = (e.kind == compacting || startsAfresh) && !e.mayForget
	// Answering an event whose answer is dropped would have those entries counted as delivered.
	return e, e.kind != irrelevant && !slices.Contains(dialect.DropsContextAt, strings.ToLower(e.name))
}

// answer wraps context in the assistant's dialect. It holds no decision, so it grants and denies nothing.
func (e Event) answer(context string) []byte {
	if key := e.sender.Hooks.ContextKey; key != "" {
		return wire.Marshal(map[string]string{key: context})
	}
	return wire.Marshal(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.name, "additionalContext": context}})
}
