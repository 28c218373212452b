package render

import (
	"fmt"
	"strings"
	"sync"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// Changes remembers the request diffs that a log has shown, as one edit to a prompt
// changes every case's request in the same way. It is safe for concurrent use.
type Changes struct {
	mu    sync.Mutex
	first map[string]string // the id of the case that showed each
}

// Explain is the function [Explain], but points to an earlier case in place of the same diff.
func (seen *Changes) Explain(c *report.Case) string {
	e := describe(c)
	if first := seen.note(c); first != "" {
		e.text = strings.Replace(e.text, c.Change, "the same change as in "+first, 1)
	}
	return e.lines("")
}

// note returns the id of the earlier case that showed c's change, or "".
func (seen *Changes) note(c *report.Case) (first string) {
	seen.mu.Lock()
	defer seen.mu.Unlock()
	if seen.first == nil {
		seen.first = map[string]string{}
	}
	if first = seen.first[c.Change]; first == "" && c.Change != "" {
		seen.first[c.Change] = c.ID
	}
	return first
}

// manyAlike is how many cases must fail for one reason for a summary to show them as one.
const manyAlike = 5

// firstOfEachCause leaves out each case whose request changed as an earlier one's did, or whose
// reason is that of at least alike cases. others holds their ids, by the case that stays.
func firstOfEachCause(cases []*report.Case, alike int) (kept []*report.Case, others map[*report.Case][]string) {
	type cause struct {
		outcome        policy.Outcome
		change, reason string
	}
	causeOf := func(c *report.Case) cause {
		if c.Change != "" {
			return cause{change: c.Change}
		}
		return cause{outcome: c.Outcome(), reason: c.Reason + whyNotOverruled(c)}
	}
	count := map[cause]int{}
	for _, c := range cases {
		count[causeOf(c)]++
	}
	first, others := map[cause]*report.Case{}, map[*report.Case][]string{}
	for _, c := range cases {
		key := causeOf(c)
		if earlier := first[key]; earlier != nil && (c.Change != "" || count[key] >= alike) {
			others[earlier] = append(others[earlier], c.ID)
		} else {
			first[key], kept = c, append(kept, c)
		}
	}
	return kept, others
}

// describeShared returns the entry for a case, which also stands for others with its cause.
func describeShared(c *report.Case, others []string) entry {
	e, shared := describe(c), "fail for this reason"
	if c.Change != "" {
		shared = "have this change"
	}
	if others != nil {
		e.text += fmt.Sprintf("\n%d cases %s: %s", len(others)+1, shared, wording.Some(append([]string{c.ID}, others...)))
	}
	return e
}
