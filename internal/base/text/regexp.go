package text

import (
	"regexp"
	"sync"
)

// LazyRegexp returns a function that compiles expr when it is first called. Most runs use
// few of the project's patterns, and compiling them all would slow every start.
func LazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
