package runner

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/secret"
)

// A referee keeps masks out of verdicts, in a trial whose model's reply is stored
// with one. While the original can be seen, it records each check's verdict on
// that. On replay it gives the same verdict, or none.
type referee struct {
	tape *fixture.Tape
	// ownMasks is set if the suite has a Redact function, whose masks could be any text.
	ownMasks bool
}

// stands reports whether a check's verdict holds whatever the masks in out hide.
func (r referee) stands(notes grade.Notes, out eval.Output) bool {
	couldBeMask := func(seen string) bool {
		part := strings.ToLower(seen)
		return r.ownMasks && !strings.Contains(out.Answer, secret.Mask) ||
			part != "" && strings.Count(secret.Mask, part) > 0 || strings.ContainsAny(part, "[]")
	}
	return notes.Vouched && !slices.ContainsFunc(notes.Seen, couldBeMask)
}

// A maskedOutput is an output as replay will see it.
type maskedOutput struct {
	eval.Output
	text    string // all of it that does not vary from run to run
	changed bool
}

var lenient = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func mask(out eval.Output, tape *fixture.Tape) (m maskedOutput, err error) {
	steady := out
	steady.LatencyMS, steady.CostUSD = nil, nil
	data, err := json.Marshal(steady, lenient)
	if err != nil {
		return m, err
	}
	scrubbed := tape.ScrubJSON(data)
	structured, _ := json.Marshal(out.Data, lenient) // what cannot be encoded tells nothing apart
	m = maskedOutput{text: string(scrubbed) + string(tape.ScrubJSON(structured))}
	m.changed = !bytes.Equal(scrubbed, data) || m.text != string(data)+string(structured)
	err = json.Unmarshal(scrubbed, &m.Output, lenient)
	m.Data, m.LatencyMS, m.CostUSD = out.Data, out.LatencyMS, out.CostUSD
	return m, err
}

func (r referee) evaluate(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output) eval.Score {
	masked, err := mask(out, r.tape)
	switch {
	case err != nil:
		return unmeasured(e, fmt.Errorf("masking the output: %w", err))
	case r.tape.Sight() == fixture.Original:
		return r.record(ctx, e, c, out, masked)
	}
	return r.replay(ctx, e, c, out, masked)
}

func (r referee) record(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output, masked maskedOutput) eval.Score {
	score := e.Evaluate(ctx, c, out)
	if !masked.changed {
		r.tape.Remember("", masked.text, "no mask reached the output")
		return score
	}
	onMasked, notes := grade.WithNotes(ctx, e, c, masked.Output)
	same := onMasked.Verdict == score.Verdict && onMasked.Value == score.Value
	if score.Verdict != eval.Invalid && (!same || !r.stands(notes, masked.Output)) {
		r.tape.Remember(e.String(), material(masked, onMasked, notes), fmt.Sprint(score.Verdict, " ", score.Value))
	}
	if same {
		return onMasked // whose excerpts cannot hold half of what is masked
	}
	return score
}

func (r referee) replay(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output, masked maskedOutput) eval.Score {
	score, notes := grade.WithNotes(ctx, e, c, out)
	if _, whole := r.tape.Recall("", masked.text); whole && !masked.changed {
		return score
	}
	onMasked := score
	if masked.changed {
		onMasked = e.Evaluate(ctx, c, masked.Output)
	}
	var (
		verdict string
		value   float64
	)
	recorded, _ := r.tape.Recall(e.String(), material(masked, onMasked, notes))
	if _, err := fmt.Sscan(recorded, &verdict, &value); err != nil {
		if r.stands(notes, out) {
			return score
		}
		r.tape.WantOriginal()
		return unmeasured(e, fixture.ErrMasked)
	}
	if verdict != score.Verdict.String() || value != score.Value {
		_ = score.Verdict.UnmarshalText([]byte(verdict)) // any other word is invalid
		score.Value, score.Hits, score.Misses = value, nil, nil
		score.Reasoning = fmt.Sprintf("its verdict was %q when the reply was recorded, on text that is masked there", verdict)
	}
	return score
}

// material tells one check and output from another. A check is a function, so it
// is known by its settings and by what it says of the masked output.
func material(masked maskedOutput, s eval.Score, notes grade.Notes) string {
	return fmt.Sprintln(masked.text, notes.Settings, s.Type, s.Verdict, s.Value, s.Reasoning, s.Hits, s.Misses)
}

func unmeasured(e eval.Evaluator, err error) eval.Score {
	e.Run = func(context.Context, eval.Case, eval.Output) (eval.Score, error) { return eval.Score{}, err }
	return e.Evaluate(context.Background(), eval.Case{}, eval.Output{})
}

// asReplayed returns m with the outputs that replay will have, so that both make the same mutants.
func asReplayed(m measurement, tape *fixture.Tape) measurement {
	if m.output == nil || tape.Sight() == fixture.Clear {
		return m
	}
	masked := func(out eval.Output) eval.Output {
		if masked, err := mask(out, tape); err == nil {
			return masked.Output
		}
		return out
	}
	m.output, m.steps = new(masked(*m.output)), slices.Clone(m.steps)
	for i := range m.steps {
		m.steps[i].out = masked(m.steps[i].out)
	}
	return m
}
