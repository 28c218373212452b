package evalkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// Transform returns the output that cmd prints, given a case and out. It keeps out's
// latency and cost, unless cmd gives others.
func Transform(ctx context.Context, cmd process.Command, c any, out eval.Output) (changed eval.Output, _ error) {
	printed, err := cmd.Run(ctx, struct {
		Case   any         `json:"case"`
		Output eval.Output `json:"output"`
	}{c, out})
	if err != nil {
		return out, fmt.Errorf("its transform: %w", err)
	}
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, printed)
	if err != nil || n.Kind != strict.Map || !n.Has("answer") {
		return out, fmt.Errorf(`its transform printed %s; want an output object, such as {"answer": "Hello"}`, wording.Quote(string(printed)))
	}
	if d := strict.NewDecoder(""); !d.Decode(&n, &changed) {
		return out, fmt.Errorf("in what its transform printed: %w", errors.Unwrap(d.Errors()[0]))
	}
	changed.LatencyMS, changed.CostUSD = cmp.Or(changed.LatencyMS, out.LatencyMS), cmp.Or(changed.CostUSD, out.CostUSD)
	return changed, nil
}
