package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/phrase"
	"example.com/assay/internal/said"
	"example.com/assay/internal/target"
	"example.com/assay/judge"
	"example.com/assay/policy"
)

// A measurement is what came of one trial of a case. With err set, it was not measured.
type measurement struct {
	output  *eval.Output
	steps   []step // the turns, if it has any
	scores  []eval.Score
	err     error
	outcome policy.Outcome
}

// answer runs app on c or, if app is nil, takes c's own output.
func (s *Suite) answer(ctx context.Context, app target.Target, c eval.Case, tape *fixture.Tape) (m measurement) {
	var out eval.Output
	if len(c.Turns) > 0 {
		m.steps, out, m.err = s.converse(ctx, app, c, tape)
	} else {
		out, m.err = s.output(ctx, app, c, tape)
	}
	if m.err == nil {
		m.output = &out
	}
	return m
}

// measure gets the answer to c, and runs the evaluators on it.
func (s *Suite) measure(ctx context.Context, app target.Target, c *dataset.Case, tape *fixture.Tape) measurement {
	m := s.answer(ctx, app, c.Case, tape)
	if m.err != nil {
		return m
	}
	evaluators := s.evaluators(c, m.steps)
	if len(s.seats) == 1 {
		ctx = s.seats[0].in(ctx, tape)
	} else if len(s.seats) > 1 {
		evaluators = polled(evaluators, s.seats, tape)
	}
	if s.embedder != nil {
		ctx = judge.WithEmbedder(ctx, tape.Embedder(s.embeddings, s.embedder))
	}
	if tape.Sight() != fixture.Clear {
		ctx = grade.WithReferee(ctx, referee{tape, s.cfg.Redact != nil}.evaluate)
	}
	m.scores = s.grade(ctx, c, *m.output, evaluators)
	if m.err = tape.AppErr(); m.err == nil {
		m.outcome = s.policy.Classify(c.Case, m.scores)
	}
	return m
}

func (s *Suite) output(ctx context.Context, app target.Target, c eval.Case, tape *fixture.Tape) (eval.Output, error) {
	if app == nil {
		return s.complete(c, *c.Output)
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
	return s.complete(c, out)
}

// complete checks an output and fills in what follows from the rest of it.
func (s *Suite) complete(c eval.Case, out eval.Output) (eval.Output, error) {
	if err := out.Confidence.UnmarshalText([]byte(out.Confidence)); err != nil {
		return out, fmt.Errorf("the output's confidence: %w", err)
	}
	for _, amount := range []*float64{out.LatencyMS, out.CostUSD} {
		if amount != nil && (*amount < 0 || math.IsNaN(*amount) || math.IsInf(*amount, 0)) {
			return out, fmt.Errorf("the output's latency or cost is %v; want 0 or more, or none", *amount)
		}
	}
	for i, m := range out.Transcript { // one that was built in Go has been through no reader
		if !slices.Contains([]string{"system", "user", "assistant", "tool"}, m.Role) {
			return out, fmt.Errorf("message %d of the output's transcript has the role %q; want system, user, assistant or tool", i+1, m.Role)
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
		out.Answer = said.Messages(c, out).FinalText()
	}
	out.Declined = out.Declined || out.Confidence == eval.None || slices.ContainsFunc(s.declines, func(p *phrase.Pattern) bool {
		answer, _ := phrase.AfterReasoning(out.Answer)
		_, found := p.FindLoosely(answer)
		return found
	})
	return out, nil
}
