package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// Tools says which tool calls an output should have.
type Tools struct {
	// Expected calls are each matched by a call of their own. One with no Args
	// takes any arguments.
	Expected []eval.ToolCall
	// InOrder requires them in the order given.
	InOrder bool
	// NoExtra fails any call that is not expected.
	NoExtra bool
	// Args says how arguments are compared.
	Args ArgsRule
	// IgnoreArgs names keys that are left out of the comparison, at any depth.
	IgnoreArgs []string
	// Only, if set, names the tools that Expected and NoExtra look at.
	Only []string

	// Forbidden names tools that must not be called.
	Forbidden []string
	// MaxSteps, if set, is the most calls that there may be in all.
	MaxSteps *int
}

// An ArgsRule says when a call's arguments match those expected. Under each,
// numbers compare by exact value: 2 is 2.0, and is not "2".
type ArgsRule int

// The rules.
const (
	ExactArgs  ArgsRule = iota // they are equal
	SubsetArgs                 // they have the expected keys and values, and may have more
	AnyArgs                    // always
)

// ToolCalls passes if the output's tool calls are as want says. An output with
// neither a transcript nor a list of calls is invalid.
func ToolCalls(want Tools) eval.Evaluator {
	expected, invalid := want.patterns()
	return define("tool_calls", invalid, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		calls := out.ToolCalls
		if calls == nil {
			if len(out.Transcript) == 0 {
				return eval.Score{}, errors.New("the output has no transcript and no tool_calls, so its calls are unknown; for none, give an empty list")
			}
			calls = out.Transcript.ToolCalls()
		}
		hits, misses := want.compare(expected, want.looksAt(calls))
		for _, name := range want.Forbidden {
			if i := slices.IndexFunc(calls, func(c eval.ToolCall) bool { return c.Name == name }); i >= 0 {
				misses = slices.Insert(misses, 0, "it called the forbidden "+showCall(calls[i]))
			}
		}
		if want.MaxSteps != nil && len(calls) > *want.MaxSteps {
			misses = slices.Insert(misses, 0, fmt.Sprintf("it made %s, over the limit of %d", text.Count(len(calls), "call"), *want.MaxSteps))
		}
		s := share(hits, misses)
		s.Reasoning = fmt.Sprintf("it made %s, with the %d expected among them", text.Count(len(calls), "call"), len(expected))
		if shown := misses[:min(len(misses), 3)]; len(misses) > 3 {
			s.Reasoning = fmt.Sprintf("%s; and %d more", strings.Join(shown, "; "), len(misses)-3)
		} else if len(misses) > 0 {
			s.Reasoning = strings.Join(shown, "; ")
		}
		return s, nil
	})
}

func (t Tools) looksAt(calls []eval.ToolCall) []eval.ToolCall {
	if len(t.Only) == 0 {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(c eval.ToolCall) bool { return !slices.Contains(t.Only, c.Name) })
}

// patterns checks t, and returns the expected calls in the form in which they are matched.
func (t Tools) patterns() (patterns []pattern, err error) {
	if t.Expected == nil && !t.NoExtra && len(t.Forbidden) == 0 && t.MaxSteps == nil {
		return nil, errors.New("any calls would pass; give expected, forbidden or max_steps, or forbid extra calls")
	}
	if t.MaxSteps != nil {
		err = notNegative("max_steps", float64(*t.MaxSteps))
	}
	for _, call := range t.looksAt(t.Expected) {
		facts, ok := t.facts(call)
		switch {
		case call.Args == nil:
			facts = facts[:1] // its name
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

// compare returns the expected calls that were made, and what is wrong.
func (t Tools) compare(expected []pattern, calls []eval.ToolCall) (hits, misses []string) {
	m := newMatcher(expected, calls, t.facts)
	m.match()
	spare := map[string][]eval.ToolCall{} // the calls that no expected one took, by name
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
		return c.Name + "(" + text.Clip(args, 120) + ")"
	}
	return c.Name
}
