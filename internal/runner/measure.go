package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/target"
	"example.com/assay/judge"
)

// A measurement is what came of one case. With err set, it was not measured.
type measurement struct {
	output *eval.Output
	scores []eval.Score
	err    error
}

// measure runs the target and then the evaluators.
func (s *Suite) measure(ctx context.Context, c *dataset.Case, tape *fixture.Tape) measurement {
	var (
		out   eval.Output
		steps []step
		err   error
	)
	if len(c.Turns) > 0 {
		steps, out, err = s.converse(ctx, s.target(c), c.Case, tape)
	} else {
		out, err = s.output(ctx, s.target(c), c.Case, tape)
	}
	if err != nil {
		return measurement{err: err}
	}
	if s.judge.client != nil {
		ctx = judge.WithModel(ctx, tape.Model(fixture.Judge, s.judge.cfg, s.judge.client))
	}
	if s.embedder != nil {
		ctx = judge.WithEmbedder(ctx, tape.Embedder(s.embeddings, s.embedder))
	}
	scores := s.grade(ctx, c.Case, out, s.evaluators(c, steps))
	return measurement{&out, scores, tape.AppErr()}
}

func (s *Suite) output(ctx context.Context, app target.Target, c eval.Case, tape *fixture.Tape) (eval.Output, error) {
	if app == nil {
		return s.complete(*c.Output)
	}
	stop := tape.Stopwatch()
	out, err := app.Run(ctx, c, tape)
	elapsed, usd := stop()
	if callErr := tape.AppErr(); callErr != nil {
		return out, callErr // the likely cause of any error of the target's
	}
	if err != nil {
		return out, fmt.Errorf("the target failed: %w", err)
	}
	if out.LatencyMS == nil {
		out.LatencyMS = new(float64(elapsed.Microseconds()) / 1000)
	}
	out.CostUSD = cmp.Or(out.CostUSD, usd)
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
	if out.Answer == "" {
		out.Answer = out.Transcript.FinalText()
	}
	out.Declined = out.Declined || out.Confidence == eval.None ||
		slices.ContainsFunc(s.declines, func(re *regexp.Regexp) bool { return re.MatchString(out.Answer) })
	return out, nil
}
