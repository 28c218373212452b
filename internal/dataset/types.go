package dataset

import (
	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/judge"
)

// builtinTypes maps each type's options onto the function that Go users call,
// so that an evaluator has one implementation.
func builtinTypes() types {
	return types{
		"contains":     typeOf(func(o textOptions) eval.Evaluator { return check.Contains(o.Value, o.options()) }),
		"not_contains": typeOf(func(o textOptions) eval.Evaluator { return check.NotContains(o.Value, o.options()) }),
		"llm_judge":    typeOf(func(o promptOptions) eval.Evaluator { return o.apply(judge.Prompt(o.Prompt)) }),
	}
}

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

func (o caseOption) options() (option check.TextOption) {
	if o.IgnoreCase {
		option = check.IgnoreCase
	}
	return option
}

type textOptions struct {
	Value string `json:"value" doc:"required"`
	caseOption
}

// barOption gives a graded evaluator its own bar, in place of the bands.
type barOption struct {
	Threshold *float64 `json:"threshold"`
}

func (o barOption) apply(e eval.Evaluator) eval.Evaluator {
	if o.Threshold == nil {
		return e
	}
	return check.AtLeast(*o.Threshold, e)
}

type promptOptions struct {
	Prompt string `json:"prompt" doc:"required"`
	barOption
}
