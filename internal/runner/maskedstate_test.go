package runner

import (
	"context"
	"regexp"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
)

func TestMasksNeverChangeAVerdictOnTheState(t *testing.T) {
	const given, onFile = "new@example.com", "old@example.com"
	echo, details, address := echoApp(t, true), newSpool(t), regexp.MustCompile(`\w+@example\.com`)
	for _, test := range []struct {
		check       eval.Evaluator
		want, buggy eval.Verdict // the second is on replay, once the app overwrites the address on file
	}{
		{check.State("$.contact", `"new@example.com"`), eval.Pass, eval.Pass},
		{check.State("$.contact", `"other@example.com"`), eval.Fail, eval.Fail},
		{check.State("$.contact", `"[redacted]"`), eval.Fail, eval.Fail},
		{check.State("$.visits['new@example.com']", "9007199254740993"), eval.Pass, eval.Pass},
		{check.State("$.visits['new@example.com']", ""), eval.Pass, eval.Pass},
		{check.State("$.visits", `{"new@example.com": 9007199254740992}`), eval.Fail, eval.Fail},
		{check.State("$.visits", `{"new@example.com": 9007199254740993}`), eval.Pass, eval.Pass},
		{check.StateUnchanged("$.contact"), eval.Fail, eval.Fail},
		// The bug leaves the masked output as it was, so the stored pass must not be believed.
		{check.State("$.billing", `"old@example.com"`), eval.Pass, eval.Invalid},
		{check.StateUnchanged("", "$.contact", "$.visits"), eval.Pass, eval.Invalid},
	} {
		root := t.TempDir()
		for _, run := range []struct {
			mode    replay.Mode
			billing string
			want    eval.Verdict
		}{{replay.Update, onFile, test.want}, {replay.Replay, onFile, test.want}, {replay.Replay, "bug@example.com", test.buggy}} {
			got := runSuite(t, settings.Flags{Mode: run.mode}, root, settings.Code{
				Name: "s", Cases: []eval.Case{{ID: "a", Input: given, Evaluators: []eval.Evaluator{test.check}}},
				Redact: func(s string) string { return address.ReplaceAllLiteralString(s, "[redacted]") },
				Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
					out, err := echo(ctx, c)
					out.InitialState = map[string]any{"contact": onFile, "billing": onFile}
					out.State = map[string]any{"contact": out.Answer, "billing": run.billing, "visits": map[string]int64{out.Answer: 9007199254740993}}
					return out, err
				},
			}, details).Cases[0]
			if got.Verdict != run.want {
				t.Errorf("%s, billing %s: got %v (%s), want %v", run.mode, run.billing, got.Verdict, got.Reason, run.want)
			}
		}
	}
}
