package importer

import (
	"errors"
	"math"
	"slices"
	"strings"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/importer/nunjucks"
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
			value = textNode(nunjucks.Print(value))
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
		if values[i] = textNode(nunjucks.Print(v)); !v.Scalar() || values[i].Value == "" || ignoreCase && text.Blank(v.Value) {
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
