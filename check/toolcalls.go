package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// Tools says which tool calls an output should have.
type Tools struct {
	// Expected lists the calls that must be made. Each needs a separate matching call.
	// One with no Args matches any arguments.
	Expected []eval.ToolCall
	// InOrder requires the expected calls to be made in the order given.
	InOrder bool
	// NoExtra fails the check if there is a call that is not expected.
	NoExtra bool
	// Args says how arguments are compared.
	Args ArgsRule
	// IgnoreArgs names keys that are left out of the comparison, at any depth.
	IgnoreArgs []string
	// Only, if set, limits Expected and NoExtra to calls of these tools.
	Only []string

	// Forbidden names tools that must not be called, in any letter case and
	// under any prefix such as mcp__shop__.
	Forbidden []string
	// MaxSteps, if set, is the maximum total number of calls.
	MaxSteps *int
}

// An ArgsRule says when a call's arguments match those expected. Under each,
// numbers compare by exact value: 2 is 2.0, and is not "2".
type ArgsRule int

// The rules.
const (
	ExactArgs  ArgsRule = iota // the arguments are equal
	SubsetArgs                 // the arguments have the expected keys and values, and may have more
	AnyArgs                    // the arguments are not compared
)

// ToolCalls passes if the output's tool calls satisfy want. It reads both the
// output's ToolCalls and its Transcript, and is invalid if there is neither.
func ToolCalls(want Tools) eval.Evaluator {
	expected, invalid := want.patterns()
	return define("tool_calls", invalid, func(s subject) (eval.Score, error) {
		calls, known := evalkit.Calls(s.c, s.out)
		if !known {
			return eval.Score{}, errors.New("the output has no transcript and no tool_calls, so its calls are unknown; for none, give an empty list")
		}
		hits, misses := want.compare(expected, want.looksAt(calls))
		for _, name := range want.Forbidden {
			if i := slices.IndexFunc(calls, func(c eval.ToolCall) bool { return isTool(c.Name, name) }); i >= 0 {
				misses = slices.Insert(misses, 0, "it called the forbidden "+showCall(calls[i]))
			}
		}
		if want.MaxSteps != nil && len(calls) > *want.MaxSteps {
			misses = slices.Insert(misses, 0, fmt.Sprintf("it made %s, over the limit of %d", wording.Count(len(calls), "call"), *want.MaxSteps))
		}
		score := evalkit.Share(hits, misses)
		score.Reasoning = fmt.Sprintf("it made %s, with the %d expected among them", wording.Count(len(calls), "call"), len(expected))
		if shown := misses[:min(len(misses), 3)]; len(misses) > 3 {
			score.Reasoning = fmt.Sprintf("%s; and %d more", strings.Join(shown, "; "), len(misses)-3)
		} else if len(misses) > 0 {
			score.Reasoning = strings.Join(shown, "; ")
		}
		if score.Verdict != eval.Pass && negated(s.ctx) {
			if call := want.unreadable(expected, calls); call != nil {
				return s.absent(eval.Failed("the arguments of %s are not a JSON object", showCall(*call)))
			}
		}
		names := make([]string, len(calls))
		for i, call := range calls {
			names[i] = call.Name
		}
		return s.dependsOn(score, names...), nil
	}, want.Expected, want.Forbidden, want.IgnoreArgs, want.Args)
}

// isTool reports whether called names the tool, allowing for the prefixes and
// changes of spelling that frameworks add.
func isTool(called, tool string) bool {
	for _, separator := range []string{"__", ".", "/", ":"} {
		if i := strings.LastIndex(called, separator); i >= 0 && naming.Key(called[i+len(separator):]) == naming.Key(tool) {
			return true
		}
	}
	return naming.Key(called) == naming.Key(tool)
}

func notInName(r rune) bool { return strings.ContainsRune(`,;|*?[]<>()`, r) }

// unreadable returns the first call whose arguments should be compared but are not
// a JSON object, or nil.
func (t Tools) unreadable(expected []pattern, calls []eval.ToolCall) *eval.ToolCall {
	compared := map[string]bool{}
	for _, p := range expected {
		compared[p.call.Name] = compared[p.call.Name] || p.call.Args != nil
	}
	for i, call := range calls {
		if compared[call.Name] {
			if _, ok := t.facts(call); !ok {
				return &calls[i]
			}
		}
	}
	return nil
}

func (t Tools) looksAt(calls []eval.ToolCall) []eval.ToolCall {
	if len(t.Only) == 0 {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(c eval.ToolCall) bool { return !slices.Contains(t.Only, c.Name) })
}

// patterns validates t, and returns the expected calls in the form that the matcher takes.
func (t Tools) patterns() (patterns []pattern, err error) {
	if t.Expected == nil && !t.NoExtra && len(t.Forbidden) == 0 && t.MaxSteps == nil {
		return nil, errors.New("any calls would pass; give expected, forbidden or max_steps, or forbid extra calls")
	}
	if t.MaxSteps != nil {
		err = notNegative("max_steps", float64(*t.MaxSteps))
	}
	for _, name := range slices.Concat(t.Forbidden, t.Only) {
		if text.Blank(name) || strings.ContainsFunc(name, notInName) {
			err = cmp.Or(err, fmt.Errorf("no tool is named %q, so it would never match; list each name by itself, with no wildcard", name))
		}
	}
	for _, call := range t.looksAt(t.Expected) {
		facts, ok := t.facts(call)
		switch {
		case call.Args == nil:
			facts = facts[:1] // match on the name only
		case !ok:
			err = cmp.Or(err, fmt.Errorf("the args of the expected %s are not a JSON object", showCall(call)))
		}
		if call.Name == "" || slices.Contains(t.Forbidden, call.Name) {
			err = cmp.Or(err, fmt.Errorf("the expected call %q has no name, or is forbidden too", call.Name))
		}
		patterns = append(patterns, pattern{call, facts})
	}
	return patterns, err
}

// compare returns the expected calls that were made, and a description of each mismatch.
func (t Tools) compare(expected []pattern, calls []eval.ToolCall) (hits, misses []string) {
	m := newMatcher(expected, calls, t.facts)
	m.match()
	spare := map[string][]eval.ToolCall{} // the unmatched calls, by name
	for i, call := range calls {
		if m.takenBy[i] < 0 {
			spare[call.Name] = append(spare[call.Name], call)
		}
	}
	for i, p := range expected {
		switch name := p.call.Name; {
		case m.found[i]:
			hits = append(hits, showCall(p.call))
		case len(spare[name]) > 0:
			misses = append(misses, fmt.Sprintf("it called %s with other arguments: %s", name, t.argsDiffer(p.call, spare[name][0])))
			spare[name] = spare[name][1:]
		default:
			misses = append(misses, "the call "+showCall(p.call)+" is missing")
		}
	}
	if t.InOrder && len(misses) == 0 {
		if i := m.firstOutOfOrder(); i >= 0 {
			misses = append(misses, fmt.Sprintf("%s does not come after %s", showCall(expected[i].call), showCall(expected[i-1].call)))
		}
	}
	if t.NoExtra {
		for _, call := range calls {
			if rest := spare[call.Name]; len(rest) > 0 {
				misses, spare[call.Name] = append(misses, "the call "+showCall(rest[0])+" is not expected"), rest[1:]
			}
		}
	}
	return hits, misses
}

func showCall(c eval.ToolCall) string {
	if args := string(c.Args); args != "" && args != "{}" {
		return c.Name + "(" + wording.Clip(args, 120) + ")"
	}
	return c.Name
}
