package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/judge"
)

// This file has the checks that several tools share.

var errNoMatch = errors.New("there is no check like it")

// composite returns an evaluator that combines others by the given aggregator.
func composite(children []strict.Node, aggregator ...any) strict.Node {
	return object("type", "composite", "aggregator", object(aggregator...), "evaluators", children)
}

// anyOf returns an evaluator that passes if one of children does.
func anyOf(children []strict.Node) strict.Node {
	if len(children) == 1 {
		return children[0]
	}
	return composite(children, "type", "threshold", "threshold", math.Floor(1e6/float64(len(children)))/1e6)
}

// allOf returns an evaluator that scores 1 if all of children pass, and 0 otherwise.
func allOf(children ...strict.Node) strict.Node {
	children = slices.Clone(children)
	for i, child := range children {
		children[i] = with(child, "required", str(child.Get("severity")) != "report")
	}
	return composite(children, "type", "threshold", "threshold", 1.0)
}

// textCheck converts contains and its kin. kind is as in promptfoo, without any "not-".
func textCheck(kind string, value strict.Node) (strict.Node, error) {
	base, ignoreCase := kind, strings.HasPrefix(kind, "icontains")
	if ignoreCase {
		base = kind[1:]
	}
	key, values := "value", []strict.Node{value}
	switch base {
	case "equals":
		if value.Kind == strict.Null {
			return value, errors.New("it has no value")
		} else if value.Scalar() {
			value = textNode(printed(value))
		}
		return object("type", base, key, &value), nil
	case "contains", "starts-with":
	case "contains-any", "contains-all":
		if key, values = "values", slices.Clone(value.Items); value.Scalar() {
			values = splitList(value.Value)
		}
	default:
		return value, errNoMatch
	}
	for i, v := range values {
		if values[i] = textNode(printed(v)); !v.Scalar() || values[i].Value == "" || ignoreCase && text.Blank(v.Value) {
			return value, errors.New("its value is empty, or is not text")
		}
	}
	if value = node(values); values == nil {
		return value, errors.New("it has no values")
	} else if key == "value" {
		value = values[0]
	}
	return object("type", strings.ReplaceAll(base, "-", "_"), key, value, "ignore_case", ignoreCase), nil
}

// schemaCheck returns a json_schema check, or what Assay would have against its schema.
func schemaCheck(schema strict.Node) (strict.Node, error) {
	return object("type", "json_schema", "schema", &schema), check.JSONSchema(string(schema.JSON())).Check(eval.Case{})
}

// usableCriterion returns an error if the judge cannot be given a criterion, as with one that sets a scale.
func usableCriterion(criterion string) error {
	if text.Blank(criterion) {
		return errors.New("its criterion is not text")
	}
	return judge.Prompt(text.Expand(criterion, func(string) string { return "it" })).Check(eval.Case{})
}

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
