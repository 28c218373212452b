package grade

import (
	"bytes"
	"context"
	jsonv1 "encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// A maskedGrader runs the deterministic checks of a trial whose recorded reply is
// masked, so that masking cannot change a verdict. While recording, it stores each
// verdict on the original output that replay could not reproduce. On replay it
// returns the stored verdict, or an invalid score if one is needed and missing.
type maskedGrader struct{ tape *replay.Tape }

// unaffected reports whether a check's verdict is the same whatever text the masks in out hide.
func (g maskedGrader) unaffected(notes evalkit.Notes, out eval.Output) bool {
	couldBeMask := func(seen string) bool {
		part := strings.ToLower(seen)
		return g.tape.Masks.OwnMasks && !strings.Contains(out.Answer, mask.Marker) ||
			part != "" && strings.Contains(mask.Marker, part) || strings.ContainsAny(part, "[]") //nolint:gocritic // it asks whether part is inside the marker
	}
	return notes.Bounded && !slices.ContainsFunc(notes.Seen, couldBeMask)
}

// A maskedOutput is an output as replay will see it.
type maskedOutput struct {
	eval.Output
	text    string // the output as JSON, without the latency and cost, which vary between runs
	changed bool
	// hasMarker reports that the output contained [mask.Marker] before it was masked.
	hasMarker bool
}

var lenient = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// rawStates decodes a state as it is, since a float64 would round a long id.
var rawStates = json.WithUnmarshalers(json.UnmarshalFunc(func(data []byte, state *any) error {
	*state = jsonv1.RawMessage(bytes.Clone(data))
	return nil
}))

func maskOutput(out eval.Output, tape *replay.Tape) (m maskedOutput, err error) {
	stable := out
	stable.LatencyMS, stable.CostUSD = nil, nil
	data, err := json.Marshal(stable, lenient)
	if err != nil {
		return m, err
	}
	structured, err := evalkit.DataText(out.Data)
	if err != nil {
		return m, err
	}
	scrubbed := tape.Masks.JSON(data)
	m = maskedOutput{text: string(scrubbed) + tape.Masks.Text(structured), hasMarker: bytes.Contains(data, []byte(mask.Marker))}
	m.changed = m.text != string(data)+structured
	err = json.Unmarshal(scrubbed, &m.Output, lenient, rawStates)
	m.Data, m.LatencyMS, m.CostUSD = out.Data, out.LatencyMS, out.CostUSD
	return m, err
}

func (g maskedGrader) evaluate(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output) eval.Score {
	masked, err := maskOutput(out, g.tape)
	switch {
	case err != nil:
		return unmeasured(e, fmt.Errorf("masking the output: %w", err))
	case g.tape.Masking() == replay.StoredMasked:
		return g.record(ctx, e, c, out, masked)
	}
	return g.replay(ctx, e, c, out, masked)
}

func (g maskedGrader) record(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output, masked maskedOutput) eval.Score {
	score := e.Evaluate(ctx, c, out)
	if masked.hasMarker && !strings.Contains(c.Input, mask.Marker) {
		return score // store nothing: replay could not tell the app's own mask from ours, or notice if the app stopped masking
	}
	if !masked.changed {
		g.tape.Remember("", masked.text, "no mask reached the output")
		return score
	}
	onMasked, notes := evalkit.WithNotes(ctx, e, c, masked.Output)
	same := onMasked.Verdict == score.Verdict && onMasked.Value == score.Value
	if score.Verdict != eval.Invalid && (!same || !g.unaffected(notes, masked.Output)) {
		g.tape.Remember(e.String(), material(masked, onMasked, notes), fmt.Sprint(score.Verdict, " ", score.Value))
	}
	if same {
		return onMasked // its reasoning quotes masked text, so an excerpt cannot leak part of a secret
	}
	return score
}

func (g maskedGrader) replay(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output, masked maskedOutput) eval.Score {
	score, notes := evalkit.WithNotes(ctx, e, c, out)
	if _, whole := g.tape.Recall("", masked.text); whole && !masked.changed {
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
	recorded, _ := g.tape.Recall(e.String(), material(masked, onMasked, notes))
	if _, err := fmt.Sscan(recorded, &verdict, &value); err != nil {
		if g.unaffected(notes, out) {
			return score
		}
		g.tape.WantOriginal()
		return unmeasured(e, replay.ErrMasked)
	}
	if verdict == eval.Pass.String() && score.Verdict != eval.Pass && notes.Compared != nil && !g.masksExplain(notes.Compared) {
		g.tape.WantOriginal()
		return unmeasured(e, fmt.Errorf("it passed when it was recorded, but now %s\n%w", score.Reasoning, replay.ErrMasked))
	}
	if verdict != score.Verdict.String() || value != score.Value {
		_ = score.Verdict.UnmarshalText([]byte(verdict)) // any other word is invalid
		score.Value, score.Hits, score.Misses = value, nil, nil
		score.Reasoning = fmt.Sprintf("its verdict was %q when the reply was recorded, on text that is masked there", verdict)
	}
	return score
}

// material returns the key under which a check's verdict is stored. A function
// cannot be compared, so the check is identified by its settings and by its score
// for the masked output.
func material(masked maskedOutput, s eval.Score, notes evalkit.Notes) string {
	return fmt.Sprintln(masked.text, notes.Settings, s.Type, s.Verdict, s.Value, s.Reasoning, s.Hits, s.Misses)
}

func unmeasured(e eval.Evaluator, err error) eval.Score {
	e.Run = func(context.Context, eval.Case, eval.Output) (eval.Score, error) { return eval.Score{}, err }
	return e.Evaluate(context.Background(), eval.Case{}, eval.Output{})
}

// AsReplayed returns r with its outputs masked as they will be on replay, so that
// recording and replay produce the same mutants.
func AsReplayed(r *drive.Result, tape *replay.Tape) *drive.Result {
	if tape.Masking() == replay.Unmasked {
		return r
	}
	masked := func(out eval.Output) eval.Output {
		if masked, err := maskOutput(out, tape); err == nil {
			return masked.Output
		}
		return out
	}
	r = &drive.Result{Output: masked(r.Output), Steps: slices.Clone(r.Steps), Ended: r.Ended}
	for i := range r.Steps {
		r.Steps[i].Output = masked(r.Steps[i].Output)
	}
	return r
}
