package assistant

import (
	"slices"
	"strings"
)

// Hooks is how an assistant calls a hook, and reads its answer. Events are named in lower case.
type Hooks struct {
	// Sent reports whether a payload may be this assistant's. One settings file can fire in several, so only the payload can tell.
	Sent func(Payload) bool
	// Precedence decides among those that may have sent it: the highest has the most telling signs.
	Precedence int
	// EventName infers the event from a payload that does not name it.
	EventName func(Payload) string
	Tools     Tools

	// DropsContextAt lists the events at which context never reaches its model, and MayDropContextAt those at which it may not.
	DropsContextAt, MayDropContextAt []string
	// ContextKey is the top-level key that takes context. If it is empty, context goes in hookSpecificOutput.
	ContextKey string
	// Refusal is the answer that stops a tool. decision is "deny", or "ask" if CanAsk.
	Refusal func(decision, reason string) map[string]any
	CanAsk  bool
	// Continuation is the answer that keeps a turn from ending, and gives the model a reason. It is nil if there is none.
	Continuation func(reason string) map[string]any

	// AnnouncesCompactionEarly is set if it reports an automatic compaction before it has decided on one.
	AnnouncesCompactionEarly bool
	// EchoesOpening is set if a prompt may start with what the opening hook said.
	EchoesOpening bool
	// ReportsCommandsFolder is set if a tool event's cwd is where that one command ran.
	ReportsCommandsFolder bool
}

// Action is what a tool does.
type Action int

// The actions.
const (
	Other Action = iota
	Read
	Edit
	Shell
	// Print is a shell command that only prints one file, or searches it.
	Print
	// Delegate runs a subagent whose events cannot be told from its parent's.
	Delegate
)

// Tools names an assistant's tools, in lower case, by what they do.
type Tools map[Action][]string

// ActionOf returns what a tool does. It asks every assistant, since some report their tools under another's names.
func ActionOf(tool string) Action {
	tool = strings.ToLower(tool)
	for _, a := range registered {
		for action, names := range a.Hooks.Tools {
			if slices.Contains(names, tool) {
				return action
			}
		}
	}
	return Other
}

// blockStop is Claude Code's first way to continue a turn, which others have copied.
func blockStop(reason string) map[string]any {
	return map[string]any{"decision": "block", "reason": reason}
}

// nestedRefusal is Claude Code's form, which others have copied.
func nestedRefusal(decision, reason string) map[string]any {
	return map[string]any{"hookSpecificOutput": map[string]string{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}
