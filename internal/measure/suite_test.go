package measure_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/grade/mutate"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// inOrder runs trials one after another, on the caller's goroutine.
type inOrder struct{}

func (inOrder) Each(n int, trial func(int)) {
	for i := range n {
		trial(i)
	}
}

func (inOrder) Guard(ctx context.Context, _ *replay.Tape, _ time.Duration, code func(context.Context)) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the guard caught %v", p)
		}
	}()
	code(ctx)
	return nil
}

// A pass is one run of the suite named s.
type pass struct {
	root                string // by default a new folder
	run                 settings.Run
	code                settings.Code
	filtered, keepStale bool
	disputed            []string
}

func (p pass) measure(ctx context.Context, t *testing.T) *report.Suite {
	t.Helper()
	if p.root == "" {
		p.root = t.TempDir()
	}
	if p.run.Mode == "" {
		p.run.Mode = replay.Replay
	}
	p.code.Name = "s"
	loaded, err := plan.Load(p.run, p.root, p.code, plan.Options{})
	testkit.Must(t, err)
	loaded.KeepStale = p.keepStale
	details, err := spool.New("")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = details.Close() })

	command := func(name string, update bool) string { return fmt.Sprintf("run %q, update %v", name, update) }
	suite, stop := measure.Start(ctx, loaded, measure.Options{Spool: details, Command: command}, inOrder{})
	defer stop()
	var results []*report.Case
	for _, c := range loaded.Cases {
		results = append(results, suite.Case(ctx, c, c.ID))
	}
	return measure.Finish(loaded, suite.Conclude(ctx, results, p.filtered, p.disputed), new(replay.Shared))
}

func passOver(cases ...eval.Case) pass { return pass{code: settings.Code{Cases: cases}} }

// wantsYes returns a case that is a miss unless its answer has the word yes.
func wantsYes(id, answer string) eval.Case {
	return eval.Case{ID: id, Input: "About " + id, Output: &eval.Output{Answer: answer}, Evaluators: []eval.Evaluator{check.Contains("yes").WithSeverity(eval.Miss)}}
}

// judgedPass returns a pass in which model judges a case for each id.
func judgedPass(root string, mode replay.Mode, model llm.Model, ids ...string) pass {
	p := pass{root: root, run: settings.Run{Mode: mode}, code: settings.Code{Judge: llm.Config{Model: "fake:judge", Client: model}}}
	for _, id := range ids {
		c := wantsYes(id, "yes")
		c.Evaluators = append(c.Evaluators, judge.Prompt("Is it right?"))
		p.code.Cases = append(p.code.Cases, c)
	}
	return p
}

func storedDetail(t *testing.T, c *report.Case) (d report.Detail) {
	data, err := c.JSON(nil)
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(data, &d))
	return d
}

func TestTrialsAreSummedUp(t *testing.T) {
	c := wantsYes("a", "")
	c.Output, c.Outputs = nil, []eval.Output{{Answer: "yes", LatencyMS: new(1.0), CostUSD: new(1.0)}, {Answer: "no", LatencyMS: new(2.0)}, {Answer: "nor", LatencyMS: new(6.0)}}
	for _, test := range []struct {
		quorum        eval.Quorum
		want          policy.Outcome
		shown, reason string
		others        [2]int
	}{
		{eval.Any, policy.Pass, "yes", "", [2]int{2, 3}},
		{2, policy.Miss, "no", "1 of 3 trials passed, and 2 must; in trial 2:", [2]int{1, 3}},
	} {
		c.Trials.Pass = test.quorum
		got := passOver(c).measure(t.Context(), t).Cases[0]
		reason, _, _ := strings.Cut(got.Reason, "\n")
		if got.Outcome() != test.want || reason != test.reason || fmt.Sprint(got.Trials) != "[pass miss miss]" || *got.LatencyMS != 3 || got.CostUSD != nil {
			t.Errorf("with a quorum of %d, got %+v", test.quorum, got.Summary)
		}
		if d := storedDetail(t, got); d.Output.Answer != test.shown || [2]int{d.OtherTrials[0].Number, d.OtherTrials[1].Number} != test.others {
			t.Errorf("with a quorum of %d, it shows %q beside %+v", test.quorum, d.Output.Answer, d.OtherTrials)
		}
	}
}

func TestATrialThatWasNotMeasuredIsNeverOutvoted(t *testing.T) {
	for want, fail := range map[string]func() error{
		"the target failed: no database": func() error { return errors.New("no database") },
		"the guard caught a slip":        func() error { panic("a slip") },
	} {
		p, calls := passOver(wantsYes("a", "")), 0
		p.code.Trials = eval.Trials{Count: 3, Pass: eval.Any}
		p.code.Target = func(context.Context, eval.Case) (out eval.Output, err error) {
			if calls++; calls == 2 {
				err = fail()
			}
			return eval.Output{Answer: "yes"}, err
		}
		s := p.measure(t.Context(), t)
		if c := s.Cases[0]; s.Verdict != report.Fail || c.Outcome() != policy.Invalid || c.Rerun != `run "a", update false` || c.Record != "" {
			t.Errorf("got %v with %+v", s.Verdict, c.Summary)
		}
		testkit.Contains(t, s.Cases[0].Reason, "2 of 3 trials passed, and one that is invalid is never outvoted; in trial 2:\n"+want)
	}
}

func TestWhatIsStoredIsMaskedAndBounded(t *testing.T) {
	c := wantsYes("a", "card 4242")
	c.Evaluators = []eval.Evaluator{{Name: "wordy", Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
		return eval.Failed("%s", strings.Repeat(out.Answer, 1000)), nil
	}}}
	p := passOver(c)
	p.code.Redact = strings.NewReplacer("4242", "####").Replace
	got := p.measure(t.Context(), t).Cases[0]
	stored, err := got.JSON(nil)
	testkit.Must(t, err)
	if strings.Contains(string(stored), "4242") || storedDetail(t, got).Output.Answer != "card ####" || len(got.Reason) > 2100 || got.Detail != nil {
		t.Errorf("the reason has %d bytes, and this is stored: %.300s", len(got.Reason), stored)
	}
}

func TestAMissingRecordingSaysHowToRecordIt(t *testing.T) {
	root, model := t.TempDir(), judgefake.Script(judgefake.Score(1))
	s := judgedPass(root, replay.Replay, model, "a").measure(t.Context(), t)
	if c := s.Cases[0]; c.Outcome() != policy.Invalid || c.Record != `run "a", update true` || len(c.Planned) != 1 || s.Record != `run "", update true` {
		t.Errorf("got %+v, and %q for the suite", c.Summary, s.Record)
	}
	judgedPass(root, replay.Update, model, "a").measure(t.Context(), t)
	s = judgedPass(root, replay.Replay, model, "a").measure(t.Context(), t)
	if calls := len(model.Requests()); s.Verdict != report.Pass || s.Record != "" || s.Usage.Judge.Replayed.Calls != 1 || calls != 1 {
		t.Errorf("once recorded, got %v with %+v after %d live calls", s.Verdict, s.Usage, calls)
	}
}

func TestOnlyAWholeRecordingRunRemovesRecordings(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*pass)
		want   string
	}{
		"a case has left":         {func(*pass) {}, "a"},
		"a case has no judge now": {func(p *pass) { p.code.Cases[0] = wantsYes("a", "yes") }, "a"},
		"the same, refreshed":     {func(p *pass) { p.code.Cases[0], p.run.Mode = wantsYes("a", "yes"), replay.Refresh }, ""},
		"its judge was skipped":   {func(p *pass) { p.code.Cases[0].Output.Answer = "no" }, "a"},
		"a run that keeps them":   {func(p *pass) { p.code.Cases[0], p.keepStale = wantsYes("a", "yes"), true }, "a gone"},
		"a replay":                {func(p *pass) { p.run.Mode = replay.Replay }, "a gone"},
		"a filtered run":          {func(p *pass) { p.filtered = true }, "a gone"},
		"a run with a problem":    {func(p *pass) { p.disputed = []string{"a"} }, "a gone"},
	} {
		root := t.TempDir()
		judgedPass(root, replay.Update, judgefake.Score(1), "a", "gone").measure(t.Context(), t)
		p := judgedPass(root, replay.Update, judgefake.Score(1), "a")
		test.change(&p)
		noted := strings.Contains(fmt.Sprint(p.measure(t.Context(), t).Notes), "removed the recordings")
		var ids []string
		for _, file := range slices.Sorted(maps.Keys(testkit.ReadDir(t, root+"/golden/s"))) {
			id, _, _ := strings.Cut(file, ".")
			ids = append(ids, id)
		}
		if got := strings.Join(ids, " "); got != test.want || noted == slices.Contains(ids, "gone") {
			t.Errorf("%s: it kept %q, want %q; noted is %v", name, got, test.want, noted)
		}
	}
}

func TestAStoppedRunFails(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	interrupted := passOver(wantsYes("a", ""), wantsYes("b", ""))
	interrupted.code.Target = func(context.Context, eval.Case) (eval.Output, error) {
		cancel(errors.New("an interrupt"))
		return eval.Output{Answer: "yes"}, nil
	}
	overBudget := judgedPass("", replay.Live, judgefake.Score(1), "a", "b")
	overBudget.code.Policy.Budget.Calls = new(1)
	for cause, s := range map[string]*report.Suite{"an interrupt": interrupted.measure(ctx, t), "budget": overBudget.measure(t.Context(), t)} {
		if a, b := s.Cases[0], s.Cases[1]; s.Verdict != report.Fail || a.Outcome() != policy.Pass || b.Outcome() != policy.Invalid || !b.Stopped {
			t.Errorf("%s: got %v with %+v and %+v", cause, s.Verdict, a.Summary, b.Summary)
		}
		testkit.Contains(t, s.Reason, "the run was stopped", cause)
	}
}

func TestADisputedCaseFailsASuiteThatPassed(t *testing.T) {
	p := passOver(wantsYes("a", "yes"))
	p.disputed = []string{"a"}
	if s := p.measure(t.Context(), t); s.Verdict != report.Fail || !strings.Contains(s.Reason, "failed outside their evaluators") {
		t.Errorf("got %v: %s", s.Verdict, s.Reason)
	}
}

func TestMutants(t *testing.T) {
	const answer = "Yearly plans are refunded within 30 days."
	graded := func(id string, e eval.Evaluator) eval.Case {
		c := wantsYes(id, answer+" "+id)
		c.Evaluators = []eval.Evaluator{e}
		return c
	}
	p := passOver(
		graded("strict", check.Equals(answer+" strict")),
		graded("lax", check.NotContains("absent")),
		graded("brittle", eval.Evaluator{Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
			if out.Answer != answer+" brittle" {
				return eval.Score{}, errors.New("it broke")
			}
			return eval.Passed("as it was"), nil
		}}),
		graded("failing", check.Contains("absent")),
	)
	p.code.Policy.Mutate = true
	s := p.measure(t.Context(), t)
	for i, want := range []report.Fate{report.Caught, report.Survived, report.Unmeasured} {
		c := s.Cases[i]
		swapped := slices.ContainsFunc(c.Mutants, func(m report.Mutant) bool { return m.Kind == mutate.Swap })
		if c.Outcome() != policy.Pass || !swapped || slices.ContainsFunc(c.Mutants, func(m report.Mutant) bool { return m.Fate != want }) {
			t.Errorf("%s: got %v with %+v; want a swap, and all %s", c.ID, c.Outcome(), c.Mutants, want)
		}
	}
	if got := s.Cases[3].Mutants; got != nil {
		t.Errorf("an output that failed has the mutants %+v", got)
	}
}

func TestWritingABaseline(t *testing.T) {
	root := t.TempDir()
	run := func(answer string, update, filtered bool) *report.Suite {
		p := passOver(wantsYes("a", "yes"), wantsYes("b", answer))
		p.root, p.run.UpdateBaseline, p.filtered = root, update, filtered
		p.code.Policy = policy.Policy{PassRate: 0.5, FailOnRegression: policy.AnyRegression}
		return p.measure(t.Context(), t)
	}
	if s := run("yes", true, false); s.Verdict != report.Pass || !s.Accepted {
		t.Errorf("the first baseline: got %v: %s", s.Verdict, s.Reason)
	}
	if s := run("no", true, true); s.Verdict != report.Fail || !strings.Contains(s.Reason, "the baseline was not written: the run was filtered") {
		t.Errorf("a filtered run: got %v: %s", s.Verdict, s.Reason)
	}
	if s := run("no", false, false); s.Verdict != report.Fail || !slices.Equal(s.Baseline.Broke, []string{"b"}) {
		t.Errorf("a regression: got %v with %+v", s.Verdict, s.Baseline)
	}
}
