package text

import (
	"regexp"
	"strings"
)

var variable = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// Expand replaces each {{name}} in template with value(name), in one pass: what
// a variable brings in is never expanded itself.
func Expand(template string, value func(name string) string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	return variable.ReplaceAllStringFunc(template, func(v string) string { return value(strings.TrimSpace(strings.Trim(v, "{}"))) })
}
