package judge

import (
	"errors"
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
)

// covers returns an error unless numbers has the number of each item, from 1, exactly once.
func covers(numbers []int, kind string, items []string) error {
	answers := make([]int, len(items))
	for _, n := range numbers {
		if n < 1 || n > len(items) {
			return fmt.Errorf("it has an entry for %s %d, which is not one of the %d asked", kind, n, len(items))
		}
		answers[n-1]++
	}
	var wrong []string
	for i, n := range answers {
		if n != 1 {
			wrong = append(wrong, fmt.Sprintf("%s %d, %s, is answered %d times", kind, i+1, wording.Quote(items[i]), n))
		}
	}
	if wrong != nil {
		return errors.New(wording.Some(wrong))
	}
	return nil
}

// A finding is the judge's verdict on one criterion or claim.
type finding struct {
	item   string
	holds  bool
	reason string
}

// allOf passes if every finding holds, and quotes each that does not.
func allOf(findings []finding, hold, failed string) eval.Score {
	s := eval.Score{Verdict: eval.Pass}
	var details []string
	for _, f := range findings {
		if f.holds {
			s.Hits = append(s.Hits, f.item)
			continue
		}
		s.Verdict, s.Misses = eval.Fail, append(s.Misses, f.item)
		details = append(details, fmt.Sprintf("; %s: %s (%s)", failed, wording.Quote(f.item), f.reason))
	}
	s.Value = float64(len(s.Hits)) / float64(len(findings))
	s.Reasoning = fmt.Sprintf("%d of %d %s%s", len(s.Hits), len(findings), hold, strings.Join(details, ""))
	return s
}
