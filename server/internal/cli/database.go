package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
)

// databaseWork is what a command does with a server's database.
type databaseWork func(ctx context.Context, database string, args []string) error

// ownerMaker is a method of service.Teams that takes a workspace's name and an owner's address.
type ownerMaker func(service.Teams, context.Context, string, string) (api.Invited, error)

// serverCommand declares a command that works on a server's database, given as a file or URL, and not on a checkout.
func (a *application) serverCommand(use, short, example string, run databaseWork) *cobra.Command {
	var given string
	command := a.command(use, short, example, func(ctx context.Context, s *app.Session, args []string) error {
		database := cmp.Or(given, os.Getenv("FRESHET_DATABASE"), filepath.Join(s.Home.Dir(), "server", "team.db"))
		if !store.IsURL(database) {
			database, _ = filepath.Abs(a.onDisk(database)) // the session has found the working folder
		}
		return run(ctx, database, args)
	})
	command.Flags().StringVar(&given, "database", "",
		"a SQLite `FILE` or a postgres:// URL; else $FRESHET_DATABASE, or server/team.db in the data folder")
	return command
}

// withTeams opens a server's database for some work. A new file is readable by its owner alone.
func withTeams(ctx context.Context, database string, work func(service.Teams) error) error {
	if !store.IsURL(database) {
		// If either fails, opening the store says why.
		_ = os.MkdirAll(filepath.Dir(database), 0o700)
		if file, err := os.OpenFile(database, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = file.Close()
		}
	}
	db, err := store.Open(ctx, database)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // every write is already on disk
	return work(service.Teams{DB: db, Clock: time.Now})
}

// needDatabase keeps a mistyped name from becoming a new database.
func needDatabase(ctx context.Context, database string) error {
	isOurs, err := store.IsDatabase(ctx, database)
	if err != nil || isOurs {
		return err
	}
	place := database
	if store.IsURL(database) {
		place = "that URL" // which may hold a password
	}
	return knowledge.Errorf(knowledge.NotFound, "There is no database at %s. Give --database as you do to `freshet serve`.", place)
}

// ownerCommand declares a command that makes somebody an owner, and prints their token.
func (a *application) ownerCommand(use, short, example string, give ownerMaker, mayMakeDatabase bool) *cobra.Command {
	var owner string
	command := a.serverCommand(use, short, example, func(ctx context.Context, database string, args []string) error {
		if !mayMakeDatabase {
			if err := needDatabase(ctx, database); err != nil {
				return err
			}
		}
		return withTeams(ctx, database, func(teams service.Teams) error {
			invited, err := give(teams, ctx, args[0], owner)
			all, _ := teams.DB.Workspaces(ctx) // it is only for a hint
			if slices.ContainsFunc(all, func(w store.Workspace) bool { return w.Name == invited.Name && w.ID != invited.WorkspaceID }) {
				newPrinter(a.Err).linef("Another workspace is also called %s, and stays apart from this one. "+
					"`freshet team recover` gives an existing one a new token.", invited.Name)
			}
			return a.showInvited(invited, "URL", err)
		})
	})
	command.Flags().StringVar(&owner, "owner", "", "the owner's `EMAIL`")
	require(command, "owner")
	return command
}

func (a *application) backupCommand() *cobra.Command {
	return a.serverCommand("backup FILE", "Copy a server's SQLite database, even while it runs", "freshet team backup team-monday.db",
		func(ctx context.Context, database string, args []string) error {
			if store.IsURL(database) {
				return knowledge.Errorf(knowledge.InvalidArgs, "This copies a SQLite file. Back up PostgreSQL with pg_dump.")
			}
			if _, err := os.Stat(database); err != nil {
				return knowledge.Errorf(knowledge.NotFound,
					"There is no database at %s. Give --database as you do to `freshet serve`.", database)
			}
			target := a.onDisk(args[0])
			if err := store.BackUp(ctx, database, target); err != nil {
				return err
			}
			return a.show(map[string]string{"file": target}, func(p *printer) { p.linef("Copied %s to %s.", database, target) })
		})
}
