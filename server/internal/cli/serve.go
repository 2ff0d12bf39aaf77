package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/session"
	"freshet/server/internal/store"
	"freshet/server/internal/team"
	"freshet/server/internal/team/server"
)

// serverCommand declares a command that works on a server's database, given as a file or URL, and not on a checkout.
func (a *app) serverCommand(use, short, example string, run func(ctx context.Context, database string, args []string) error) *cobra.Command {
	var given string
	command := a.command(use, short, example, func(ctx context.Context, s *session.Session, args []string) error {
		database := cmp.Or(given, os.Getenv("FRESHET_DATABASE"), filepath.Join(s.DataDir(), "server", "team.db"))
		if !store.IsURL(database) {
			database, _ = filepath.Abs(a.onDisk(database)) // the session has found the working folder
		}
		return run(ctx, database, args)
	})
	command.Flags().StringVar(&given, "database", "", "a SQLite `FILE` or a postgres:// URL; else $FRESHET_DATABASE, or server/team.db in the data folder")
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

func (a *app) serveCommand() *cobra.Command {
	var address, certificate, key string
	s := server.Server{Version: Version}
	command := a.serverCommand("serve", "Run a team's server: the API, remote MCP and the web console",
		"freshet serve\nfreshet serve --listen :443 --tls-cert cert.pem --tls-key key.pem\nfreshet serve --database postgres://freshet@db.internal/freshet",
		func(ctx context.Context, database string, _ []string) error {
			if (certificate == "") != (key == "") || s.RateLimit < 0 {
				return misuse("Give --tls-cert and --tls-key together, and a --rate-limit of 0 or more.")
			}
			return withTeams(ctx, database, func(teams service.Teams) error {
				s.Teams, s.Log = teams, slog.New(slog.NewJSONHandler(a.Err, nil))
				listener, url, err := a.listen(ctx, address, certificate, key)
				if err != nil {
					return err
				}
				if host, _, _ := net.SplitHostPort(listener.Addr().String()); certificate == "" && !team.IsLoopback(host) {
					s.Log.Warn("tokens cross the network unencrypted: use --tls-cert and --tls-key, or a proxy that has TLS")
				}
				s.Log.Info("listening", "url", url, "version", Version)
				_ = a.show(map[string]string{"url": url}, func(p *printer) { p.linef("%s", url) }) // a server needs no standard output
				return s.Serve(ctx, listener)
			})
		})
	command.Flags().StringVar(&address, "listen", "127.0.0.1:7878", "the `ADDRESS` to listen on; port 0 picks one")
	command.Flags().StringVar(&certificate, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `FILE`")
	command.Flags().StringVar(&key, "tls-key", "", "the PEM `FILE` of its private key")
	command.Flags().IntVar(&s.RateLimit, "rate-limit", 100, "allow each member `N` requests a second; 0 for no limit")
	return command
}

func (a *app) listen(ctx context.Context, address, certificate, key string) (_ net.Listener, url string, err error) {
	var pair tls.Certificate
	if certificate != "" {
		if pair, err = tls.LoadX509KeyPair(a.onDisk(certificate), a.onDisk(key)); err != nil {
			return nil, "", knowledge.Errorf(knowledge.InvalidArgs, "The certificate cannot be used (%v). Give a PEM chain and its private key.", err)
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, "", knowledge.Errorf(knowledge.InvalidArgs, "Cannot listen on %s (%v). Give --listen a free host and port, such as 127.0.0.1:7879.", knowledge.Quote(address), err)
	}
	if certificate == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}}), "https://" + listener.Addr().String(), nil
}

// ownerCommand declares a command that makes somebody an owner, and prints their token.
func (a *app) ownerCommand(use, short, example string, give func(service.Teams, context.Context, string, string) (service.Invited, error)) *cobra.Command {
	var owner string
	command := a.serverCommand(use, short, example, func(ctx context.Context, database string, args []string) error {
		return withTeams(ctx, database, func(teams service.Teams) error {
			invited, err := give(teams, ctx, args[0], owner)
			return a.showInvited(invited, "URL", err)
		})
	})
	command.Flags().StringVar(&owner, "owner", "", "the owner's `EMAIL`")
	require(command, "owner")
	return command
}

func (a *app) backupCommand() *cobra.Command {
	return a.serverCommand("backup FILE", "Copy a server's SQLite database, even while it runs", "freshet team backup team-monday.db",
		func(ctx context.Context, database string, args []string) error {
			if store.IsURL(database) {
				return knowledge.Errorf(knowledge.InvalidArgs, "This copies a SQLite file. Back up PostgreSQL with pg_dump.")
			}
			if _, err := os.Stat(database); err != nil {
				return knowledge.Errorf(knowledge.NotFound, "There is no database at %s. Give --database as you do to `freshet serve`.", database)
			}
			target := a.onDisk(args[0])
			if err := store.BackUp(ctx, database, target); err != nil {
				return err
			}
			return a.show(map[string]string{"file": target}, func(p *printer) { p.linef("Copied %s to %s.", database, target) })
		})
}
