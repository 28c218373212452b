package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// pydantic converts a dataset of pydantic-evals.
func (d *Dataset) pydantic(f file, root strict.Node) {
	d.set("name", first(&root, "name"))
	d.loseOthers(f, &root, "name", "cases", "evaluators", "$schema", "report_evaluators") // the last decide no verdict
	for _, n := range list(first(&root, "cases")) {
		inputs, expected := first(&n, "inputs"), first(&n, "expected_output")
		input := cmp.Or(first(inputs, questionNames...), inputs)
		if len(members(inputs)) == 1 {
			input = &inputs.Items[0]
		}
		c := d.draft(f, &n, cmp.Or(str(first(&n, "name")), str(input)))
		c.blockOthers(&n, "name", "inputs", "metadata", "expected_output", "evaluators")
		var checks []strict.Node
		for _, e := range slices.Concat(list(first(&root, "evaluators")), list(first(&n, "evaluators"))) {
			converted, err := c.pydanticCheck(e, expected)
			if err != nil {
				converted = c.placeholder("%s: %v", excerpt(&e), err)
			}
			if converted.Kind != strict.Null {
				checks = append(checks, converted)
			}
		}
		values := union(first(&n, "metadata"))
		if own := first(&n, "metadata"); own != nil && own.Kind != strict.Map {
			values = object("metadata", own)
		}
		if input != inputs {
			values = merge(values, without(inputs, input.Key))
		}
		c.add(checks, "id", first(&n, "name"), "input", str(input), "expected", str(expected), "metadata", values)
	}
}

// pydanticCheck converts an evaluator, which is a name, or a name with one argument or
// several. It returns a null for one that does not apply to the case.
func (c *draft) pydanticCheck(e strict.Node, expected *strict.Node) (converted strict.Node, err error) {
	kind, args := e.Value, (*strict.Node)(nil)
	if len(members(&e)) == 1 {
		kind, args = e.Items[0].Key, &e.Items[0]
	}
	value := node(cmp.Or(first(args, "value", "rubric", "seconds", "type_name"), args))
	switch kind {
	case "EqualsExpected":
		if expected == nil {
			return converted, nil
		}
		value = *expected
		fallthrough
	case "Equals":
		converted, err = textCheck("equals", value)
		converted = with(converted, "exact", value.Scalar())
	case "Contains":
		if converted, err = textCheck("contains", value); str(first(args, "case_sensitive")) == "false" {
			converted = with(converted, "ignore_case", true, "exact", true)
		}
	case "IsInstance":
		if value.Value != "str" { // every answer is text
			err = errors.New("an answer has no Python type; use json_schema")
		}
	case "MaxDuration":
		var seconds float64
		seconds, err = duration(value.Value)
		converted = object("type", "latency", "max_ms", seconds*1000)
	case "LLMJudge":
		criterion := value.Value
		if c.needsJudge = true; isTrue(first(args, "include_expected_output")) && expected != nil {
			criterion += "\nThe expected answer is {{expected}}."
		}
		converted, err = object("type", "rubric", "criteria", texts([]string{criterion})), usableCriterion(criterion)
	default:
		return converted, errNoMatch
	}
	if rest := others(args, "value", "rubric", "seconds", "type_name", "case_sensitive", "as_strings", "include_input", "include_expected_output", "evaluation_name"); len(rest) > 0 && err == nil {
		err = fmt.Errorf("its option %s", rest[0].Key)
	}
	if converted.Kind != strict.Null {
		converted = with(converted, "name", first(args, "evaluation_name"))
	}
	return converted, err
}

// duration reads a number of seconds, or a timedelta as Pydantic writes it, such as PT1M30S.
func duration(s string) (seconds float64, _ error) {
	if span, ok := strings.CutPrefix(s, "PT"); ok {
		d, err := time.ParseDuration(strings.ToLower(span))
		return d.Seconds(), err
	}
	return text.ParseNumber(s)
}
