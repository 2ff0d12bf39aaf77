package cli

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
	"freshet/server/internal/team/server"
)

func (a *application) serveCommand() *cobra.Command {
	var address, certificate, key string
	s := server.Server{Version: Version}
	command := a.serverCommand("serve", "Run a team's server: the API, remote MCP and the web console",
		`freshet serve
freshet serve --listen :443 --tls-cert cert.pem --tls-key key.pem
freshet serve --database postgres://freshet@db.internal/freshet`,
		func(ctx context.Context, database string, _ []string) error {
			if (certificate == "") != (key == "") || s.RateLimit < 0 {
				return misuse("Give --tls-cert and --tls-key together, and a --rate-limit of 0 or more.")
			}
			return withTeams(ctx, database, func(teams service.Teams) error {
				s.Teams = teams
				s.Log = slog.New(slog.NewJSONHandler(a.Err, nil))
				listener, url, err := a.listen(ctx, address, certificate, key)
				if err != nil {
					return err
				}
				host, _, _ := net.SplitHostPort(listener.Addr().String())
				if certificate == "" && !team.IsLoopback(host) {
					s.Log.Warn("tokens cross the network unencrypted: use --tls-cert and --tls-key, or a proxy that has TLS")
				}
				workspaces, err := teams.DB.Workspaces(ctx)
				if err == nil && len(workspaces) == 0 {
					s.Log.Warn("this database has no workspace: run `freshet team create` with the same --database",
						"database", teams.DB.String())
				}
				s.Log.Info("listening", "url", url, "database", teams.DB.String(), "version", Version)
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

func (a *application) listen(ctx context.Context, address, certificate, key string) (_ net.Listener, url string, err error) {
	var pair tls.Certificate
	if certificate != "" {
		if pair, err = tls.LoadX509KeyPair(a.onDisk(certificate), a.onDisk(key)); err != nil {
			return nil, "", knowledge.Errorf(knowledge.InvalidArgs,
				"The certificate cannot be used (%v). Give a PEM chain and its private key.", err)
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, "", knowledge.Errorf(knowledge.InvalidArgs,
			"Cannot listen on %s (%v). Give --listen a free host and port, such as 127.0.0.1:7879.", knowledge.Quote(address), err)
	}
	if certificate == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}}), "https://" + listener.Addr().String(), nil
}
