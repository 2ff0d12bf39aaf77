package markdown

import (
	"regexp"
	"sync"
)

// lazyRegexp is lazy.Regexp, repeated so that this package, which the model imports, imports none of Freshet's.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
