package policy

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

// An Error is a mistake in one setting of a policy.
type Error struct {
	Key     string // the setting, as policy.yaml spells it
	Problem string // what is wrong, and how to fix it
}

// Error returns the key and the problem.
func (e *Error) Error() string { return e.Key + ": " + e.Problem }

// Validate reports every mistake in p, each as an [*Error], joined by [errors.Join].
func (p Policy) Validate() error {
	var v validator
	v.share("pass_rate", &p.PassRate)
	v.share("min_corrected_rate", p.MinCorrectedRate)
	v.share("min_caught", p.MinCaught)
	for _, f := range p.Floors.list() {
		v.share("floors", &f.bar)
	}
	v.want(p.MinKappa == nil || *p.MinKappa > 0 && *p.MinKappa <= 1, "min_kappa", "want a kappa above 0, which is chance, and at most 1")
	v.want(slices.Contains([]Regression{"", AnyRegression, SignificantRegression}, p.FailOnRegression), "fail_on_regression", "want any or significant")
	v.want(p.MinCases >= 1, "min_cases", "want at least 1")
	v.want(p.MechanicalFailuresAreCritical != nil, "mechanical_failures_are_critical", "want true or false")
	v.want(p.Concurrency >= 1, "concurrency", "want at least 1")
	v.want(p.RequestTimeout > 0, "request_timeout", "want a duration above 0, such as 90s")
	v.want(p.MaxRetries != nil && *p.MaxRetries >= 0, "max_retries", "want 0 or more")
	v.want(p.MaxCalls >= 1, "max_calls", "want at least 1")
	for _, pattern := range p.DeclinePatterns {
		re, err := regexp.Compile(pattern)
		if v.want(err == nil, "decline_patterns", "%v", err) {
			v.want(!re.MatchString(""), "decline_patterns", "%q matches a blank answer; make it need some text", pattern)
		}
	}
	lo, hi := p.ScoreRange[0], p.ScoreRange[1]
	if v.want(lo < hi && !math.IsInf(hi-lo, 0), "score_range", "want the lowest rating and then a higher one, such as [1, 5]") {
		bar := p.MinDimensionScore
		v.want(bar != nil && *bar > lo && *bar <= hi, "min_dimension_score",
			"want a rating above %v, which every answer earns, and at most %v (see score_range)", lo, hi)
	}
	err := eval.Guidance{Examples: p.Examples}.Validate()
	v.want(err == nil, "examples", "%v", err)
	v.dimensions(p)
	v.money(p)
	return errors.Join(v.errs...)
}

type validator struct{ errs []error }

func (v *validator) want(ok bool, key, format string, args ...any) bool {
	if !ok {
		v.errs = append(v.errs, &Error{key, fmt.Sprintf(format, args...)})
	}
	return ok
}

func (v *validator) share(key string, f *float64) {
	if f != nil {
		v.want(*f > 0 && *f <= 1, key, "%v is not above 0 and at most 1; write 90%% as 0.9", *f)
	}
}

func (v *validator) money(p Policy) {
	amount := func(f *float64) bool { return f == nil || *f >= 0 && !math.IsInf(*f, 0) }
	for _, model := range slices.Sorted(maps.Keys(p.Prices)) {
		price := p.Prices[model]
		v.want(amount(&price.Input) && amount(&price.Output) && amount(price.CachedInput) && amount(price.CacheWrite),
			"prices", "want 0 or more for each price of %s", model)
	}
	b := p.Budget
	v.want(amount(b.USD) && (b.Calls == nil || *b.Calls >= 0) && (b.Tokens == nil || *b.Tokens >= 0), "budget", "want 0 or more")
}

func (v *validator) dimensions(p Policy) {
	var names, required []string
	for _, d := range p.Dimensions {
		names = append(names, d.Name)
	}
	known := func(key string, list []string) {
		for i, name := range list {
			v.want(slices.Contains(names, name), key, "%q is not in dimensions; %s", name, naming.Suggest(name, names))
			v.want(!slices.Contains(list[:i], name), key, "%q is listed twice; remove one", name)
		}
	}
	known("dimensions", names)
	known("gating_dimensions", p.GatingDimensions)
	known("evidence_dimensions", p.EvidenceDimensions)
	for _, category := range slices.Sorted(maps.Keys(p.RequiredDimensions)) {
		v.want(slices.Contains([]eval.Category{eval.Positive, eval.Negative, eval.Adversarial}, category),
			"required_dimensions", "%q is not a category; use positive, negative or adversarial", category)
		known("required_dimensions", p.RequiredDimensions[category])
		required = append(required, p.RequiredDimensions[category]...)
	}
	builtin := Default().Dimensions
	for _, d := range p.Dimensions {
		if slices.Contains(builtin, eval.Dimension{Name: d.Name}) {
			continue
		}
		v.want(d.Name != "" && !strings.ContainsFunc(d.Name, unicode.IsSpace), "dimensions", "%q is no name; use one word, or join words with _", d.Name)
		if v.want(!text.Blank(d.Question), "dimensions", "%q is not built in; write it as {name: %s, question: ...}", d.Name, d.Name) {
			v.want(slices.Contains(required, d.Name), "dimensions", "%q would never be rated; add it to a category in required_dimensions", d.Name)
		}
	}
}
