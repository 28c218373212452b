package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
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

var (
	errNoMatch = errors.New("there is no check like it")
	errNoValue = errors.New("it has no value")
)

// composite returns an evaluator that combines others by the given aggregator.
func composite(children []strict.Node, aggregator ...any) strict.Node {
	return object("type", "composite", "aggregator", object(aggregator...), "evaluators", children)
}

// mean returns an evaluator that holds the weighted mean of children's scores to a threshold, which may be nil.
func mean(children []strict.Node, threshold *strict.Node) strict.Node {
	return composite(children, "type", "weighted_average", "threshold", threshold)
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
			return value, errNoValue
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

var (
	listItem = text.LazyRegexp(`(?s)"((?:\\.|""|[^"\\])*)"|[^,\s][^,]*`)
	unquote  = strings.NewReplacer(`\"`, `"`, `""`, `"`, `\\`, `\`).Replace
)

// splitList splits at each comma that is not in quotation marks, as promptfoo does.
func splitList(s string) (items []strict.Node) {
	for _, m := range listItem().FindAllStringSubmatch(s, -1) {
		items = append(items, node(cmp.Or(unquote(m[1]), strings.TrimSpace(m[0]))))
	}
	return items
}

var (
	// readOtherwise matches what Go takes in a pattern, and JavaScript refuses or reads differently.
	readOtherwise = text.LazyRegexp(`\\[pPAzQa0-9]|\\x\{|\[\^?\]|\[:\^?[a-z]+:\]|\(\?[-imsUP]`)
	classOrEscape = text.LazyRegexp(`(?s)\[(?:\\.|[^\]\\])*\]|\\.`)
	// JavaScript's \s has Unicode's spaces, which models do write.
	spacesOutside = strings.NewReplacer(`\s`, `[\s\pZ]`, `\S`, `[^\s\pZ]`)
	spacesInClass = strings.NewReplacer(`\\`, `\\`, `\s`, `\s\pZ`)
)

// regexCheck converts a pattern in JavaScript's syntax, with its flags.
func regexCheck(pattern, flags string) (strict.Node, error) {
	if found := readOtherwise().FindString(pattern); found != "" {
		return strict.Node{}, fmt.Errorf("its %s means something else in Go", found)
	}
	pattern = classOrEscape().ReplaceAllStringFunc(pattern, func(part string) string {
		if part[0] == '[' {
			return spacesInClass.Replace(part)
		}
		return spacesOutside.Replace(part)
	})
	if flags = strings.NewReplacer("g", "", "u", "").Replace(flags); flags != "" {
		pattern = "(?" + flags + ")" + pattern
	}
	_, err := regexp.Compile(pattern)
	return object("type", "regex", "pattern", pattern), err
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
