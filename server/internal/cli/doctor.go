package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/clients"
	"freshet/server/internal/mcp"
	"freshet/server/internal/session"
)

const probeTimeout = 10 * time.Second

// The statuses of a diagnosis. Only a problem sets the exit code.
const (
	healthy = "ok"
	caution = "warning"
	problem = "problem"
)

type diagnosis struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitzero"`
}

// doctor examines one folder, and changes nothing.
type doctor struct {
	session *session.Session
	user    clients.Place
	// storeWorks is set if this process can read the workspace, as a server then should.
	storeWorks bool
	Checks     []diagnosis `json:"checks"`
}

func (d *doctor) say(subject, status, fix, format string, args ...any) {
	d.Checks = append(d.Checks, diagnosis{Subject: subject, Status: status, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (a *app) doctorCommand() *cobra.Command {
	return a.command("doctor", "Check the store, git and each assistant, and say how to mend them", "freshet doctor",
		func(ctx context.Context, s *session.Session, _ []string) (err error) {
			d := &doctor{session: s}
			if d.user, err = userPlace(); err != nil {
				return err
			}
			d.checkStore(ctx)
			d.checkGit(ctx)
			for _, client := range clients.All {
				d.checkClient(ctx, client)
			}
			d.checkVSCode()
			if err := a.show(d, d.print); err != nil || !slices.ContainsFunc(d.Checks, func(c diagnosis) bool { return c.Status == problem }) {
				return err
			}
			return exitCode(exitRefused)
		})
}

func (d *doctor) print(p *printer) {
	colours := map[string]style{healthy: green, caution: yellow, problem: red}
	for _, check := range d.Checks {
		p.linef("%s  %s %s", styled{colours[check.Status], fmt.Sprintf("%-7s", check.Status)}, styled{bold, check.Subject + ":"}, check.Message)
		if check.Fix != "" {
			p.linef("         %s", check.Fix)
		}
	}
}

func (d *doctor) checkStore(ctx context.Context) {
	workspace, err := d.session.Examine(ctx)
	switch d.storeWorks = err == nil; {
	case err != nil:
		d.say("Store", problem, "", "%v", err)
	case workspace.ID == "":
		d.say("Store", caution, "Run `freshet import`.", "This repository has no entries yet.")
	default:
		d.say("Store", healthy, "", "%s is sound, with %s.", workspace.Database, count(workspace.Entries, "entry", "entries"))
	}
}

func (d *doctor) checkGit(ctx context.Context) {
	version, err := d.session.Checkout.Git(ctx, "--version")
	if err != nil {
		d.say("Git", problem, "Install git, and put it on your PATH.", "It cannot be run, so drift cannot be checked.")
	} else if gaps := d.session.Prepare(ctx); len(gaps) > 0 {
		d.say("Git", caution, "", "%s", strings.Join(gaps, " "))
	} else {
		d.say("Git", healthy, "", "%s, with the whole history.", strings.TrimSpace(version))
	}
}

func (d *doctor) checkClient(ctx context.Context, client clients.Client) {
	user, err := client.Registered(d.user)
	var project clients.Registration
	if err == nil && d.session.Checkout.Root != d.user.Home {
		project, err = client.Registered(clients.Place{Project: d.session.Checkout.Root})
	}
	connect := "Run `freshet connect " + client.ID + "`."
	servers := slices.Concat(user.Servers, project.Servers)
	switch {
	case !client.IsInstalled(d.user.Home) && err == nil:
		return
	case err != nil:
		d.say(client.Name, problem, "", "%v", err)
		return
	case len(servers) == 0:
		d.say(client.Name, caution, connect, "It is not connected.")
		return
	case len(servers) > 1:
		d.say(client.Name, caution, "Keep one. `freshet connect "+client.ID+" --remove` takes out your own, or with --project the repository's; delete any other by hand.",
			"Freshet is registered twice: %s.", whereRegistered(servers))
	}
	if client.HasHooks() && user.HooksFile+project.HooksFile == "" {
		d.say(client.Name, caution, connect, "It has no hooks, so it gets entries only when it asks.")
	}
	for _, server := range user.Servers {
		d.probe(ctx, client.Name, server, connect)
	}
	for _, server := range project.Servers {
		// A repository's file could name any program, and doctor must be safe to run in one that is not trusted.
		if server.Command != clients.Portable.Program || len(server.Args) == 0 || server.Args[0] != "mcp" || len(server.Env) > 0 {
			d.say(client.Name, caution, "Run `freshet connect "+client.ID+" --project`, and remove any env.", "%s has a command of its own, which was not started.", server.File)
		} else {
			d.probe(ctx, client.Name, server, "Put freshet on your PATH.")
		}
	}
}

func whereRegistered(servers []clients.Server) string {
	var places []string
	for _, server := range servers {
		places = append(places, fmt.Sprintf("as %q in %s", server.Name, server.File))
	}
	return strings.Join(places, ", and ")
}

func (d *doctor) probe(ctx context.Context, subject string, server clients.Server, fix string) {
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
		d.say(subject, problem, fix, "%s, named in %s, does not start as Freshet: %v.", server.Command, server.File, err)
	case probed.Refusal != "" && d.storeWorks:
		d.say(subject, problem, fix, "Its server starts, but cannot read this workspace: %s", probed.Refusal)
	case probed.Version != Version:
		d.say(subject, caution, fix, "It starts version %s, and this is %s.", probed.Version, Version)
	default:
		d.say(subject, healthy, "", "%s starts, with %d tools.", server.Command, probed.Tools)
	}
}

// checkVSCode looks for servers that VS Code would start beside the one that the extension registers.
func (d *doctor) checkVSCode() {
	installed, _ := filepath.Glob(filepath.Join(d.user.Home, ".vscode*", "extensions", "freshet.freshet-*")) // a home with glob syntax in it finds none
	if len(installed) == 0 {
		return
	}
	var servers []clients.Server
	for _, file := range []string{d.session.Checkout.File(".vscode/mcp.json"), d.session.Checkout.File(".mcp.json"), filepath.Join(d.user.Home, ".copilot", "mcp-config.json")} {
		found, _ := clients.ServersIn(file) // a broken file starts nothing
		servers = append(servers, found...)
	}
	if len(servers) > 0 {
		d.say("VS Code", caution, "Disable one under \"MCP: List Servers\".", "Freshet is registered twice: by the extension, and %s.", whereRegistered(servers))
	} else {
		d.say("VS Code", healthy, "", "The extension is installed, and registers the server itself.")
	}
}
