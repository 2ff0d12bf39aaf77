// Package doctor examines a folder's store, git, instruction files and assistants, and says how to mend them. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/mcp"
)

const probeTimeout = 10 * time.Second

// The statuses of a diagnosis.
const (
	Healthy = "ok"
	Caution = "warning"
	Problem = "problem"
)

// Diagnosis is the state of one thing, and what to do about it.
type Diagnosis struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitzero"`
}

type doctor struct {
	session *app.Session
	user    connect.Place
	version string
	// storeWorks is set if this process can read the workspace, as a server then should.
	storeWorks bool
	found      []Diagnosis
}

// Examine looks at a session's folder and the user's settings. version is this program's.
func Examine(ctx context.Context, s *app.Session, user connect.Place, version string) []Diagnosis {
	d := &doctor{session: s, user: user, version: version}
	d.checkStore(ctx)
	d.checkGit(ctx)
	d.checkFiles(ctx)
	d.checkSettings(ctx)
	before := len(d.found)
	for _, client := range connect.All() {
		d.checkClient(ctx, client)
	}
	if len(d.found) == before {
		d.say("Assistants", Healthy, "", "None was found in your home folder. `freshet connect NAME` sets one up all the same.")
	}
	d.checkVSCode()
	return d.found
}

func (d *doctor) say(subject, status, fix, format string, args ...any) {
	d.found = append(d.found, Diagnosis{Subject: subject, Status: status, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (d *doctor) checkStore(ctx context.Context) {
	workspace, err := d.session.Workspace.Examine(ctx)
	d.storeWorks = err == nil
	switch {
	case err != nil:
		d.say("Store", Problem, "", "%v", err)
	case workspace.ID == "":
		d.say("Store", Healthy, "", "None is needed yet. The first flag or entry makes one.")
	default:
		d.say("Store", Healthy, "", "%s is sound, with %s.", workspace.Database, knowledge.Count(workspace.Entries, "entry", "entries"))
	}
	for _, kept := range d.session.Workspace.SetAside(ctx) {
		d.say("Team", Caution, kept.Advice(), "%s", kept.Problem())
	}
}

func (d *doctor) checkFiles(ctx context.Context) {
	const subject = "Instruction files"
	if !d.session.IsMarked {
		return // a folder that is no checkout is not searched
	}
	library := d.session.Pipeline.Library()
	files, _ := library.All(ctx) // the files come back even if the store fails, which has been said
	for _, problem := range library.Unread {
		d.say(subject, Caution, "", "%s", problem)
	}
	if count := len(sections.Of(files)); count > 0 {
		d.say(subject, Healthy, "", "%s, with %s.",
			knowledge.Count(len(files), "file", "files"), knowledge.Count(count, "section", "sections"))
	} else if len(library.Unread) == 0 {
		d.say(subject, Caution, "Write what your assistants should know in AGENTS.md.", "This repository has none with any text.")
	}
}

func (d *doctor) checkGit(ctx context.Context) {
	version, err := d.session.Checkout.Git(ctx, "--version")
	if err != nil {
		d.say("Git", Problem, "Install git, and put it on your PATH.", "It cannot be run, so nothing can be checked against the history.")
	} else if gaps := d.session.Pipeline.Prepare(ctx); len(gaps) > 0 {
		d.say("Git", Caution, "", "%s", strings.Join(gaps, " "))
	} else {
		d.say("Git", Healthy, "", "%s, with the whole history.", strings.TrimSpace(version))
	}
}

func (d *doctor) checkClient(ctx context.Context, client connect.Client) {
	user, err := client.Registered(d.user)
	var project connect.Registration
	if err == nil && d.session.Checkout.Root != d.user.Home {
		project, err = client.Registered(connect.Place{Project: d.session.Checkout.Root})
	}
	advice := "Run `freshet connect " + client.ID + "`."
	servers := slices.Concat(user.Servers, project.Servers)
	plugin, hasPlugin := client.FindPlugin(d.user.Home, d.session.Checkout.Root)
	switch {
	case !client.IsInstalled(d.user.Home) && err == nil:
		return
	case err != nil:
		d.say(client.Name, Problem, "", "%v", err)
		return
	case hasPlugin:
		d.checkPlugin(ctx, client, plugin, user, project)
		return
	case len(servers) == 0:
		d.say(client.Name, Caution, advice, "It is not connected.")
		return
	case len(servers) > 1:
		d.say(client.Name, Caution,
			"Keep one. `freshet connect "+client.ID+" --remove` takes out your own, "+
				"or with --project the repository's; delete any other by hand.",
			"Freshet is registered twice: %s.", whereRegistered(servers))
	}
	if client.HasHooks() && user.HooksFile+project.HooksFile == "" {
		d.say(client.Name, Caution, advice, "It has no hooks, so it gets instructions and warnings only when it asks.")
	} else if missing := missingFromBoth(user, project); len(missing) > 0 {
		d.say(client.Name, Caution, advice,
			"It has no hook for %s, so some instructions or guards do not reach it.", strings.Join(missing, ", "))
	}
	for _, server := range user.Servers {
		d.probe(ctx, client.Name, server, advice)
	}
	d.probeProject(ctx, client, project)
}

func (d *doctor) probeProject(ctx context.Context, client connect.Client, project connect.Registration) {
	for _, server := range project.Servers {
		// A repository's file could name any program, and doctor must be safe to run in one that is not trusted.
		if server.Command != connect.Portable.Program || len(server.Args) == 0 || server.Args[0] != "mcp" || len(server.Env) > 0 {
			d.say(client.Name, Caution, "Run `freshet connect "+client.ID+" --project`, and remove any env.",
				"%s has a command of its own, which was not started.", server.File)
		} else {
			d.probe(ctx, client.Name, server, "Put freshet on your PATH.")
		}
	}
}

func missingFromBoth(user, project connect.Registration) []string {
	return slices.DeleteFunc(slices.Clone(user.Missing), func(event string) bool {
		return project.HooksFile != "" && !slices.Contains(project.Missing, event)
	})
}

func whereRegistered(servers []connect.Server) string {
	var places []string
	for _, server := range servers {
		places = append(places, fmt.Sprintf("as %q in %s", server.Name, server.File))
	}
	return strings.Join(places, ", and ")
}

func (d *doctor) probe(ctx context.Context, subject string, server connect.Server, fix string) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, server.Command)
	for _, arg := range server.Args {
		command.Args = append(command.Args, strings.ReplaceAll(arg, "${workspaceFolder}", d.session.Dir))
	}
	command.Dir, command.Env = d.session.Dir, os.Environ()
	for name, value := range server.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	switch probed, err := mcp.Probe(ctx, command, d.session.Dir); {
	case err != nil:
		d.say(subject, Problem, fix, "%s, named in %s, does not start as Freshet: %v.", server.Command, server.File, err)
	case probed.Refusal != "" && d.storeWorks:
		d.say(subject, Problem, fix, "Its server starts, but cannot read this workspace: %s", probed.Refusal)
	case probed.Version != d.version:
		d.say(subject, Caution, fix, "It starts version %s, and this is %s.", probed.Version, d.version)
	default:
		d.say(subject, Healthy, "", "%s starts, with %d tools.", server.Command, probed.Tools)
	}
}

// checkVSCode looks for servers that VS Code would start beside the one that the extension registers.
func (d *doctor) checkVSCode() {
	// A home with glob syntax in it finds none.
	installed, _ := filepath.Glob(filepath.Join(d.user.Home, ".vscode*", "extensions", "freshet.freshet-*"))
	if len(installed) == 0 {
		return
	}
	var servers []connect.Server
	files := []string{
		d.session.Checkout.File("/.vscode/mcp.json"),
		d.session.Checkout.File("/.mcp.json"),
		filepath.Join(d.user.Home, ".copilot", "mcp-config.json"),
	}
	for _, file := range files {
		found, _ := connect.ServersIn(file) // a broken file starts nothing
		servers = append(servers, found...)
	}
	if len(servers) > 0 {
		d.say("VS Code", Caution, "Disable one under \"MCP: List Servers\".",
			"Freshet is registered twice: by the extension, and %s.", whereRegistered(servers))
	} else {
		d.say("VS Code", Healthy, "", "The extension is installed, and registers the server itself.")
	}
}
