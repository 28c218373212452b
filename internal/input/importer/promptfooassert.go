package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

type promptfooCase struct {
	*draft
	config *strict.Node
	vars   variables
}

var errNoMatch = errors.New("there is no check like it")

func (c promptfooCase) assertions(theirs []strict.Node) (ours []strict.Node) {
	for _, a := range theirs {
		if name, ok := strings.CutPrefix(str(a.Get("$ref")), "#/assertionTemplates/"); ok {
			a = *cmp.Or(first(first(c.config, "assertionTemplates"), name), &a)
		}
		kind, not := strings.CutPrefix(str(first(&a, "type")), "not-")
		converted, err := c.assertion(kind, &a)
		if rest := others(&a, "type", "value", "threshold", "weight", "metric", "assert"); len(rest) > 0 && err == nil {
			err = fmt.Errorf("its option %s", rest[0].Key)
		}
		if err != nil {
			converted, not = c.placeholder("%s %s: %v", cmp.Or(str(first(&a, "type")), excerpt(&a)), wording.Quote(str(first(&a, "value"))), err), false
		}
		converted = with(converted, "name", first(&a, "metric"), "not", not, "weight", first(&a, "weight"))
		if weight, err := text.ParseNumber(str(first(&a, "weight"))); err == nil && weight == 0 {
			converted = with(converted, "severity", "report") // promptfoo always passes it
		}
		ours = append(ours, converted)
	}
	return ours
}

func (c promptfooCase) assertion(kind string, a *strict.Node) (strict.Node, error) {
	threshold := first(a, "threshold")
	switch kind {
	case "assert-set":
		children := c.assertions(list(first(a, "assert")))
		if threshold == nil {
			return composite(children, "type", "threshold", "threshold", 1.0), nil
		}
		return composite(children, "type", "weighted_average", "threshold", threshold), nil
	case "latency":
		return object("type", kind, "max_ms", threshold), nil
	case "cost":
		return object("type", kind, "max_usd", threshold), nil
	case "llm-rubric", "model-graded-closedqa", "g-eval":
		return c.judge(kind, first(a, "value"), threshold)
	case "javascript", "python", "ruby":
		return strict.Node{}, errors.New("it is code; write it as a command evaluator, or in Go")
	}
	value, err := c.value(first(a, "value"), str)
	if err != nil {
		return strict.Node{}, err
	}
	base, ignoreCase := kind, strings.HasPrefix(kind, "icontains")
	if ignoreCase {
		base = kind[1:]
	}
	switch base {
	case "contains", "starts-with", "equals":
		return object("type", strings.ReplaceAll(base, "-", "_"), "value", &value, "ignore_case", ignoreCase), nil
	case "contains-any", "contains-all":
		if value.Scalar() {
			value = node(splitList(value.Value))
		}
		return object("type", strings.ReplaceAll(base, "-", "_"), "values", value, "ignore_case", ignoreCase), nil
	case "regex":
		_, err := regexp.Compile(value.Value)
		return object("type", "regex", "pattern", value), err
	case "is-json":
		if str(&value) == "" {
			return object("type", "is_json"), nil
		}
		return object("type", "json_schema", "schema", value), nil
	case "levenshtein":
		return object("type", "edit_distance", "value", value, "max", cmp.Or(threshold, new(node(5.0)))), nil
	case "word-count":
		return object("type", "length", "unit", "words", "min", limit(&value, "min"), "max", limit(&value, "max")), nil
	case "similar":
		var each []strict.Node
		for _, v := range value.AsList() {
			each, c.near = append(each, object("type", kind, "value", v, "threshold", cmp.Or(threshold, new(node(0.75))))), true
		}
		return anyOf(each), nil
	}
	return strict.Node{}, errNoMatch
}

func limit(value *strict.Node, key string) *strict.Node {
	if value.Scalar() {
		return value
	}
	return first(value, key)
}

func (c promptfooCase) judge(kind string, criterion, threshold *strict.Node) (strict.Node, error) {
	// Variables are not expanded here, so that the judge gets their text as data and
	// not as instructions.
	value, err := c.value(criterion, func(v *strict.Node) string { return "{{metadata." + v.Key + "}}" })
	if c.judged = true; err == nil && (!value.Scalar() || text.Blank(value.Value)) {
		err = errors.New("its criterion is not text")
	}
	if kind == "g-eval" {
		threshold = cmp.Or(threshold, new(node(0.7)))
	}
	if threshold == nil { // without a threshold, promptfoo's grader gives only pass or fail
		return object("type", "rubric", "criteria", []strict.Node{value}), err
	}
	return object("type", "llm_judge", "prompt", value, "threshold", threshold), err
}

// value returns an assertion's value with its file read and its variables filled in.
func (c promptfooCase) value(n *strict.Node, show func(*strict.Node) string) (value strict.Node, err error) {
	switch value = node(n); {
	case value.Kind == strict.List:
		value.Items = slices.Clone(value.Items)
		for i := 0; i < len(value.Items) && err == nil; i++ {
			value.Items[i], err = c.value(&value.Items[i], show)
		}
	case strings.HasPrefix(value.Value, "file://"):
		value, err = c.follow(c.file, value.Value)
	case value.Kind == strict.Text:
		value.Value, err = c.vars.expand(value.Value, show)
	}
	return value, err
}
