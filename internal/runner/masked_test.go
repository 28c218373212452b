package runner

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
)

// drawCheck returns a check of the given kind, from 0 to 9, with settings of its own.
func drawCheck(t *rapid.T, kind int) eval.Evaluator {
	value := rapid.SampledFrom(strings.Fields("4111 4111222233334444 pat@ example card days red private 30 [")).Draw(t, "value")
	n := rapid.IntRange(1, 40).Draw(t, "n")
	e := []eval.Evaluator{
		check.Contains(value), check.NotContains(value), check.StartsWith(value), check.ContainsAny([]string{value, "tea"}),
		check.Regex(fmt.Sprintf(`\d{%d}`, n/2+1)), check.Length(check.Characters, 0, n), check.Number(30, 0), check.Equals("card [redacted]"),
		check.Composite(nil, check.NotContains(value), check.Length(check.Words, 1, 9)),
		{Name: "own", Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
			return eval.Scored(1/float64(1+strings.Count(out.Answer, value)), "it looked for %s", value), nil
		}},
	}[kind]
	if rapid.Bool().Draw(t, "negated") {
		return check.Not(e)
	}
	return e
}

// echoApp returns an app whose model repeats the input. With inCode the request has it in
// hexadecimal, so that the reply is the model's own, and replay cannot restore it.
func echoApp(t *testing.T, inCode bool) func(context.Context, eval.Case) (eval.Output, error) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if inCode {
			body, _ = hex.DecodeString(string(body))
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(echo.Close)
	return func(ctx context.Context, c eval.Case) (eval.Output, error) {
		if inCode {
			c.Input = hex.EncodeToString([]byte(c.Input))
		}
		resp, err := (&http.Client{Transport: replay.Transport(ctx)}).Post(echo.URL+"/chat/completions", "text/plain", strings.NewReader(c.Input))
		if err != nil {
			return eval.Output{}, err
		}
		defer resp.Body.Close()
		answer, err := io.ReadAll(resp.Body)
		return eval.Output{Answer: string(answer)}, err
	}
}

// Whatever is masked, a verdict is the one that the unmasked text gets. Only on
// replay, and for a check that was not there when it was recorded, may there be none.
func TestMasksNeverChangeAVerdict(t *testing.T) {
	plain, coded, details := echoApp(t, false), echoApp(t, true), newSpool(t)

	testkit.Check(t, func(rt *rapid.T) {
		app := plain
		if rapid.Bool().Draw(rt, "in code") {
			app = coded
		}
		words := rapid.SampledFrom(strings.Fields("card 4111222233334444 pat@example.com 30 days tea"))
		input, root := strings.Join(rapid.SliceOfN(words, 1, 5).Draw(rt, "answer"), " "), t.TempDir()
		pattern := regexp.MustCompile(rapid.SampledFrom([]string{`\d{16}`, `\d+`, `\S+@\S+`, `card|days`}).Draw(rt, "pattern"))
		mask := rapid.SampledFrom([]string{"[redacted]", "<private>", "X"}).Draw(rt, "mask")
		verdict := func(mode replay.Mode, e eval.Evaluator) eval.Verdict {
			return runSuite(t, settings.Flags{Mode: mode}, root, settings.Code{
				Name: "s", Target: app, Cases: []eval.Case{{ID: "a", Input: input, Evaluators: []eval.Evaluator{e}}},
				Redact: func(s string) string { return pattern.ReplaceAllLiteralString(s, mask) },
			}, details).Cases[0].Verdict
		}
		kind := rapid.IntRange(0, 9).Draw(rt, "kind")
		for i, e := range []eval.Evaluator{drawCheck(rt, kind), drawCheck(rt, kind)} {
			want := e.Evaluate(t.Context(), eval.Case{}, eval.Output{Answer: input}).Verdict
			if want == eval.Borderline {
				want = eval.Fail
			}
			if got := verdict(replay.Replay, e); got != want && got != eval.Invalid {
				rt.Fatalf("check %d, before it is recorded: got %v, want %v or none", i, got, want)
			}
			for _, mode := range []replay.Mode{replay.Live, replay.Update, replay.Replay} {
				if got := verdict(mode, e); got != want {
					rt.Fatalf("check %d in the mode %s: got %v, want %v", i, mode, got, want)
				}
			}
		}
	})
}

func TestMasksHideNothingInData(t *testing.T) {
	type order struct {
		Took time.Duration // which encoding/json encodes, and its second version refuses
		Card string
	}
	echo, details, root := echoApp(t, true), newSpool(t), t.TempDir()
	code := settings.Code{
		Name:  "s",
		Cases: []eval.Case{{ID: "a", Input: "card 4111", Evaluators: []eval.Evaluator{check.NotContains("4111")}}},
		Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
			out, err := echo(ctx, c)
			return eval.Output{Answer: "Done.", Data: order{time.Second, out.Answer}}, err
		},
		Redact: func(s string) string { return strings.ReplaceAll(s, "4111", "[redacted]") },
	}
	for _, mode := range []replay.Mode{replay.Update, replay.Replay} {
		if got := runSuite(t, settings.Flags{Mode: mode}, root, code, details).Cases[0].Verdict; got == eval.Pass {
			t.Errorf("the leak passes in the mode %s", mode)
		}
	}
}
