package drift

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// slashChecker reports a slash command whose file has gone. It is one more CommandMissing.
var slashChecker = Checker{Cost: ReadsHistory, Check: checkSlashCommands}

// slashFiles are the endings of the files that declare a command, with NAME for its name.
var slashFiles = []string{
	"commands/NAME.md", "commands/NAME.toml", "command/NAME.md", "prompts/NAME.prompt.md", "workflows/NAME.md", "skills/NAME/SKILL.md",
}

// A project's own command may only have stood in for one of these, which assistants bring with them.
var builtInSlashCommands = strings.Fields(`agents batch bug clear compact config context debug diff doctor explain fix help hooks init
	loop mcp memory model new plan resume review security-review simplify status tests`)

func checkSlashCommands(p *Pass) {
	for _, d := range p.Documents {
		for _, command := range d.SlashCommands() {
			if !slices.Contains(builtInSlashCommands, command.Name) && !p.isSpokenOf(d, command.Start, command.Start+1) {
				p.JudgeAt(d, command.Start, func() []Finding { return checkSlashCommand(p.View, d, command) })
			}
		}
	}
}

func checkSlashCommand(view *evidence.View, d *Document, command mentions.SlashCommand) []Finding {
	name := strings.ReplaceAll(command.Name, ":", "/")
	var files []knowledge.Path
	for _, ending := range slashFiles {
		for _, known := range view.EndingIn(strings.Replace(ending, "NAME", name, 1)) {
			if known.Path.Contains("/.") && !isInSample(known.Path.Dir()) {
				files = append(files, known.Path)
			}
		}
	}
	if len(files) == 0 || view.HasFile(mayDeclare(path.Base(name))) {
		return nil
	}
	findings := checkOwnFiles(view, d, Finding{Ref: "/" + command.Name, Start: command.Start}, "The command /"+command.Name, files)
	for i, f := range findings {
		// A later line may mean a command that now comes from a plugin, or an address of the same name.
		if f.Doubt == "" && d.hasFile() && !view.HadTextBefore(d.source.Path, f.RemovedIn, d.LineAt(f.Start)) {
			findings[i].Doubt = WrittenLater
		}
	}
	return findings
}

// mayDeclare returns a loose test of whether a file is a command's, in any folder or plugin.
func mayDeclare(name string) func(knowledge.Path) bool {
	return func(file knowledge.Path) bool {
		if file.Base() == "SKILL.md" || file.Contains("/skills/") {
			return strings.HasSuffix(string(file), "/"+name+"/SKILL.md") || strings.HasSuffix(string(file), "/skills/"+name)
		}
		isNamed := slices.Contains([]string{name + ".md", name + ".toml", name + ".prompt.md"}, file.Base())
		return isNamed && slices.ContainsFunc([]string{"/command", "/prompts/", "/workflows/"}, file.Contains)
	}
}
