package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/judge"
)

func typeOf[Options any](build func(Options) eval.Evaluator) Type {
	return func(decode func(any) error) (eval.Evaluator, error) {
		var o Options
		if err := decode(&o); err != nil {
			return eval.Evaluator{}, err
		}
		return build(o), nil
	}
}

type caseOption struct {
	IgnoreCase bool `json:"ignore_case" doc:"alias=case_insensitive"`
}

func (o caseOption) option() (option check.TextOption) {
	if o.IgnoreCase {
		option = check.IgnoreCase
	}
	return option
}

// textOptions are the options of the checks that compare the answer with a text.
type textOptions struct {
	caseOption
	// Exact compares the answer as it was given, with its white space, typography and reasoning.
	Exact bool `json:"exact"`
}

func (o textOptions) option() check.TextOption {
	if o.Exact {
		return o.caseOption.option() | check.Exact
	}
	return o.caseOption.option()
}

// barOption is the threshold option, which replaces an evaluator's default pass mark.
type barOption struct {
	Threshold *float64 `json:"threshold"`
}

func (o barOption) apply(e eval.Evaluator) eval.Evaluator {
	if o.Threshold == nil {
		return e
	}
	return check.AtLeast(*o.Threshold, e)
}

// judgeOptions are the options of every evaluator that asks the judge.
type judgeOptions struct {
	barOption
	eval.Guidance
}

func (o judgeOptions) apply(e eval.Evaluator) eval.Evaluator {
	return o.barOption.apply(judge.Guided(e, o.Guidance))
}

func oneText(build func(string, ...check.TextOption) eval.Evaluator) Type {
	return typeOf(func(o struct {
		Value string `json:"value" doc:"required"`
		textOptions
	}) eval.Evaluator {
		return build(o.Value, o.option())
	})
}

type textsOptions struct {
	Values []string `json:"values" doc:"required,alias=value"`
	textOptions
}

func manyTexts(build func([]string, ...check.TextOption) eval.Evaluator) Type {
	return typeOf(func(o textsOptions) eval.Evaluator { return build(o.Values, o.option()) })
}

func ranked(build func(k int) eval.Evaluator) Type {
	return typeOf(func(o struct {
		K int `json:"k"`
		barOption
	}) eval.Evaluator {
		return o.apply(build(o.K))
	})
}

type equalsOptions struct {
	Value strict.Node `json:"value"`
	JSON  bool        `json:"json"`
	textOptions
}

func (o equalsOptions) evaluator() eval.Evaluator {
	switch {
	case o.Value.Kind == strict.List || o.Value.Kind == strict.Map:
		return check.EqualsJSON(string(o.Value.JSON()))
	case o.JSON:
		return check.EqualsJSON(o.Value.Value)
	case o.Value.Kind == strict.Text && o.Value.Value == "":
		return check.Length(check.Characters, 0, 0) // Equals would take an empty value to mean the case's expected answer
	}
	return check.Equals(o.Value.Value, o.option())
}

type toolOptions struct {
	Expected   []eval.ToolCall `json:"expected"`
	Order      string          `json:"order" doc:"enum=any|in_order"`
	Extra      string          `json:"extra" doc:"enum=allow|forbid"`
	Args       string          `json:"args" doc:"enum=exact|subset|ignore"`
	IgnoreArgs []string        `json:"ignore_args"`
	Only       []string        `json:"only"`
	Forbidden  []string        `json:"forbidden"`
	MaxSteps   *int            `json:"max_steps"`
}

func (o toolOptions) evaluator() eval.Evaluator {
	return check.ToolCalls(check.Tools{
		Expected:   o.Expected,
		InOrder:    o.Order == "in_order",
		NoExtra:    o.Extra == "forbid",
		Args:       map[string]check.ArgsRule{"subset": check.SubsetArgs, "ignore": check.AnyArgs}[o.Args],
		IgnoreArgs: o.IgnoreArgs,
		Only:       o.Only,
		Forbidden:  o.Forbidden,
		MaxSteps:   o.MaxSteps,
	})
}

func stateType(decode func(any) error) (eval.Evaluator, error) {
	var o struct {
		Path      string          `json:"path"`
		Value     json.RawMessage `json:"value" doc:"null"`
		Unchanged *bool           `json:"unchanged"`
		Except    []string        `json:"except"`
	}
	err := decode(&o)
	switch {
	case err != nil:
	case o.Unchanged == nil && o.Except != nil:
		err = errors.New("except has no effect without unchanged; add unchanged: true, or remove it")
	case o.Unchanged == nil:
		return check.State(o.Path, string(o.Value)), nil
	case !*o.Unchanged:
		err = errors.New("unchanged can only be true; to require a change, add not: true to that")
	case o.Value != nil:
		err = errors.New("it has both a value and unchanged; give each a check of its own")
	default:
		return check.StateUnchanged(o.Path, o.Except...), nil
	}
	return eval.Evaluator{}, err
}

type aggregatorOptions struct {
	Type      string             `json:"type" doc:"shorthand,enum=weighted_average|threshold|code_judge|llm_judge"`
	Threshold *float64           `json:"threshold"`
	Weights   map[string]float64 `json:"weights"`
	Command   []string           `json:"command"`
	Prompt    string             `json:"prompt"`
}

func composite(dir string) Type {
	return func(decode func(any) error) (eval.Evaluator, error) {
		var o struct {
			Aggregator aggregatorOptions `json:"aggregator"`
			Evaluators []eval.Evaluator  `json:"evaluators" doc:"required"`
			eval.Guidance
		}
		if err := decode(&o); err != nil {
			return eval.Evaluator{}, err
		}
		agg, err := o.Aggregator.build(dir)
		return judge.Guided(check.Composite(agg, o.Evaluators...), o.Guidance), err
	}
}

func (o aggregatorOptions) build(dir string) (agg check.Aggregator, err error) {
	if o.Type == "" && o.Threshold != nil {
		return nil, errors.New("a threshold can be a share of the children or a bar for their mean; give the aggregator a type")
	}
	kind := cmp.Or(o.Type, "weighted_average")
	for _, option := range []struct {
		key, owner string
		given      bool
	}{{"weights", "weighted_average", o.Weights != nil}, {"command", "code_judge", o.Command != nil}, {"prompt", "llm_judge", o.Prompt != ""}} {
		if option.given && kind != option.owner {
			return nil, fmt.Errorf("%s has no effect on a %s aggregator; remove it, or use %s", option.key, kind, option.owner)
		}
	}
	switch kind {
	case "threshold":
		if o.Threshold == nil {
			return nil, errors.New("the threshold aggregator needs a threshold, from 0 to 1")
		}
		return check.Threshold(*o.Threshold), nil
	case "code_judge":
		agg = check.CodeCommand(dir, o.Command...)
	case "llm_judge":
		agg = judge.Aggregator{Prompt: o.Prompt}
	default:
		agg = check.WeightedAverage(o.Weights)
	}
	if o.Threshold != nil {
		agg = check.Bar(*o.Threshold, agg)
	}
	return agg, nil
}
