// Package hook gives an assistant its context unasked, and stops the edits that a guard forbids. It reads a hook's
// payload, works out what the conversation has not yet been told, and answers in that assistant's dialect.
package hook

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge/wire"
)

// eventKind is what an event means to Freshet.
type eventKind int

const (
	irrelevant eventKind = iota
	opening
	prompted
	beforeTool
	afterTool
	afterFailure
	compacting
	ending
)

var eventKinds = map[string]eventKind{
	"sessionstart": opening, "subagentstart": opening,
	"userpromptsubmit": prompted, "userpromptsubmitted": prompted, "beforeagent": prompted, "beforesubmitprompt": prompted,
	"pretooluse": beforeTool, "beforetool": beforeTool, "posttooluse": afterTool, "aftertool": afterTool,
	"precompact": compacting, "postcompact": compacting, "precompress": compacting,
	"stop": ending, "agentstop": ending, "afteragent": ending, "posttoolusefailure": afterFailure,
}

// Event is one hook call, in terms that are the same for every assistant.
type Event struct {
	// Dir is the folder that the assistant is working in.
	Dir string

	sender assistant.Assistant
	kind   eventKind
	name   string
	// session is empty if the assistant names none. agent and agentType are set in a subagent.
	session, agent, agentType string
	// isSubagents is set if the payload shows, in any way, that the event is a subagent's.
	isSubagents bool
	// begins is set when the assistant has just been started, in Dir.
	begins bool
	// forgets is set when the model no longer has what it was told, and mayForget when that may be so.
	forgets, mayForget bool
	prompt             string
	tool               toolCall
	// wasContinued is set at the end of a turn that some hook has already kept going.
	wasContinued bool
	// isCut is set if the payload was too large, and its long texts have lost their ends.
	isCut bool
}

// Parse reads a hook's input. It reports false if there is nothing to do.
func Parse(input []byte) (Event, bool) {
	p, ok := assistant.ReadPayload(input)
	if !ok {
		return Event{}, false
	}
	e := Event{
		sender: assistant.Sender(p), name: p.Text("hookeventname"), prompt: p.Text("prompt"), tool: readToolCall(p),
		session: cmp.Or(p.Text("conversationid"), p.Text("sessionid")),
		agent:   p.Text("agentid"), agentType: cmp.Or(p.Text("agenttype"), p.Text("agentname")),
	}
	dialect := e.sender.Hooks
	if e.name == "" && dialect.EventName != nil {
		e.name = dialect.EventName(p)
	}
	e.kind = eventKinds[strings.ToLower(e.name)]
	e.Dir = workingFolder(p, e.tool)
	// Copilot names a subagent's session by its parent at the start, and by itself from then on.
	e.session = cmp.Or(p.Text("parentagentid"), e.session)
	if e.agent == "" && strings.EqualFold(e.name, "subagentStart") {
		e.session = "" // what this subagent is told must not be counted as told to its parent
	}
	e.isSubagents = e.agent != "" || p.Text("parentagentid") != ""
	if e.kind == ending && !e.mayContinue(p) {
		return e, false
	}
	loops := string(p["loopcount"])
	e.wasContinued = string(p["stophookactive"]) == "true" || (loops != "" && loops != "0")
	source := p.Text("source")
	e.begins = e.kind == opening && e.agent == "" && source != "compact"
	startsAfresh := e.kind == opening && (source == "compact" || source == "clear")
	e.mayForget = dialect.AnnouncesCompactionEarly && p.Text("trigger") == "auto"
	e.forgets = (e.kind == compacting || startsAfresh) && !e.mayForget
	return e, e.kind != irrelevant
}

// Name is the assistant's own name for the event.
func (e Event) Name() string { return e.name }

// isAt reports whether the event is one of some, which are named in lower case.
func (e Event) isAt(events []string) bool { return slices.Contains(events, strings.ToLower(e.name)) }

// answer wraps context in the assistant's dialect. It holds no decision, so it grants and denies nothing.
func (e Event) answer(context string) []byte {
	if key := e.sender.Hooks.ContextKey; key != "" {
		return wire.Marshal(map[string]string{key: context})
	}
	return wire.Marshal(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.name, "additionalContext": context}})
}
