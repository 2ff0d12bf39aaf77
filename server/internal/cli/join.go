package cli

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/team"
)

func (a *application) joinCommand() *cobra.Command {
	var params workspace.JoinParams
	var yes bool
	command := a.command("join [URL]", "Use a team's workspace here, with a token from $FRESHET_TOKEN, standard input or a prompt",
		"freshet team join https://freshet.example.com\n"+
			"freshet team join https://freshet.example.com --push   # and upload your entries\n"+
			"freshet team join   # the server that the repository names",
		func(ctx context.Context, s *app.Session, args []string) (err error) {
			if params.Personal && !params.Push {
				return misuse("--personal says what --push uploads. Give both, or neither.")
			}
			if params.URL, err = a.serverToJoin(ctx, s, args, params.AllowHTTP); err != nil {
				return err
			}
			if params.Token, err = a.readToken(ctx, params.URL, s.Workspace.KeptToken(params.URL)); err != nil {
				return err
			}
			previews := params.Push && !params.DryRun && !yes && !a.asJSON
			if previews {
				if err := a.previewPush(ctx, s, params); err != nil {
					return err
				}
			}
			joined, err := s.Workspace.Join(ctx, params)
			if err != nil {
				return err
			}
			return a.show(joined, func(p *printer) {
				if !previews {
					p.uploads(joined)
				}
				p.joined(joined)
			})
		})
	command.Flags().BoolVar(&params.Push, "push", false, "upload the local workspace with its history; safe to repeat")
	command.Flags().BoolVar(&params.Personal, "personal", false, "with --push, also upload entries that came from personal files")
	command.Flags().BoolVar(&params.DryRun, "dry-run", false, "show what would happen, and change nothing")
	command.Flags().BoolVar(&yes, "yes", false, "push without a preview, or at a terminal its question")
	command.Flags().BoolVar(&params.AllowHTTP, "allow-http", false, "allow plain HTTP beyond this machine")
	return command
}

// serverToJoin asks before it uses the repository's address, which anybody who can commit could have changed.
func (a *application) serverToJoin(ctx context.Context, s *app.Session, args []string, allowHTTP bool) (string, error) {
	if len(args) > 0 {
		return team.CleanAddress(args[0], allowHTTP)
	}
	status, err := s.Workspace.TeamStatus(ctx, api.NoParams{})
	switch {
	case err != nil:
		return "", err
	case status.Offered == "":
		return "", misuse("URL is missing.")
	case !isTerminal(a.In) || !a.confirm(ctx, checkout.ConfigFile+" names "+inline(status.Offered)+". Send your token there?"):
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"Nothing was contacted. To join the server that this repository names, run: freshet team join %s", status.Offered)
	}
	return team.CleanAddress(status.Offered, allowHTTP)
}

// readToken takes no flag, since arguments are seen by other users and kept in the shell's history.
func (a *application) readToken(ctx context.Context, address, kept string) (string, error) {
	if token := os.Getenv("FRESHET_TOKEN"); token != "" {
		return token, nil
	}
	read := func() string {
		line, _ := bufio.NewReader(io.LimitReader(a.In, 1024)).ReadString('\n') // the last line needs no end
		return line
	}
	if isTerminal(a.In) {
		prompt, terminal := "Token for "+inline(address), int(a.In.(*os.File).Fd())
		if kept != "" {
			prompt += " (Enter keeps the one you have)"
		}
		newPrinter(a.Err).write(prompt + ": ")
		defer newPrinter(a.Err).write("\n")
		if state, err := term.GetState(terminal); err == nil {
			defer func() { _ = term.Restore(terminal, state) }() // an interrupt must not leave echo off
		}
		read = func() string {
			typed, _ := term.ReadPassword(terminal) // then there is no token
			return string(typed)
		}
	}
	answers := make(chan string, 1)
	go func() { answers <- cmp.Or(strings.TrimSpace(read()), kept) }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case token := <-answers:
		if token == "" {
			return "", knowledge.Errorf(knowledge.AuthRequired,
				"No token was given. Set $FRESHET_TOKEN or pipe it in; an admin of the team gets you one with `freshet team invite`.")
		}
		return token, nil
	}
}

// previewPush shows what a push would do, and at a terminal asks whether to go on.
func (a *application) previewPush(ctx context.Context, s *app.Session, params workspace.JoinParams) error {
	params.DryRun = true
	plan, err := s.Workspace.Join(ctx, params)
	if err != nil {
		return err
	}
	newPrinter(a.Err).uploads(plan)
	newPrinter(a.Err).pushed(plan)
	newPrinter(a.Err).doubtRepository(plan)
	if isTerminal(a.In) && !a.confirm(ctx, "Join and push?") {
		return knowledge.Errorf(knowledge.PermissionDenied, "Nothing was changed. Leave out --push to join without uploading.")
	}
	return nil
}

// uploads names what a push sends, and what it keeps back.
func (p *printer) uploads(joined workspace.Joined) {
	if len(joined.Uploads) > 0 {
		p.linef("The push has %s, with all versions and tasks:", knowledge.Count(len(joined.Uploads), "entry", "entries"))
		p.uploadLines(joined.Uploads)
	}
	if len(joined.TaskUploads) > 0 {
		p.linef("The push has %s, with the reasons and without the sections' text:",
			knowledge.Count(len(joined.TaskUploads), "task on a section", "tasks on sections"))
		p.uploadLines(joined.TaskUploads)
	}
	if len(joined.LeftOut) > 0 {
		p.linef("It leaves out %s from personal files, which --personal would add:",
			knowledge.Count(len(joined.LeftOut), "entry", "entries"))
		p.uploadLines(joined.LeftOut)
	}
}

func (p *printer) uploadLines(uploads []workspace.Upload) {
	const most = 200
	for _, upload := range uploads[:min(len(uploads), most)] {
		about := ""
		if upload.File != "" {
			about = ", from " + upload.File
		}
		if upload.Archived {
			about += ", in the archive"
		}
		p.linef("  %s %s \"%s\"%s", styled{cyan, upload.ID}, upload.Kind, upload.Title, about)
	}
	if len(uploads) > most {
		p.linef("  and %d more, which --dry-run --json lists", len(uploads)-most)
	}
}

func (p *printer) pushed(joined workspace.Joined) {
	report, verb := joined.Pushed, "Pushed"
	if joined.DryRun {
		verb = "To push"
	}
	p.linef("%s to %s: %d new, %d there already, %d that differ and stay as the team has them, %d purged there.",
		verb, styled{bold, joined.Name}, report.Created, report.Unchanged, report.Differs, report.Skipped)
	if report.SectionTasks > 0 {
		p.linef("Also %s.", knowledge.Count(report.SectionTasks, "new task on a section", "new tasks on sections"))
	}
	for _, item := range report.Entries {
		p.linef("  %s %s \"%s\": %s.", styled{yellow, string(item.Outcome)}, styled{cyan, item.ID}, item.Title, item.Detail)
	}
}

func (p *printer) doubtRepository(joined workspace.Joined) {
	if joined.Unrelated {
		p.linef("%s The entries of %s were written at commits that this clone does not have.",
			styled{yellow, "Is this the right repository?"}, joined.Name)
	}
}

func (p *printer) joined(joined workspace.Joined) {
	defer p.doubtRepository(joined)
	if joined.Pushed != nil {
		p.pushed(joined)
	}
	if joined.DryRun {
		p.linef("You would join %s as %s (%s). This was a dry run: nothing was changed.", styled{bold, joined.Name}, joined.Email,
			joined.Role)
		return
	}
	p.linef("Joined %s at %s as %s (%s).", styled{bold, joined.Name}, joined.URL, joined.Email, joined.Role)
	if joined.Pushed == nil && joined.LocalEntries > 0 && joined.Role != knowledge.ViewerRole {
		p.linef("Your local workspace, with %s, is kept. Adding --push uploads what the team lacks of it.",
			knowledge.Count(joined.LocalEntries, "entry", "entries"))
	}
}
