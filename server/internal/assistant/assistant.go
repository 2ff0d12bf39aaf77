// Package assistant describes each AI coding assistant: where its settings are, how its hooks speak, and which
// files it loads by itself. Each has one file, which registers it. The packages below act on these descriptions.
package assistant

import "slices"

// Assistant is all that is particular to one assistant.
type Assistant struct {
	// ID is its name on the command line.
	ID, Name string
	// Order is its place in lists.
	Order    int
	Settings Settings
	Plugin   Plugin
	Hooks    Hooks
	Native   NativeFiles
}

var registered []Assistant

// register adds an assistant. Each one's file calls it, so that no list has to be kept.
func register(a Assistant) {
	registered = append(registered, a)
	slices.SortFunc(registered, func(a, b Assistant) int { return a.Order - b.Order })
}

// All lists the assistants.
func All() []Assistant { return slices.Clone(registered) }

// Sender returns the assistant that sent a payload.
func Sender(p Payload) Assistant {
	senders := slices.DeleteFunc(All(), func(a Assistant) bool { return a.Hooks.Sent == nil || !a.Hooks.Sent(p) })
	return slices.MaxFunc(senders, func(a, b Assistant) int { return a.Hooks.Precedence - b.Hooks.Precedence })
}
