package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/grade"
	"example.com/assay/judge"
	"example.com/assay/policy"
)

// A measurement is what came of one case. With err set, it was not measured.
type measurement struct {
	output *eval.Output
	scores []eval.Score
	err    error
}

// measure runs the target and then the evaluators.
func (s *Suite) measure(ctx context.Context, c *dataset.Case, tape *fixture.Tape) measurement {
	out, err := s.output(ctx, c, tape)
	if err != nil {
		return measurement{err: err}
	}
	if s.judge.client != nil {
		ctx = judge.WithModel(ctx, tape.Model(fixture.Judge, s.judge.cfg, s.judge.client))
	}
	scores := s.grade(ctx, c.Case, out, s.evaluators(c))
	return measurement{&out, scores, tape.AppErr()}
}

func (s *Suite) output(ctx context.Context, c *dataset.Case, tape *fixture.Tape) (eval.Output, error) {
	if s.cfg.Target == nil {
		return s.complete(*c.Output)
	}
	start := time.Now()
	out, err := s.cfg.Target(ctx, c.Case)
	elapsed := tape.Latency(time.Since(start))
	if callErr := tape.AppErr(); callErr != nil {
		return out, callErr // the likely cause of any error of the target's
	}
	if err != nil {
		return out, fmt.Errorf("the target failed: %w", err)
	}
	if out.LatencyMS == nil {
		out.LatencyMS = new(float64(elapsed.Microseconds()) / 1000)
	}
	return s.complete(out)
}

// complete checks an output and fills in what follows from the rest of it.
func (s *Suite) complete(out eval.Output) (eval.Output, error) {
	if err := out.Confidence.UnmarshalText([]byte(out.Confidence)); err != nil {
		return out, fmt.Errorf("the output's confidence: %w", err)
	}
	for _, amount := range []*float64{out.LatencyMS, out.CostUSD} {
		if amount != nil && (*amount < 0 || math.IsNaN(*amount) || math.IsInf(*amount, 0)) {
			return out, fmt.Errorf("the output's latency or cost is %v; want 0 or more, or none", *amount)
		}
	}
	if out.Answer == "" && out.Data != nil {
		var data strings.Builder
		enc := json.NewEncoder(&data) // the standard rules, which the user's types are written for
		enc.SetEscapeHTML(false)
		if err := enc.Encode(out.Data); err != nil {
			return out, fmt.Errorf("the output's Data: %w", err)
		}
		out.Answer = strings.TrimSpace(data.String())
	}
	out.Declined = out.Declined || out.Confidence == eval.None ||
		slices.ContainsFunc(s.declines, func(re *regexp.Regexp) bool { return re.MatchString(out.Answer) })
	return out, nil
}

// grade runs the deterministic checks, and then the judges that are still worth paying for.
func (s *Suite) grade(ctx context.Context, c eval.Case, out eval.Output, evaluators []eval.Evaluator) []eval.Score {
	if len(out.Citations) > 0 {
		evaluators = slices.Insert(evaluators, 0, check.KnownCitations())
	}
	scores := make([]eval.Score, len(evaluators))
	for i, e := range evaluators {
		scores[i] = eval.Score{
			Name: e.String(), Type: e.Type, Verdict: eval.Skipped, Severity: e.Severity, Judged: true,
			Reasoning: "not called, because a check had already failed the case",
		}
	}
	grade.Into(ctx, scores, evaluators, func(e eval.Evaluator) bool { return e.Needs == 0 }, c, out)
	sofar := s.worst(c, scores)
	grade.Into(ctx, scores, evaluators, func(e eval.Evaluator) bool {
		// A tolerated failure must not hide one that would fail the run.
		return e.Needs != 0 && (sofar == policy.Pass || sofar == policy.Miss && e.Severity == eval.Critical)
	}, c, out)
	return scores
}

// worst returns the worst outcome among the gating scores that are in, or Pass.
func (s *Suite) worst(c eval.Case, scores []eval.Score) policy.Outcome {
	outcome := policy.Pass
	for i, score := range scores {
		if score.Verdict != eval.Skipped && score.Severity != eval.Report {
			outcome = min(outcome, s.policy.Classify(c, scores[i:i+1]))
		}
	}
	return outcome
}
