package dataset

import (
	"cmp"
	"hash/fnv"
	"path"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// AssignIDs generates an id for each case that has none. The id is derived from
// the case's input, so it survives reordering and changes to the checks. Cases
// with the same input also get a digest of their other content.
//
// An id names files and subtests, so its words are taken from the input after mask.
//
// Recordings are named by id, so changing this scheme would orphan users' recordings.
func AssignIDs(cases []*Case, mask func(string) string) error {
	var named []*Case
	alike := map[string]int{}
	for _, c := range cases {
		if text.Blank(c.ID) {
			whole, err := c.Whole()
			if err != nil {
				return err
			}
			asked := whole.asked()
			words, sum := cmp.Or(asked...), "-"+digest(asked)
			c.ID, named = slug(mask(words))+sum, append(named, c)
			if former := slug(words) + sum; former != c.ID {
				c.FormerID = former
			}
			alike[c.ID]++
		}
	}
	var errs []error
	first := map[string]*Case{}
	for _, c := range named {
		if alike[c.ID] == 1 {
			continue
		}
		whole, err := c.Whole()
		if err != nil {
			return err
		}
		content := whole.Case
		content.ID = cmp.Or(c.FormerID, content.ID)
		content.Attachments, content.KnownFailure = nil, "" // marking a case must not rename it
		for _, file := range c.Attached {                   // their paths differ between machines
			content.Attachments = append(content.Attachments, eval.Attachment{Path: file.SHA256})
		}
		sum := "-" + digest(content, c.checks)
		if c.ID += sum; c.FormerID != "" {
			c.FormerID += sum
		}
		if twin := first[c.ID]; twin != nil {
			errs = append(errs, c.Pos.Errorf("the case is the same as the one at %s; remove one, or give each an id", twin.Pos))
		}
		first[c.ID] = cmp.Or(first[c.ID], c)
	}
	return strict.Join(errs)
}

// asked returns the texts that a case puts to the app, and the names of its attachments.
func (c *Case) asked() []string {
	asked := []string{c.Input, c.Goal}
	for _, t := range c.Turns {
		asked = append(asked, t.Input)
	}
	for _, m := range c.History {
		asked = append(asked, m.Text)
	}
	if cmp.Or(asked...) == "" && c.Output != nil {
		asked = append(asked, c.Output.Answer)
	}
	for _, file := range c.Attached {
		asked = append(asked, path.Base(file.Path))
	}
	for i := range asked {
		asked[i] = strings.TrimSpace(text.LF(asked[i]))
	}
	return asked
}

// slug returns the first few words of s, in lower case.
func slug(s string) string {
	words := strings.FieldsFunc(strings.ToLower(wording.Clip(s, 40)), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	return cmp.Or(strings.Join(words[:min(len(words), 5)], "-"), "case")
}

func digest(values ...any) string {
	data, _ := json.Marshal(values, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // values that cannot be encoded are left out
	return text.Digest(data, 4)
}

// digestOfChecks hashes a case's evaluators as written, since once decoded they
// are functions and cannot be hashed.
func digestOfChecks(n *strict.Node) uint64 {
	h := fnv.New64a()
	for _, key := range []string{"evaluators", "turns"} {
		if checks := n.Get(key); checks != nil {
			h.Write(checks.JSON())
		}
	}
	return h.Sum64()
}
