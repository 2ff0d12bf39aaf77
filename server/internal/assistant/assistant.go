// Package assistant describes each AI coding assistant: where its settings are, how its hooks speak, and which
// files it loads by itself. Each has one file, which registers it. The packages below act on these descriptions.
package assistant

import (
	"slices"

	"freshet/server/internal/instructions"
	"freshet/server/internal/knowledge"
)

// Assistant is all that is particular to one assistant.
type Assistant struct {
	// ID is its name on the command line.
	ID, Name string
	// Order is its place in lists.
	Order    int
	Settings Settings
	Hooks    Hooks
	Native   NativeFiles
}

// Settings says where an assistant is connected. They are empty for one that connects itself.
type Settings struct {
	// Folder holds them in the user's home, unless FolderVariable moves it. Program is the assistant's command.
	Folder, FolderVariable, Program string
	// HomeVariable names a folder that the assistant takes for the user's home.
	HomeVariable string
	// Its files: in its folder for the user, and from the root for a project. An empty one is not supported.
	UserServers, ProjectServers, UserHooks, ProjectHooks string
	// ServerFields are added to its server entry, and ServerArgs to the command's arguments.
	ServerFields []Field
	ServerArgs   []string
	HookList     HookList
	// Afterwards is what the person still has to do.
	Afterwards string
}

// Field is one member of a JSON object.
type Field struct {
	Name  string
	Value any
}

// HookList is how an assistant's settings list hooks.
type HookList struct {
	Events   []string
	Matchers map[string]string
	// Grouped puts each event's hooks in groups with a matcher. Versioned files start with "version": 1.
	Grouped, Versioned bool
	// PerShell hooks have a command for bash and one for PowerShell.
	PerShell bool
	Timeout  Field
}

// Hooks is how an assistant calls a hook, and reads its answer.
type Hooks struct {
	// Sent reports whether a payload may be this assistant's. One settings file can fire in several, so only the payload can tell.
	Sent func(Payload) bool
	// Precedence decides among those that may have sent it: the highest has the most telling signs.
	Precedence int
	// EventName infers the event from a payload that does not name it.
	EventName func(Payload) string
	// DropsContextAt lists, in lower case, the events at which an answer never reaches its model.
	DropsContextAt []string
	// AnnouncesCompactionEarly is set if it reports an automatic compaction before it has decided on one.
	AnnouncesCompactionEarly bool
	// ContextKey is the top-level key that takes context. If it is empty, context goes in hookSpecificOutput.
	ContextKey string
}

// NativeFiles is which instruction files an assistant loads by itself. Where its
// documentation leaves doubt it is taken not to, since twice is better than never.
type NativeFiles struct {
	// PerFolder are the files that it reads in a folder, and Fallback those that it reads if the root has none of them.
	PerFolder, Fallback []string
	// Reaches reports whether it looks in a folder, given the one that it is working in.
	Reaches        func(folder, workingIn knowledge.Path) bool
	FollowsImports bool
	Formats        []instructions.Format
	SkillFolders   []string
	// MostBytes is where it stops reading a file, if it does.
	MostBytes int
}

func everywhere(_, _ knowledge.Path) bool { return true }

func atTheRoot(folder, _ knowledge.Path) bool { return folder == knowledge.Root }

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
