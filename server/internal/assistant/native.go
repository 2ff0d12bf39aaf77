package assistant

import "freshet/server/internal/files/instructions"

// NativeFiles is which instruction files an assistant loads by itself, and when. Where there is doubt it is taken not to,
// since twice is better than never.
//
// At its start an assistant loads those of the folder that it began in, and of each folder above. Later it may load
// those of a folder below, when a tool touches a file there.
type NativeFiles struct {
	// PerFolder are the files that it reads in a folder. In one that has none of them, it reads the first of Fallback that is there.
	PerFolder, Fallback []string
	// FallbackEnds is how far one of PerFolder turns Fallback off.
	FallbackEnds Extent
	// RootOnly is set if it looks for those in no other folder.
	RootOnly bool
	// MostBytes is where it stops reading them, all together, if it does.
	MostBytes int

	// ImportHops is how deep it follows @ imports, from any file but those named in WithoutImports.
	ImportHops     int
	WithoutImports []string
	// ImportsStayInside is set if it leaves out an import from outside the folder that it began in.
	ImportsStayInside bool

	// Formats are its other files, such as rules. Excludes reports whether one says that it is not for this assistant.
	Formats  []instructions.Format
	Excludes func(text string) bool
	Skills   Skills

	// LoadsOn are the actions that bring a deeper folder's files and a rule with globs, and FallbackLoadsOn those that bring Fallback.
	LoadsOn, FallbackLoadsOn []Action
	// LoadsOnce is set if such a file goes only to the first that touches it, among a conversation and its subagents.
	LoadsOnce bool
	// StartsBare reports whether a type of subagent is given no instructions at its start.
	StartsBare func(agentType string) bool

	// Configure applies the assistant's own settings, given the text of each file that has them: the user's, then the project's.
	Configure func(n *NativeFiles, settings string)
}

// Extent is a set of folders, seen from one that has a file.
type Extent int

// The extents.
const (
	ThatFolder Extent = iota
	// StartFolders are all those that are read at the start, if that folder is one of them.
	StartFolders
	// AllFolders is everywhere, if that folder is read at the start. It may be above the repository.
	AllFolders
)

// Skills is where an assistant finds the skills that it lists for its model.
type Skills struct {
	// Folders each hold a folder named skills.
	Folders []string
	// AnyDepth is set if skills may be grouped in subfolders of that.
	AnyDepth bool
	// NotFromAbove is set if it looks only in the folder that it began in, and OnRead if also above each file that it reads.
	NotFromAbove, OnRead bool
}
