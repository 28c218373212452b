package replay

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// miss returns the error for a request with no recording. It includes a diff
// against the most similar recorded request.
func (t *Tape) miss(want *call) error {
	var stale []*call
	repeated := false
	for _, c := range t.calls {
		switch {
		case c.By != want.By || c.Trial != want.Trial || c.replaced:
		case c.identity() == want.identity() && !c.Former:
			return fmt.Errorf("the %s sends a request to %s, and %s has it for %s; one host's reply is not another's",
				want.By, want.Host, t.name(), t.otherHost(c, want))
		case c.Key == want.Key:
			repeated = true
		case c.stale():
			stale = append(stale, c)
		}
	}
	nearest := t.nearest(want.request, t.alike(want.request, stale))
	switch {
	case repeated:
		return fmt.Errorf("the %s repeats a request more often than %s recorded it", want.By, t.name())
	case nearest == nil && want.caller.UnderTest && stale != nil:
		return fmt.Errorf("the app makes a call that %s has nothing like; "+
			"if the app keeps the reply for later cases, make it a set-up call, as any case may come first", t.name())
	case nearest == nil:
		return fmt.Errorf("the %s's request is not recorded in %s", want.By, t.name())
	}
	// Both came through the JSON library, so both are valid.
	was, _ := jsonval.Parse(t.file.Request(nearest.Call).JSON())
	now, _ := jsonval.Parse(want.request)
	changes := cmp.Or(strings.ReplaceAll(jsonval.Diff(was, now), "."+linesKey, ""), "the file's copy of the request was edited; a reply answers only the request that it was given for")
	if !slices.Contains(t.log.Changes, changes) {
		t.log.Changes = append(t.log.Changes, changes)
	}
	return fmt.Errorf("the %s's request has changed since %s was recorded (-recorded +now)\n%s%s", want.By, t.name(), changes, volatileHint(want, changes))
}

func (t *Tape) otherHost(c, want *call) string {
	if t.borrowed[c] == want.Host {
		return "one host, and it has gone to " + c.Host + " too"
	}
	return c.Host
}

// volatile matches a time, a date or a UUID.
var volatile = regexp.MustCompile(`\d\d:\d\d|\d{4}-\d\d-\d\d|[0-9a-f]{8}-[0-9a-f]{4}-`)

func volatileHint(want *call, changes string) string {
	if !volatile.MatchString(changes) {
		return ""
	}
	hint := "\nif that is a time or an id that differs on every run, blank it with normalize in the dataset's header, or Suite.Normalize"
	if !want.caller.InTalk {
		hint += "; the answer itself is never blanked, so give the app a fixed clock or id for that"
	}
	return hint
}

// alike returns the calls that a request could be a change of. For the app, they have its path or its body's keys.
func (t *Tape) alike(request []byte, calls []*call) []*call {
	now, err := new(strict.JSONParser).Parse(strict.Pos{}, request)
	if err != nil {
		return calls
	}
	sameKey := func(a, b strict.Node) bool { return a.Key == b.Key }
	return slices.DeleteFunc(slices.Clone(calls), func(c *call) bool {
		was := t.file.Request(c.Call)
		return was.At("path").Value != now.At("path").Value && !slices.EqualFunc(was.At("json").Items, now.At("json").Items, sameKey)
	})
}

// nearest returns the call whose request has most in common with request, or nil if there are none.
func (t *Tape) nearest(request []byte, calls []*call) (nearest *call) {
	best := -1
	for _, c := range calls {
		if n := shared(t.file.Request(c.Call).JSON(), request); n > best {
			nearest, best = c, n
		}
	}
	return nearest
}

// shared returns the combined length of the common prefix and the common suffix of a and b.
func shared(a, b []byte) int {
	head, tail := text.CommonEnds(a, b)
	return head + tail
}
