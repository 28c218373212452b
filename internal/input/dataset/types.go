package dataset

import (
	"cmp"
	"encoding/json"
	"math"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/judge"
)

// builtinTypes maps each type's options onto the function that Go users call,
// so that an evaluator has one implementation. Commands run in dir.
func builtinTypes(dir string) types {
	return types{
		"contains":     oneText(check.Contains),
		"not_contains": oneText(check.NotContains),
		"starts_with":  oneText(check.StartsWith),
		"contains_any": manyTexts(check.ContainsAny),
		"contains_all": manyTexts(check.ContainsAll),
		"regex": typeOf(func(o struct {
			Pattern string `json:"pattern" doc:"required,alias=value"`
			caseOption
		}) eval.Evaluator {
			return check.Regex(o.Pattern, o.option())
		}),
		"equals": typeOf(equalsOptions.evaluator),
		"edit_distance": typeOf(func(o struct {
			Value string `json:"value"`
			Max   int    `json:"max" doc:"required"`
			textOptions
		}) eval.Evaluator {
			return check.EditDistance(o.Value, o.Max, o.option())
		}),
		"length": typeOf(func(o struct {
			Min  int    `json:"min"`
			Max  *int   `json:"max"`
			Unit string `json:"unit" doc:"enum=characters|words|lines"`
		}) eval.Evaluator {
			return check.Length(cmp.Or(check.Unit(o.Unit), check.Characters), o.Min, *cmp.Or(o.Max, new(math.MaxInt)))
		}),
		"number": typeOf(func(o struct {
			Value     float64 `json:"value" doc:"required"`
			Tolerance float64 `json:"tolerance"`
		}) eval.Evaluator {
			return check.Number(o.Value, o.Tolerance)
		}),

		"is_json": typeOf(func(struct{}) eval.Evaluator { return check.IsJSON() }),
		"json_schema": typeOf(func(o struct {
			Schema string `json:"schema" doc:"required,json"`
		}) eval.Evaluator {
			return check.JSONSchema(o.Schema)
		}),
		"json_path": typeOf(func(o struct {
			Path  string          `json:"path" doc:"required"`
			Value json.RawMessage `json:"value" doc:"null"`
		}) eval.Evaluator {
			return check.JSONPath(o.Path, string(o.Value))
		}),
		"state": stateType,

		"latency": typeOf(func(o struct {
			Max float64 `json:"max_ms" doc:"required"`
		}) eval.Evaluator {
			return check.Latency(o.Max)
		}),
		"cost": typeOf(func(o struct {
			Max float64 `json:"max_usd" doc:"required"`
		}) eval.Evaluator {
			return check.Cost(o.Max)
		}),

		"recall":    ranked(check.Recall),
		"precision": ranked(check.Precision),
		"mrr":       ranked(check.MRR),
		"ndcg":      ranked(check.NDCG),
		"cites": typeOf(func(o struct {
			Value []string `json:"value"`
		}) eval.Evaluator {
			return check.Cites(o.Value...)
		}),
		"tool_calls": typeOf(toolOptions.evaluator),
		"command": typeOf(func(o struct {
			Command []string `json:"command" doc:"required"`
			barOption
		}) eval.Evaluator {
			return o.apply(check.Command(dir, o.Command...))
		}),
		"composite": composite(dir),
		"todo": typeOf(func(o struct {
			Note string `json:"note" doc:"required"`
		}) eval.Evaluator {
			return alwaysInvalid("replace this placeholder with a check: " + o.Note)
		}),

		"llm_judge": typeOf(func(o struct {
			Prompt string `json:"prompt" doc:"required"`
			judgeOptions
		}) eval.Evaluator {
			return o.apply(judge.Prompt(o.Prompt))
		}),
		"rubric": typeOf(func(o struct {
			Criteria []string `json:"criteria"`
			judgeOptions
		}) eval.Evaluator {
			return o.apply(judge.Rubric(o.Criteria...))
		}),
		"similar": typeOf(func(o struct {
			Value string `json:"value"`
			barOption
		}) eval.Evaluator {
			return o.apply(judge.Similar(o.Value))
		}),
		"correctness":  typeOf(func(o judgeOptions) eval.Evaluator { return o.apply(judge.Correctness()) }),
		"faithfulness": typeOf(func(o judgeOptions) eval.Evaluator { return o.apply(judge.Faithfulness()) }),
		"pairwise": typeOf(func(o struct {
			Against string `json:"against"`
			Prompt  string `json:"prompt"`
			judgeOptions
		}) eval.Evaluator {
			return o.apply(judge.Pairwise(o.Against, o.Prompt))
		}),
	}
}
