package plan

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// What people put in a spreadsheet's column to say that a row is not marked, or only that it is.
var (
	notKnown = text.Set("no n false 0 none n/a na null nan")
	noReason = text.Set("yes y true 1 x")
)

// resolveKnownFailure clears a value that says no, as it must not excuse a failure, and checks any other.
func resolveKnownFailure(c *dataset.Case) error {
	c.KnownFailure = text.Trim(c.KnownFailure)
	switch word := naming.Fold(c.KnownFailure); {
	case notKnown[word] || strings.TrimFunc(word, func(r rune) bool { return unicode.Is(unicode.Dash, r) }) == "":
		c.KnownFailure = ""
	case noReason[word] || !strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit) }):
		return fmt.Errorf("known_failure is %q; say why the case fails, such as with a link to the bug", c.KnownFailure)
	case c.Critical:
		return errors.New("a critical case cannot be a known failure; remove one of the two")
	case testsJudge(c):
		return errors.New("a labelled case tests the judge, so it cannot be a known failure; remove one of the two")
	}
	return nil
}

// ApplyKnownFailure adjusts the result of a case that is expected to fail. It excuses
// nothing that is invalid or critical.
func (c *Case) ApplyKnownFailure(result *report.Case) {
	if result.KnownFailure = c.KnownFailure; c.KnownFailure == "" {
		return
	}
	switch result.Outcome() {
	case policy.Pass:
		result.SetOutcome(policy.UnexpectedPass)
		result.Reason = "it passes now; remove its known_failure: " + c.KnownFailure
	case policy.Miss, policy.Mechanical:
		result.SetOutcome(policy.KnownFailure)
		result.Reason = "it is known to fail: " + c.KnownFailure + "\n" + result.Reason
	}
}
