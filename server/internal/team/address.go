package team

import (
	"net/netip"
	"net/url"
	"strings"

	"freshet/server/internal/knowledge"
)

// CleanAddress reads a server's address, and returns its scheme, host and port. It is https unless it says otherwise.
func CleanAddress(raw string, allowHTTP bool) (string, error) {
	raw = strings.TrimSpace(raw)
	if !strings.Contains(raw, "://") {
		raw = "https://" + raw
	}
	u, err := url.Parse(raw)
	if err != nil || !isBareOrigin(u) {
		// It is not quoted, since it may hold a password.
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"That is not a server's address. Give its scheme, host and port alone, such as https://freshet.example.com.")
	}
	if knowledge.IsSecret(u.Hostname()) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"That is a token, and it was sent nowhere. Give the server's address; the token is asked for next.")
	}
	address := u.Scheme + "://" + strings.ToLower(u.Host)
	if u.Scheme == "http" && !allowHTTP && !IsLoopback(u.Hostname()) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"%s is plain HTTP, so anybody on the network could read your token. "+
				"Use https, or on a network that you trust, `freshet team join --allow-http`.", address)
	}
	return address, nil
}

func isBareOrigin(u *url.URL) bool {
	hasMore := u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != ""
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && !hasMore
}

// IsLoopback reports whether a host's name or address means this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}
