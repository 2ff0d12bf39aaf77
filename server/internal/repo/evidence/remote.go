package evidence

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
)

// Repository returns the web address of the checkout's remote, or "" if none is on a known host.
// Origin comes first, since that is where a fork's own commits are pushed.
func (v *View) Repository() string {
	listing, _ := v.git("remote", "--verbose")
	var origin, other string
	for line := range strings.Lines(listing) {
		name, rest, _ := strings.Cut(line, "\t")
		address, _, _ := strings.Cut(rest, " ")
		repository := knowledge.RepositoryOf(address)
		if name == "origin" {
			origin = cmp.Or(origin, repository)
		}
		other = cmp.Or(other, repository)
	}
	return cmp.Or(origin, other)
}
