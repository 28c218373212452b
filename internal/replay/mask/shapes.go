package mask

import (
	"regexp"
	"strings"

	"example.com/assay/internal/base/text"
)

// shapes are credentials known by their look. Each pattern is tried only where its start is found.
var shapes = []struct {
	starts  []string
	pattern func() *regexp.Regexp
}{
	{[]string{"sk-"}, text.LazyRegexp(`^sk-([a-z]+-[\w-]{32,}|[a-zA-Z\d]{20,}[\w-]*)`)},
	{[]string{"sk_", "rk_"}, text.LazyRegexp(`^[sr]k_(live|test)_\w{16,}`)},
	{[]string{"AKIA", "ASIA"}, text.LazyRegexp(`^A[KS]IA[A-Z\d]{16}\b`)},
	{[]string{"AIza"}, text.LazyRegexp(`^AIza[\w-]{35}`)},
	{[]string{"ya29."}, text.LazyRegexp(`^ya29\.[\w.-]{30,}`)},
	{[]string{"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "gsk_", "hf_"}, text.LazyRegexp(`^[a-z_]+_[a-zA-Z\d]{22,}\w*`)},
	{[]string{"xox"}, text.LazyRegexp(`^xox[abprs]-[\w-]{20,}`)},
	{[]string{"eyJ"}, text.LazyRegexp(`^eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`)},
	{[]string{"Bearer "}, text.LazyRegexp(`^Bearer [\w.~+/-]{24,}=*`)},
	{[]string{"-----BEGIN "}, text.LazyRegexp(`^-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]|-[^-])*(-----END [A-Z ]*PRIVATE KEY-----)?`)},
}

// KeyShapes masks whatever in s looks like a well-known kind of credential. It is for
// text from elsewhere, such as production, whose secrets are not in this environment.
func KeyShapes(s string) string {
	for _, shape := range shapes {
		for _, start := range shape.starts {
			s = maskShape(s, start, shape.pattern)
		}
	}
	return s
}

func maskShape(s, start string, pattern func() *regexp.Regexp) string {
	var b strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.Index(s[at:], start)
		if i < 0 {
			break
		}
		at += i
		if !endsInWord(s[:at]) {
			if match := pattern().FindString(s[at:]); match != "" {
				b.WriteString(s[copied:at] + Marker)
				at += len(match)
				copied = at
				continue
			}
		}
		at += len(start)
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

// endsInWord reports whether s ends in a letter, as the "ta" of "task-" does. JSON's \n and \t are no letters.
func endsInWord(s string) bool {
	if s == "" || strings.HasSuffix(s[:len(s)-1], `\`) {
		return false
	}
	last := s[len(s)-1] | 0x20
	return 'a' <= last && last <= 'z'
}
