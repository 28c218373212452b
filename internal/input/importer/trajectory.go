package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// trajectoryCheck converts an assertion whose type starts with "trajectory:". It takes
// care of not, which for a list of tools forbids each of them.
func trajectoryCheck(kind string, value strict.Node, not bool) (converted strict.Node, err error) {
	calls := object("type", "tool_calls")
	names, err := toolNames(cmp.Or(first(&value, "steps"), &value))
	switch kind {
	case "tool-used":
		if first(&value, "min", "max") != nil && err == nil {
			converted, err = countOf(names[0], &value)
		} else if converted = with(calls, "expected", names); not {
			return with(calls, "forbidden", names), err
		}
	case "tool-sequence":
		if converted = with(calls, "expected", names, "order", "in_order"); str(first(&value, "mode")) == "exact" {
			converted = with(converted, "extra", "forbid")
		}
	case "tool-args-match":
		converted = with(calls, "expected", []strict.Node{object("name", first(&value, "name"), "args", first(&value, "args", "arguments"))}, "ignore_args", first(&value, "ignore"))
		if str(first(&value, "mode")) != "exact" {
			converted = with(converted, "args", "subset")
		}
	case "step-count":
		if converted, err = with(calls, "max_steps", first(&value, "max")), nil; str(first(&value, "type")) != "tool" || first(&value, "min", "name", "pattern") != nil {
			err = errors.New("it counts more than the most tool calls")
		}
	default:
		err = errNoMatch
	}
	if rest := others(&value, "name", "min", "max", "mode", "steps", "args", "arguments", "ignore", "type"); len(rest) > 0 {
		err = fmt.Errorf("its option %s", rest[0].Key)
	}
	return with(allOf(converted), "not", not), err // a tool_calls check alone gives part of the score
}

func toolNames(n *strict.Node) (names []strict.Node, _ error) {
	for _, item := range list(n) {
		name := cmp.Or(first(&item, "name"), &item)
		if !name.Scalar() || strings.ContainsAny(name.Value, "*?") {
			return nil, errors.New("it picks tools by a pattern")
		}
		names = append(names, node(name.Value))
	}
	if names == nil {
		return nil, errors.New("it names no tool")
	}
	return names, nil
}

// countOf returns a check that a tool is called as often as limits say.
func countOf(tool strict.Node, limits *strict.Node) (strict.Node, error) {
	least, err := text.ParseNumber(cmp.Or(str(first(limits, "min")), "1"))
	most, mostErr := text.ParseNumber(cmp.Or(str(first(limits, "max")), "0"))
	if err != nil || mostErr != nil || min(least, most) < 0 || max(least, most) > 1000 {
		return strict.Node{}, errors.New("its min or max is not a count")
	}
	times := func(n float64) strict.Node {
		return object("type", "tool_calls", "expected", slices.Repeat([]strict.Node{tool}, int(n)))
	}
	switch tooMany := with(times(most+1), "not", true); {
	case first(limits, "max") == nil && least < 1:
		return strict.Node{}, errors.New("any number of calls meets it")
	case first(limits, "max") == nil:
		return times(least), nil
	case least < 1:
		return tooMany, nil
	default:
		return allOf(times(least), tooMany), nil
	}
}

// trajectory converts agentv's earlier tool_trajectory.
func trajectory(e *strict.Node) (strict.Node, error) {
	mode := str(first(e, "mode"))
	if mode == "any_order" {
		var tools []strict.Node // agentv scores the fraction of tools that are called often enough
		for _, minimum := range members(first(e, "minimums")) {
			n, err := strconv.Atoi(minimum.Value)
			if err != nil || n < 1 || n > 1000 {
				return strict.Node{}, fmt.Errorf("its minimum %s", describe(&minimum))
			}
			tools = append(tools, object("name", minimum.Key, "type", "tool_calls", "expected", slices.Repeat([]strict.Node{node(minimum.Key)}, n)))
		}
		if tools == nil || first(e, "expected") != nil {
			return strict.Node{}, errors.New("agentv reads only the minimums in any_order, so it did not check what it seems to")
		}
		return mean(tools, nil), nil
	}
	var calls []strict.Node
	for _, call := range list(first(e, "expected")) {
		if rest := others(&call, "tool", "args"); len(rest) > 0 {
			return strict.Node{}, fmt.Errorf("a call's %s", describe(&rest[0]))
		}
		args := first(&call, "args")
		if str(args) == "any" {
			args = nil
		}
		calls = append(calls, object("name", first(&call, "tool"), "args", args))
	}
	extra, known := map[string]string{"in_order": "", "exact": "forbid"}[mode]
	if !known {
		return strict.Node{}, fmt.Errorf("its mode %q", mode)
	}
	return object("type", "tool_calls", "order", "in_order", "extra", extra, "args", "subset", "expected", calls), nil
}
