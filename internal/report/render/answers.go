package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/worddiff"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// How much of a change to the answers a summary shows.
const (
	maxDiffs   = 10  // cases of each kind
	maxEdits   = 5   // in one answer
	maxEdit    = 160 // bytes of one side of an edit
	maxContext = 50  // bytes on each side of an edit
	// maxDiffLine is reached only by text that has many escapes.
	maxDiffLine = 1600
)

// answerLists shows before and after for the cases that broke, were fixed, or only changed their answer.
func answerLists(s *report.Suite) []list {
	if s.Baseline == nil {
		return nil
	}
	const broke, fixed, passing, failing = 0, 1, 2, 3
	kindOf := map[string]int{}
	for kind, ids := range [][]string{broke: s.Baseline.Broke, fixed: s.Baseline.Fixed} {
		for _, id := range ids {
			kindOf[id] = kind
		}
	}
	var cases [4][]*report.Case
	for _, c := range s.Cases {
		changed, known := c.AnswerChanged()
		switch kind, moved := kindOf[c.ID]; {
		case moved && known:
			cases[kind] = append(cases[kind], c)
		case changed && c.Outcome() == policy.Pass:
			cases[passing] = append(cases[passing], c)
		case changed:
			cases[failing] = append(cases[failing], c)
		}
	}
	var all []list
	for kind, names := range [][3]string{
		broke:   {"What broke", "broke", "broken case"},
		fixed:   {"What was fixed", "fixed", "fixed case"},
		passing: {"What changed and still passes", "changed", "changed answer"},
		failing: {"What changed and does not pass", "changed", "changed answer"},
	} {
		if len(cases[kind]) > 0 {
			all = append(all, listOf(names[0], names[2], maxDiffs, cases[kind], func(c *report.Case) entry { return describeChange(c, names[1]) }))
		}
	}
	return all
}

// describeChange returns the entry for how a case differs from the baseline.
func describeChange(c *report.Case, kind string) entry {
	facts := []string{fmt.Sprintf("%s → %s", c.Before.Outcome, c.Outcome())}
	if c.Before.Outcome == c.Outcome() {
		facts[0] = c.Outcome().String() + ", as before"
	}
	for _, name := range text.SortedKeys(c.Scores) {
		if was, ok := c.Before.Scores[name]; ok && was != c.Scores[name] {
			facts = append(facts, fmt.Sprintf("%s %s → %s", name, wording.Against(was), wording.Against(c.Scores[name])))
		}
	}
	e := entry{Case: c, kind: kind, brief: true}
	switch texts, err := c.Texts(); {
	case err != nil:
		facts = append(facts, "its answer cannot be read: "+err.Error())
	case texts.Change == nil:
		facts = append(facts, "the answer is the same")
	case texts.Change.Before == texts.Change.After:
		facts = append(facts, "the answers differ only in masked text, or in how many the trials gave")
	default:
		e.diff = beforeAndAfter(texts.Change.Before, texts.Change.After)
	}
	e.text = strings.Join(facts, "; ")
	return e
}

// beforeAndAfter returns a line for each text, of bounded length, with its own words marked as git marks them.
func beforeAndAfter(before, after string) []string {
	var was, is strings.Builder
	both := func(s string) { was.WriteString(s); is.WriteString(s) }
	spans, edits := worddiff.Diff(before, after), 0
	for i, span := range spans {
		if span.Same != "" {
			both(shorten(span.Same, i > 0, i < len(spans)-1 && edits < maxEdits))
			continue
		}
		if edits++; edits > maxEdits {
			both(fmt.Sprintf(" (and %s)", wording.Count((len(spans)-i+1)/2, "more change")))
			break
		}
		if span.Old != "" {
			was.WriteString("[-" + fromDifference(span.Old, span.New) + "-]")
		}
		if span.New != "" {
			is.WriteString("{+" + fromDifference(span.New, span.Old) + "+}")
		}
	}
	return []string{"- " + wording.Clip(wording.Line(was.String()), maxDiffLine), "+ " + wording.Clip(wording.Line(is.String()), maxDiffLine)}
}

// shorten keeps of a shared text only its start, its end or both.
func shorten(s string, start, end bool) string {
	var head, tail string
	if start {
		head = strings.TrimSuffix(wording.Clip(s, maxContext), "…")
	}
	if end {
		tail = lastBytes(s, maxContext)
	}
	if len(head)+len(tail)+maxContext/2 >= len(s) {
		return s
	}
	return head + "…" + tail
}

// fromDifference clips one side of an edit so as to show where it differs from the other, as in a long URL.
func fromDifference(s, other string) string {
	if shared := text.WholePrefix(s, other); shared > maxEdit/2 {
		s = "…" + lastBytes(s[:shared], maxContext) + s[shared:]
	}
	return wording.Clip(s, maxEdit)
}

// lastBytes returns about the last n bytes of s, in whole characters.
func lastBytes(s string, n int) string {
	at := max(0, len(s)-n)
	for at < len(s) && !utf8.RuneStart(s[at]) {
		at++
	}
	return s[at:]
}
