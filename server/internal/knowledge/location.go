package knowledge

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Location is the line of a file that a report is about, in the commit that its author was on. It has none of the text.
type Location struct {
	File Path `json:"file"`
	Line int  `json:"line"`
	// Uncommitted is set if the commit lacks that line. Line is then where the author's checkout had it.
	Uncommitted bool `json:"uncommitted,omitzero"`
	// Repository is the web address of the checkout's remote, if that is on GitHub, GitLab or Bitbucket.
	Repository string `json:"repository,omitzero"`
}

// Clean validates a location that came from outside. Nil is valid.
func (l *Location) Clean() (err error) {
	if l == nil {
		return nil
	}
	if l.Line < 1 {
		return Errorf(InvalidArgs, "Lines are numbered from 1.")
	}
	l.Repository = RepositoryOf(l.Repository)
	l.File, err = l.File.Clean()
	return err
}

// Link returns the line's page on its code host, or "" if it has none.
func (l Location) Link(commit string) string {
	repository, err := url.Parse(RepositoryOf(l.Repository))
	if err != nil || repository.Host == "" || l.Uncommitted || !IsID(commit) {
		return ""
	}
	file := commit + (&url.URL{Path: string(l.File)}).EscapedPath()
	// Without plain=1, a Markdown file is shown rendered, and has no lines.
	switch product, _, _ := strings.Cut(repository.Host, "."); product {
	case "github":
		return fmt.Sprintf("%s/blob/%s?plain=1#L%d", repository, file, l.Line)
	case "gitlab":
		return fmt.Sprintf("%s/-/blob/%s?plain=1#L%d", repository, file, l.Line)
	}
	return fmt.Sprintf("%s/src/%s#lines-%d", repository, file, l.Line)
}

var (
	// The public hosts have other names for SSH, and people with two accounts make up more, as in github.com-work.
	publicHost = regexp.MustCompile(`^(?:www\.|ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?$`)
	ownHost    = regexp.MustCompile(`^(?:github|gitlab)(?:\.[a-z0-9-]+){2,}$`)
	hostedPath = regexp.MustCompile(`^\w[\w.-]*(?:/\.?[\w-][\w.-]*)+$`)
)

// RepositoryOf returns the web address of a git remote, or "" if it is not on a host whose pages are known.
// It is made anew from the host and the path, so no user name, password or query is in it.
func RepositoryOf(remote string) string {
	if !strings.Contains(remote, "://") {
		// git also takes the form of scp: user@host:path.
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	address, err := url.Parse(remote)
	if err != nil {
		return ""
	}
	host := strings.ToLower(address.Hostname())
	path := strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git")
	public := publicHost.FindStringSubmatch(host)
	switch {
	case !hostedPath.MatchString(path):
		return ""
	case public != nil:
		return "https://" + public[1] + "/" + path
	case !ownHost.MatchString(host):
		return ""
	case address.Scheme == "http" || address.Scheme == "https":
		return address.Scheme + "://" + strings.ToLower(address.Host) + "/" + path
	}
	return "https://" + host + "/" + path
}
