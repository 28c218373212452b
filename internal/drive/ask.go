package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay"
)

// ask runs the app on c or, if there is none, takes c's own output.
func (p Plan) ask(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	if p.App == nil {
		return p.complete(c, *c.Output)
	}
	stop, toolCalls := tape.Stopwatch(), tape.WatchTools()
	out, err := p.session.Ask(ctx, c)
	elapsed, usd := stop()
	if callErr := tape.AppErr(); callErr != nil {
		return out, callErr // takes precedence, as it probably caused any error from the target
	}
	if err != nil {
		return out, fmt.Errorf("the target failed: %w", err)
	}
	if out.LatencyMS == nil {
		out.LatencyMS = new(float64(elapsed.Microseconds()) / 1000)
	}
	if out.ToolCalls == nil && len(out.Transcript) == 0 {
		out.ToolCalls = toolCalls(p.ChecksTools)
	}
	out.CostUSD = cmp.Or(out.CostUSD, usd)
	return p.complete(c, out)
}

// complete validates an output, and fills in Answer and Declined from its other fields.
func (p Plan) complete(c eval.Case, out eval.Output) (eval.Output, error) {
	if err := out.Confidence.UnmarshalText([]byte(out.Confidence)); err != nil {
		return out, fmt.Errorf("the output's confidence: %w", err)
	}
	for _, amount := range []*float64{out.LatencyMS, out.CostUSD} {
		if amount != nil && (*amount < 0 || math.IsNaN(*amount) || math.IsInf(*amount, 0)) {
			return out, fmt.Errorf("the output's latency or cost is %v; want 0 or more, or none", *amount)
		}
	}
	for i, m := range out.Transcript { // a transcript built in Go has not been validated by decoding
		if !slices.Contains([]string{"system", "user", "assistant", "tool"}, m.Role) {
			return out, fmt.Errorf("message %d of the output's transcript has the role %q; want system, user, assistant or tool", i+1, m.Role)
		}
	}
	if now, before := reflect.ValueOf(out.State), reflect.ValueOf(out.InitialState); (now.Kind() == reflect.Map || now.Kind() == reflect.Pointer) &&
		now.Kind() == before.Kind() && !now.IsNil() && now.Pointer() == before.Pointer() {
		return out, errors.New("the output's State and InitialState are one value, so no change could show; copy it before the app runs, or give the session a State")
	}
	for _, state := range []*any{&out.State, &out.InitialState} {
		var err error
		if *state, err = evalkit.Snapshot(*state); err != nil {
			return out, err
		}
	}
	if out.Answer == "" {
		var err error
		if out.Answer, err = evalkit.DataText(out.Data); err != nil {
			return out, err
		}
	}
	if out.Answer == "" {
		out.Answer = evalkit.Messages(c, out).FinalText()
	}
	out.Declined = out.Declined || out.Confidence == eval.None || slices.ContainsFunc(p.declines, func(pattern *phrase.Pattern) bool {
		answer, _ := phrase.AfterReasoning(out.Answer)
		_, found := pattern.FindLoosely(answer)
		return found
	})
	return out, nil
}
