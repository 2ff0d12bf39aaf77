package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/knowledge"
)

type connection struct {
	Steps  []connect.Step `json:"steps"`
	DryRun bool           `json:"dry_run"`
	// Notes say what the person still has to do.
	Notes []string `json:"notes"`
	// Plugins say which assistants have Freshet without connect.
	Plugins []string `json:"plugins,omitzero"`
}

func (a *application) program() connect.Program {
	return connect.Program{DataDir: a.home.Dir(), Version: Version}
}

// userLaunch names the data folder if a variable chose it, since clients start servers with few of the user's variables.
func (a *application) userLaunch() connect.Launch {
	launch := connect.Launch{Program: a.program().StablePath()}
	if os.Getenv("FRESHET_HOME")+os.Getenv("XDG_DATA_HOME") != "" {
		launch.DataDir = a.home.Dir()
	}
	return launch
}

func userPlace() (connect.Place, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		err = knowledge.Errorf(knowledge.InvalidArgs, "There is no home folder to find assistants' settings in (%v).", err)
	}
	return connect.Place{Home: home}, err
}

type connectRun struct {
	app                     *application
	project, dryRun, remove bool
}

func (a *application) connectCommand() *cobra.Command {
	run := connectRun{app: a}
	command := a.command("connect [CLIENT...]", "Give your assistants Freshet's tools and hooks: "+strings.Join(connect.IDs(), ", "),
		`freshet connect --dry-run          # the plan, for every assistant found on this machine
freshet connect claude codex
freshet connect cursor --project   # in the repository, for the whole team
freshet connect --remove`, run.run)
	command.Flags().BoolVar(&run.project, "project", false,
		"write the repository's settings, with nothing that is particular to this machine")
	command.Flags().BoolVar(&run.dryRun, "dry-run", false, "show the plan, and change nothing")
	command.Flags().BoolVar(&run.remove, "remove", false, "take Freshet out again")
	return command
}

func (r *connectRun) run(ctx context.Context, s *app.Session, names []string) error {
	at, err := userPlace()
	if err != nil {
		return err
	}
	chosen, err := r.choose(names, at.Home)
	if err != nil {
		return err
	}
	launch := r.app.userLaunch()
	if r.project {
		if _, err := s.WorkspaceID(ctx); err != nil {
			return err
		}
		at.Project, launch = s.Checkout.Root, connect.Portable
	}
	var plan connect.Plan
	result := connection{Steps: []connect.Step{}, DryRun: r.dryRun, Notes: []string{}}
	for _, client := range chosen {
		if plugin, has := client.FindPlugin(at.Home, s.Checkout.Root); has && !r.project {
			result.Plugins = append(result.Plugins, r.pluginNote(client, plugin))
			// Settings that were written before are still kept up to date.
			if registered, _ := client.Registered(at); !r.remove && len(registered.Files()) == 0 {
				continue
			}
		}
		if r.remove {
			err = plan.Disconnect(client, at)
		} else {
			err = plan.Connect(client, at, launch)
		}
		if err != nil {
			return err
		}
		if !r.remove && client.Afterwards != "" {
			result.Notes = append(result.Notes, client.Afterwards)
		}
	}
	if r.project && !r.remove {
		result.Notes = append(result.Notes,
			"Commit these files. They work for whoever has freshet on their PATH, and block nobody who does not.")
	}
	if !r.dryRun && !r.project && !r.remove && len(plan.Steps) > 0 {
		err = r.app.program().Install()
	}
	if !r.dryRun && err == nil {
		err = plan.Apply(ctx, at)
	}
	if err != nil {
		return err
	}
	result.Steps = append(result.Steps, plan.Steps...)
	return r.app.show(result, func(p *printer) { r.print(p, result) })
}

func (r *connectRun) pluginNote(client connect.Client, plugin assistant.Installed) string {
	if r.remove {
		return fmt.Sprintf("%s still has Freshet's %s, which `%s` removes.", client.Name, client.Plugin.Kind, plugin.Uninstall)
	}
	return fmt.Sprintf("%s has Freshet's %s, and needs no connect.", client.Name, client.Plugin.Kind)
}

func (r *connectRun) choose(names []string, home string) (chosen []connect.Client, err error) {
	for _, name := range names {
		client, err := connect.Named(name)
		if err != nil {
			return nil, misuse(err.Error())
		}
		chosen = append(chosen, client)
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(connect.All(), func(c connect.Client) bool { return !r.remove && !c.IsInstalled(home) })
	}
	if len(chosen) == 0 {
		return nil, knowledge.Errorf(knowledge.NotFound,
			"No assistant was found on this machine. Name the one to set up: %s.", strings.Join(connect.IDs(), ", "))
	}
	return chosen, nil
}

func (r *connectRun) print(p *printer, result connection) {
	changed, current := 0, ""
	for _, step := range result.Steps {
		action := styled{dim, "keep  "}
		switch {
		case step.Changed && r.remove:
			action, changed = styled{red, "remove"}, changed+1
		case step.Changed:
			action, changed = styled{green, "write "}, changed+1
		case r.remove:
			continue
		}
		if step.Client != current {
			current = step.Client
			p.linef("%s", styled{bold, step.ClientName})
		}
		p.linef("  %s  %-6s  %s", action, step.Part, step.File)
		if step.Detail != "" {
			p.linef("                  %s", styled{dim, step.Detail})
		}
	}
	for _, plugin := range result.Plugins {
		p.linef("%s", plugin)
	}
	switch {
	case changed == 0:
		p.linef("Nothing needed changing.")
	case r.dryRun:
		p.linef("\nThis was a dry run: nothing was changed.")
	case r.remove:
		p.linef("\nRemoved. Your entries are untouched.")
	default:
		p.linef("\nConnected. Restart your assistants; `freshet doctor` checks the result.")
		for _, note := range result.Notes {
			p.linef("%s", note)
		}
	}
}
