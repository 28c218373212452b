package render

import (
	"fmt"
	"strings"
	"sync"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// Changes remembers the request diffs that a log has shown, as one edit to a prompt
// changes every case's request in the same way. It is safe for concurrent use.
type Changes struct {
	first sync.Map // the id of the case that showed each
}

// Explain is the function [Explain], but points to an earlier case in place of the same diff.
func (seen *Changes) Explain(c *report.Case) string {
	e := describe(c)
	if c.Change != "" {
		if first, shown := seen.first.LoadOrStore(c.Change, c.ID); shown {
			e.text = strings.Replace(e.text, c.Change, fmt.Sprint("the same change as in ", first), 1)
		}
	}
	return e.lines("")
}

// firstOfEachChange leaves out each case whose request changed as an earlier one's did.
// others holds their ids, by the case that stays.
func firstOfEachChange(cases []*report.Case) (kept []*report.Case, others map[*report.Case][]string) {
	first, others := map[string]*report.Case{}, map[*report.Case][]string{}
	for _, c := range cases {
		if earlier := first[c.Change]; earlier != nil && c.Change != "" {
			others[earlier] = append(others[earlier], c.ID)
		} else {
			first[c.Change], kept = c, append(kept, c)
		}
	}
	return kept, others
}

// describeShared returns the entry for a case, which also stands for others with its change.
func describeShared(c *report.Case, others []string) entry {
	e := describe(c)
	if others != nil {
		e.text += fmt.Sprintf("\n%d cases have this change: %s", len(others)+1, wording.Some(append([]string{c.ID}, others...)))
	}
	return e
}
