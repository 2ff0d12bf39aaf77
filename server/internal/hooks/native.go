package hooks

import (
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// habits is which instruction files a client loads by itself. Where its
// documentation leaves doubt it is taken not to, since twice is better than never.
type habits struct {
	// perFolder are the files that it reads in a folder, and fallback those that it reads if the root has none of them.
	perFolder, fallback []string
	// nested says how far below the root it looks.
	nested       func(folder, workingIn string) bool
	formats      []formats.Format
	skillFolders []string
	// mostBytes is where it stops reading a file, if it does.
	mostBytes int
}

func everywhere(string, string) bool  { return true }
func atTheRoot(folder, _ string) bool { return folder == string(knowledge.Root) }

var habitsOf = map[client]habits{
	claude: {
		perFolder: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, fallback: []string{"AGENTS.md"}, nested: everywhere,
		formats: []formats.Format{formats.ClaudeRule}, skillFolders: []string{".claude"},
	},
	codex: {perFolder: []string{"AGENTS.override.md"}, fallback: []string{"AGENTS.md"}, nested: func(a, b string) bool { return knowledge.Path(a).Covers(knowledge.Path(b)) }, skillFolders: []string{".agents"}, mostBytes: 32 << 10},
	cursor: {
		perFolder: []string{"AGENTS.md"}, nested: everywhere,
		formats: []formats.Format{formats.CursorRule, formats.CursorRules}, skillFolders: []string{".agents", ".cursor", ".claude", ".codex"},
	},
	gemini:  {perFolder: []string{"GEMINI.md"}, nested: everywhere, skillFolders: []string{".gemini", ".agents"}},
	copilot: {perFolder: []string{"AGENTS.md"}, nested: atTheRoot, formats: []formats.Format{formats.Copilot, formats.CopilotRule}},
	vsCode:  {perFolder: []string{"AGENTS.md", "CLAUDE.md"}, nested: atTheRoot, formats: []formats.Format{formats.Copilot, formats.CopilotRule, formats.ClaudeRule}},
}

// nativeFiles works out whether a client already has an entry's text.
type nativeFiles struct {
	client    client
	checkout  checkout.Checkout
	workingIn string
	// loaded is the files that the client reads for each folder, links and imports followed.
	loaded map[string][]string
}

// has reports whether an entry is an unedited import from a file that the client loads.
func (n *nativeFiles) has(entry knowledge.Entry) bool {
	if entry.Origin == nil || knowledge.TextHash(entry.Content) != entry.Origin.Hash || !n.exists(string(entry.Origin.File)) {
		return false
	}
	h := habitsOf[n.client]
	source, _ := formats.Recognize(string(entry.Origin.File))
	if source.Format == formats.Skill {
		name := path.Base(path.Dir(source.Path))
		return slices.ContainsFunc(h.skillFolders, func(folder string) bool {
			target, _ := n.checkout.Follow(path.Join("/", folder, "skills", name, "SKILL.md"))
			return target == source.Path || strings.Contains(source.Path, "/"+folder+"/skills/")
		})
	}
	return slices.Contains(h.formats, source.Format) || (h.nested(string(entry.NodePath), n.workingIn) && slices.Contains(n.loadedFor(string(entry.NodePath)), source.Path))
}

func (n *nativeFiles) exists(file string) bool {
	_, err := os.Stat(n.checkout.File(file))
	return err == nil
}

func (n *nativeFiles) loadedFor(folder string) []string {
	if files, known := n.loaded[folder]; known {
		return files
	}
	h := habitsOf[n.client]
	names := h.perFolder
	if !slices.ContainsFunc(names, func(name string) bool { return n.exists(name) || n.exists(path.Join(folder, name)) }) {
		names = h.fallback
	}
	finder := formats.Finder{Checkout: n.checkout}
	for _, name := range names {
		finder.AddFile(path.Join(folder, name))
	}
	if n.client == claude || n.client == gemini {
		finder.FollowImports()
	}
	n.loaded[folder] = nil
	for _, file := range finder.Files {
		if h.mostBytes == 0 || len(file.Text.Content) <= h.mostBytes {
			n.loaded[folder] = append(n.loaded[folder], file.Path)
		}
	}
	return n.loaded[folder]
}
