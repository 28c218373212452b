package replay

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/assay/internal/base/jsonval"
)

// miss returns the error for a request with no recording. It includes a diff
// against the most similar recorded request.
func (t *Tape) miss(want *call) error {
	name := filepath.ToSlash(t.name())
	var nearest *call
	best := -1
	for _, c := range t.calls {
		if c.By != want.By || c.Trial != want.Trial {
			continue
		}
		if bytes.Equal(c.Request, want.Request) {
			return fmt.Errorf("the %s repeats a request more often than %s recorded it", want.By, name)
		}
		if n := shared(c.Request, want.Request); !c.used && n > best {
			nearest, best = c, n
		}
	}
	if nearest == nil {
		return fmt.Errorf("the %s's request is not recorded in %s", want.By, name)
	}
	// Both came through the JSON library, so both are valid.
	was, _ := jsonval.Parse(nearest.Request)
	now, _ := jsonval.Parse(want.Request)
	changes := strings.ReplaceAll(jsonval.Diff(was, now), "."+linesKey, "")
	if volatile.MatchString(changes) {
		changes += "\nif that is a time or an id that differs on every run, blank it with normalize in the dataset's header, or Suite.Normalize"
	}
	return fmt.Errorf("the %s's request has changed since %s was recorded (-recorded +now)\n%s", want.By, name, changes)
}

// volatile matches a time, a date or a UUID.
var volatile = regexp.MustCompile(`\d\d:\d\d|\d{4}-\d\d-\d\d|[0-9a-f]{8}-[0-9a-f]{4}-`)

// shared returns the combined length of the common prefix and the common suffix of a and b.
func shared(a, b []byte) int {
	limit := min(len(a), len(b))
	head, tail := 0, 0
	for head < limit && a[head] == b[head] {
		head++
	}
	for head+tail < limit && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}
