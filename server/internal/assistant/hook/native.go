package hook

import (
	"math"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const wholeFile = math.MaxInt

// nativeFiles works out whether an assistant has a text from its own loading: at its start, earlier on, or with this very tool.
type nativeFiles struct {
	*folderFiles
	read         readFiles
	conversation *conversationLog
	// atStart has how many bytes of each file it loaded at its start, and now the files that this event brings it.
	atStart map[knowledge.Path]int
	now     map[knowledge.Path]bool
}

func loadedMark(file knowledge.Path) string { return "n" + knowledge.Digest(string(file)) }

// loadStart takes in what the assistant loaded at its start. A bare subagent has only the list of skills.
func (n *nativeFiles) loadStart(isBare bool) {
	for path, file := range n.read {
		isListed := func(name instructions.Source) bool {
			return n.isOwnSkill(name) && (name.Scope == n.began || (name.Scope.Covers(n.began) && !n.Skills.NotFromAbove))
		}
		isAlwaysOn := func(name instructions.Source) bool {
			return slices.Contains(n.Formats, name.Format) && name.Scope.Covers(n.began) && !hasGlobs(file)
		}
		if slices.ContainsFunc(file.Names, isListed) || (!isBare && slices.ContainsFunc(file.Names, isAlwaysOn)) {
			n.atStart[path] = wholeFile
		}
	}
	if isBare {
		return
	}
	room := wholeFile
	if n.MostBytes > 0 {
		room = n.MostBytes
	}
	for _, folder := range slices.Backward(n.began.Lineage()) {
		files, _ := n.in(folder)
		for _, file := range files {
			n.atStart[file.Path] = max(n.atStart[file.Path], room)
			room = max(0, room-len(file.Text))
		}
	}
}

// loadFor takes in what the assistant loads when it does something to a file. It loads nothing outside the folder that it began in.
func (n *nativeFiles) loadFor(path knowledge.Path, action assistant.Action) {
	if !n.began.Covers(path) || !slices.Contains(n.LoadsOn, action) {
		return
	}
	for _, folder := range path.Lineage() {
		if folder == n.began {
			break
		}
		files, isFallback := n.in(folder)
		if isFallback && !slices.Contains(n.FallbackLoadsOn, action) {
			continue
		}
		for _, file := range files {
			n.load(file.Path)
		}
	}
	for _, file := range n.read {
		isBrought := func(name instructions.Source) bool {
			isAtStart := name.Scope.Covers(n.began) && !hasGlobs(file)
			isOwn := slices.Contains(n.Formats, name.Format) || (n.Skills.OnRead && action == assistant.Read && n.isOwnSkill(name))
			return isOwn && !isAtStart && name.Scope.Covers(path)
		}
		if slices.ContainsFunc(file.Names, isBrought) && len(file.Sections) > 0 && file.Sections[0].AppliesTo(path) {
			n.load(file.Path)
		}
	}
}

func (n *nativeFiles) load(file knowledge.Path) {
	if !n.LoadsOnce || n.conversation.facts[loadedMark(file)] == "" {
		n.now[file] = true
	}
}

// remember notes what a tool has brought, so that it is not sent when another tool, which would not bring it, touches the same folder.
func (n *nativeFiles) remember() {
	for file := range n.now {
		n.conversation.add(loadedMark(file))
		if n.LoadsOnce {
			n.conversation.note(loadedMark(file), "loaded")
		}
	}
}

func hasGlobs(file *sections.File) bool {
	return len(file.Sections) > 0 && file.Sections[0].Written != nil
}

func (n *nativeFiles) isOwnSkill(name instructions.Source) bool {
	return name.Format == instructions.Skill && slices.ContainsFunc(n.Skills.Folders, func(folder string) bool {
		skills := name.Scope.Join(folder, "skills")
		return skills.Covers(name.Path) && (n.Skills.AnyDepth || strings.Count(name.Path.Below(skills), "/") == 1)
	})
}

// hasAny reports whether the assistant has a text from any of the files that say it.
func (n *nativeFiles) hasAny(c api.Candidate) bool {
	return n.has(c.Entry) || slices.ContainsFunc(c.Copies, n.has)
}

// has reports whether a text is a section of a file that the assistant has loaded that far, or the same as one.
func (n *nativeFiles) has(entry knowledge.Entry) bool {
	if entry.Origin == nil || n.read[entry.Origin.File] == nil {
		return false
	}
	file := n.read[entry.Origin.File]
	loaded := n.atStart[file.Path]
	if n.now[file.Path] || n.conversation.marks[loadedMark(file.Path)] {
		loaded = wholeFile
	}
	if loaded == 0 {
		return false
	}
	hash := knowledge.TextHash(entry.Content)
	return slices.ContainsFunc(file.Sections, func(s *sections.Section) bool { return s.End <= loaded && s.Origin.Hash == hash })
}
