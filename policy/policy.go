// Package policy holds a suite's quality bar and decides whether results meet it.
//
// It is pure: scores go in and a decision comes out, with no files, network or
// tests involved. [Policy.Classify] names the outcome of one case, and
// [Policy.Decide] gates a suite on the outcomes of all of them.
//
// The pass rate exists to absorb judge noise and nothing else. Only a [Miss]
// counts against it; every other failure fails the run by itself, unless it is a [KnownFailure].
package policy

import (
	"cmp"
	"maps"
	"reflect"
	"time"

	"example.com/assay/eval"
)

// A Policy is a quality bar. The JSON names of its fields are the keys of
// policy.yaml.
//
// A zero field is unset, and the value in [Default] applies. The exception is
// [Policy.Validate], which expects the defaults to be filled in already.
type Policy struct {
	// PassRate is the minimum fraction of cases that must pass: above 0, at most 1.
	PassRate float64 `json:"pass_rate"`
	// MinCases is the fewest cases that an unfiltered suite may have.
	MinCases int `json:"min_cases"`
	// MechanicalFailuresAreCritical makes a failed deterministic check fail the
	// run. If false, such a failure is a miss.
	MechanicalFailuresAreCritical *bool `json:"mechanical_failures_are_critical"`
	// DeclinePatterns are regular expressions, matched in any letter case. An answer
	// that matches one counts as declining.
	DeclinePatterns []string `json:"decline_patterns"`

	// Floors are minimum pass rates for individual segments, categories and tags.
	Floors Floors `json:"floors,omitzero"`
	// FailOnRegression fails a run that did worse than its baseline, or that has no baseline.
	FailOnRegression Regression `json:"fail_on_regression,omitzero"`
	// MinKappa is the minimum agreement between the judge and people's labels, as
	// Cohen's kappa: above 0, at most 1.
	MinKappa *float64 `json:"min_kappa,omitzero"`
	// MinCorrectedRate is the minimum pass rate once it is corrected for the judge's errors, by
	// people's verdicts on a random sample: above 0, at most 1.
	MinCorrectedRate *float64 `json:"min_corrected_rate,omitzero"`
	// Mutate also grades mutants: damaged copies of each passing output, which the
	// evaluators should fail.
	Mutate bool `json:"mutate,omitzero"`
	// MinCaught is the minimum fraction of mutants that must fail. It implies Mutate.
	MinCaught *float64 `json:"min_caught,omitzero"`

	// MinDimensionScore is the lowest rating that passes a gating dimension.
	MinDimensionScore *float64 `json:"min_dimension_score"`
	// ScoreRange is the lowest and the highest rating.
	ScoreRange [2]float64 `json:"score_range"`
	// Dimensions lists every dimension that the judge can be asked to rate.
	Dimensions []eval.Dimension `json:"dimensions"`
	// GatingDimensions can fail a case. The others are only reported.
	GatingDimensions []string `json:"gating_dimensions"`
	// EvidenceDimensions cannot be assessed without passage text.
	EvidenceDimensions []string `json:"evidence_dimensions"`
	// RequiredDimensions says what the judge must rate for each category. A
	// category that is left out keeps its default; an empty list means no judge.
	RequiredDimensions map[eval.Category][]string `json:"required_dimensions"`
	// Guidance and Examples are for the judges that have no evaluator of their own: the one
	// that rates dimensions, and the one that grades an agent's run. See [eval.Guidance].
	Guidance string         `json:"guidance,omitzero"`
	Examples []eval.Example `json:"examples,omitzero"`

	// Concurrency limits how many live calls run at once. At 1, cases run one at a
	// time in every mode.
	Concurrency int `json:"concurrency"`
	// RequestTimeout limits each live call. It also limits how long a target or an
	// evaluator may run between one model call and the next.
	RequestTimeout time.Duration `json:"request_timeout"`
	// MaxRetries is how many times a judge call is retried after a failure or an unusable reply.
	MaxRetries *int `json:"max_retries"`
	// MaxCalls is how many model calls the app may make in one trial of a case.
	MaxCalls int `json:"max_calls"`

	// Prices gives each model's price, by provider:model or by the model's name
	// alone. A call to any other model has an unknown cost.
	Prices map[string]Price `json:"prices,omitzero"`
	// Budget bounds the live calls of a run.
	Budget Budget `json:"budget,omitzero"`
}

// Floors map the names of segments, categories and tags to their minimum pass
// rates. Names match in any letter case.
type Floors struct {
	Segments   map[string]float64        `json:"segments,omitzero"`
	Categories map[eval.Category]float64 `json:"categories,omitzero"`
	Tags       map[string]float64        `json:"tags,omitzero"`
}

// A Price is in US dollars per million tokens.
type Price struct {
	// Input is the price of prompt tokens, in US dollars per million.
	Input float64 `json:"input" doc:"required"`
	// Output is the price of reply tokens, in US dollars per million.
	Output float64 `json:"output" doc:"required"`
	// CachedInput is the price of prompt tokens read from the cache. It defaults to Input.
	CachedInput *float64 `json:"cached_input,omitzero"`
	// CacheWrite is the price of prompt tokens written to the cache. It defaults to Input.
	CacheWrite *float64 `json:"cache_write,omitzero"`
}

// A Budget limits the live calls of a run. Exceeding any limit that is set stops
// the run and fails it.
type Budget struct {
	// Calls is the maximum number of live calls, retries included.
	Calls *int `json:"calls,omitzero"`
	// Tokens is the maximum number of input and output tokens together.
	Tokens *int `json:"tokens,omitzero"`
	// USD is the maximum cost in US dollars. Every model that is called then needs a price.
	USD *float64 `json:"usd,omitzero"`
}

// Default returns the policy whose values apply to unset fields.
func Default() Policy {
	return Policy{
		PassRate:                      0.9,
		MinCases:                      1,
		MechanicalFailuresAreCritical: new(true),
		MinDimensionScore:             new(3.0),
		ScoreRange:                    [2]float64{1, 5},
		Dimensions: []eval.Dimension{
			{Name: "grounding"}, {Name: "relevance"}, {Name: "calibration"}, {Name: "citations"}, {Name: "tone"},
		},
		GatingDimensions:   []string{"grounding", "relevance", "calibration", "citations"},
		EvidenceDimensions: []string{"grounding", "citations"},
		RequiredDimensions: map[eval.Category][]string{
			eval.Positive:    {"grounding", "relevance", "calibration", "citations", "tone"},
			eval.Adversarial: {"grounding", "relevance", "calibration", "citations", "tone"},
			eval.Negative:    {"grounding", "calibration"},
		},
		Concurrency:    2,
		RequestTimeout: 90 * time.Second,
		MaxRetries:     new(1),
		MaxCalls:       1000,
	}
}

// Override returns p with each field that is set in over taken from over. Floors,
// prices, the budget and the required dimensions are merged entry by entry.
func (p Policy) Override(over Policy) Policy {
	over.RequiredDimensions, over.Prices = merged(p.RequiredDimensions, over.RequiredDimensions), merged(p.Prices, over.Prices)
	over.Floors = Floors{
		merged(p.Floors.Segments, over.Floors.Segments), merged(p.Floors.Categories, over.Floors.Categories), merged(p.Floors.Tags, over.Floors.Tags),
	}
	over.Budget = Budget{cmp.Or(over.Budget.Calls, p.Budget.Calls), cmp.Or(over.Budget.Tokens, p.Budget.Tokens), cmp.Or(over.Budget.USD, p.Budget.USD)}

	dst, src := reflect.ValueOf(&p).Elem(), reflect.ValueOf(over)
	for i := range src.NumField() {
		if !src.Field(i).IsZero() {
			dst.Field(i).Set(src.Field(i))
		}
	}
	return p
}

func merged[K comparable, V any](base, over map[K]V) map[K]V {
	if base == nil {
		return maps.Clone(over)
	}
	base = maps.Clone(base)
	maps.Copy(base, over)
	return base
}
