package drift

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
)

// command is a mention of a script, make target or just recipe.
type command struct {
	start           int
	written, target string
	manifests       []string
	// folder is where the command says to run. isElsewhere is set when it picks a package in a way that is not followed.
	folder      string
	isElsewhere bool
}

var (
	runner = lazy.Regexp(`(?:^|[\s(;&|` + "`" + `])((npm|pnpm|yarn|bun|make|just)((?:[ \t]+[^\s;&|#)` + "`" + `]+)+))`)
	// A cd earlier in the same span or block.
	changeFolder = lazy.Regexp(`(?:^|[\s(;&|])cd[ \t]+([^\s;&|]+)`)
	targetName   = lazy.Regexp(`^\w[\w:./-]*$`)

	folderFlags    = []string{"-C", "--dir", "--prefix", "--cwd", "--directory"}
	elsewhereFlags = []string{"-F", "--filter", "-w", "--workspace", "workspace", "-f", "--file", "--justfile"}
	// The package managers run a script by its bare name only when they have no command of that name.
	builtIn = strings.Fields(`add audit bin cache ci config create dedupe deploy dlx exec fetch global i import info init install link list ls outdated pack patch
		prune publish rebuild remove rm set setup store uninstall unlink up update upgrade version why workspaces x`)
)

func (d *Document) readCommands() (found []command) {
	for match := range d.matchesInLines(runner(), containsAny("npm ", "yarn ", "bun ", "make ", "just ")) {
		start, program := match[2], d.Text[match[4]:match[5]]
		code, inCode := d.code.At(start)
		c, ok := readCommand(program, d.Text[match[6]:match[7]])
		// In prose and in comments, "make" and "just" are words.
		isCommandLine := inCode && startsCommand(d.Text[code.Start:start])
		if !ok || (!isCommandLine && !strings.Contains(c.written, " run ")) {
			continue
		}
		if moves := changeFolder().FindAllStringSubmatch(d.Text[code.Start:start], -1); inCode && len(moves) > 0 && c.folder == "" {
			c.folder = moves[len(moves)-1][1]
		}
		c.start = start
		found = append(found, c)
	}
	return found
}

var commandStart = lazy.Regexp(`(?:^|\n|&&|\|\||;|\(|run:)[ \t]*(?:[$>][ \t]+)?(?:sudo[ \t]+|\w+=\S*[ \t]+)*$`)

func startsCommand(before string) bool {
	return commandStart().MatchString(before[strings.LastIndexByte(before, '\n')+1:])
}

var argument = lazy.Regexp(`\S+`)

func readCommand(program, arguments string) (command, bool) {
	c := command{manifests: map[string][]string{"make": evidence.MakeFiles, "just": evidence.JustFiles}[program]}
	isPackageManager, saidRun := c.manifests == nil, false
	if isPackageManager {
		c.manifests = evidence.PackageFiles
	}
	var previous string
	for _, at := range argument().FindAllStringIndex(arguments, -1) {
		word := arguments[at[0]:at[1]]
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case slices.Contains(folderFlags, previous):
			c.folder = word
		case slices.Contains(folderFlags, flag) && hasValue:
			c.folder = value
		case slices.Contains(elsewhereFlags, previous), slices.Contains(elsewhereFlags, flag), word == "-r", word == "--recursive":
			c.isElsewhere = true
		case strings.HasPrefix(word, "-") || hasValue:
		case isPackageManager && !saidRun && (word == "run" || word == "run-script"):
			saidRun = true
		default:
			c.target = strings.TrimRight(word, ".,:")
			c.written = program + arguments[:at[0]] + c.target
			isScript := saidRun || !isPackageManager || (program == "npm" && (word == "test" || word == "start")) ||
				(program != "npm" && !slices.Contains(builtIn, word) && (program != "bun" || (word != "test" && word != "build")))
			return c, isScript && targetName().MatchString(c.target)
		}
		previous = word
	}
	return c, false
}

func (c *Checker) checkCommands(d *Document) (findings []Finding) {
	for _, cmd := range d.commands {
		if f, ok := c.checkCommand(d, cmd); ok {
			findings = append(findings, f)
		}
	}
	return findings
}

func (c *Checker) checkCommand(d *Document, cmd command) (Finding, bool) {
	declares := func(m *evidence.Manifest) bool { return m != nil && m.Targets[cmd.target] }
	var folders []string
	for _, base := range d.bases() {
		folders = append(folders, knowledge.Names(knowledge.Path(path.Join(base, cmd.folder)).Lineage()...)...)
	}
	nearby := filesIn(folders, cmd.manifests)
	if slices.ContainsFunc(nearby, func(file string) bool { return declares(c.view.Manifest(file)) }) {
		return Finding{}, false
	}
	everywhere := c.view.Manifests(cmd.manifests...)
	if !slices.Equal(cmd.manifests, evidence.PackageFiles) {
		everywhere = append(everywhere, c.view.Manifests("*.mk", "*.just")...)
	}
	livesOn := slices.ContainsFunc(everywhere, func(file string) bool { return !isSample(file) && declares(c.view.Manifest(file)) })
	if livesOn && cmd.isElsewhere {
		return Finding{}, false
	}
	for _, file := range nearby {
		now := c.view.Manifest(file)
		if _, wasTracked := c.view.Lookup(file); !wasTracked || (now == nil && c.view.Exists(file)) {
			continue
		}
		commit, had := c.view.LostIn(file, "target "+cmd.target, declares)
		if !had {
			continue
		}
		// pnpm, yarn and bun also run a dependency's program by its name, and a rule may come from an include.
		mayStillRun := now != nil && ((now.Versions[cmd.target] != "" && !strings.HasPrefix(cmd.written, "npm")) || (now.Open && livesOn))
		words := d.wordingAround(cmd.start, cmd.start+len(cmd.written))
		isMeant := !words.saysItIsGone() && !readers().MatchString(words.before+words.after) && !d.isForOtherProjects() && !cmd.isElsewhere
		// If another package has it, the text may mean that one, unless it said so while this one had it too.
		isProved := !mayStillRun && (!livesOn || (d.source.Path != "" && c.view.Said(d.source.Path, commit, cmd.written) && !d.namesAFolder(cmd.start)))
		f := Finding{
			Kind: CommandMissing, Confidence: sureIf(isMeant && isProved), Ref: cmd.written, Start: cmd.start, evidence: file,
			Message: "The target " + cmd.target + " was removed from " + file[1:] + inCommit(commit) + ".",
		}
		f.causedBy(commit)
		return f, true
	}
	return Finding{}, false
}

var inFolder = lazy.Regexp(`(?i)\b(cd|from|in|inside|within|under)\s+(the\s+)?\S*[/` + "`" + `]|\b(package|directory|folder)\b`)

// namesAFolder reports whether the words around a command say where to run it.
func (d *Document) namesAFolder(offset int) bool {
	words := d.wordingAround(offset, offset)
	return inFolder().MatchString(words.heading + " " + words.before + " " + words.after)
}

// filesIn lists each name in each folder, nearest folder first and each once.
func filesIn(folders, names []string) (files []string) {
	for _, folder := range folders {
		for _, name := range names {
			if file := path.Join(folder, name); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
