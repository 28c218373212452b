package evaltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/assay/internal/dataset"
	"example.com/assay/internal/folder"
	"example.com/assay/internal/report"
	"example.com/assay/internal/runner"
	"example.com/assay/internal/text"
	"example.com/assay/internal/view"
	"example.com/assay/policy"
)

// A Result is how each selected case of a suite ended, in the dataset's order.
type Result struct {
	// Suite is the suite's name.
	Suite string
	policy.Results
}

// Run runs each case of s as a subtest of t, and hands the results to [Main] for
// the gate. It returns when all of them have ended.
//
// A mistake in the suite, such as an unknown key in its dataset, is fatal to t
// and is found before any model is called.
func Run(t *testing.T, s Suite) Result {
	t.Helper()
	if current == nil {
		t.Fatal("evaltest.Run needs evaltest.Main, which applies the gate; add this to the package:\n" +
			"func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }")
	}
	name := cmp.Or(s.Name, t.Name())
	details, err := current.begin(t, name)
	progress, release := terminal()
	defer release()
	var suite *runner.Suite
	if err == nil {
		suite, err = runner.Load(runner.Config{
			Name:           name,
			Root:           current.dir,
			Dataset:        s.Dataset,
			Cases:          s.Cases,
			Target:         s.Target,
			Evaluators:     s.Evaluators,
			Options:        dataset.Options{Types: s.Types, Workbook: s.Workbook},
			Judge:          s.Judge,
			Panel:          s.Panel,
			Samples:        s.Samples,
			Trials:         s.Trials,
			Policy:         s.Policy,
			Redact:         s.Redact,
			Normalize:      s.Normalize,
			Embeddings:     s.Embeddings,
			Mode:           flagMode(),
			Meter:          &current.meter,
			Progress:       progress,
			Evaluator:      flagValue("evaluator"),
			Mutate:         flagIsOn("mutate"),
			UpdateBaseline: flagIsOn("update-baseline"),
			Filter:         [2]string{flagValue("test.run"), flagValue("test.skip")},
			Command:        command(current.pkg, t.Name()),
		})
	}
	if err != nil {
		unloaded := report.Unloaded(name, err)
		unloaded.Dir = folder.InRepository(current.dir)
		current.end(nil, unloaded)
		fmt.Fprintf(t.Output(), "the suite cannot run:\n| %s\n", text.Block(err.Error(), ""))
		t.FailNow()
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	ctx, interrupt := catchInterrupt(ctx)
	result := suite.Run(ctx, details, subtests(t, interrupt))
	interrupt.passOn()
	current.end(suite, result)
	if current.failsTests && result.Verdict.Red() && !result.Unselected() {
		t.Fail()
	}
	return Result{name, result.Results()}
}

// subtests hosts each case in a subtest. They are started from the runner's own
// goroutines, because t.Parallel would cap them at the number of cores.
func subtests(t *testing.T, interrupt *interrupt) runner.Host {
	return func(id string, measure func(string) *report.Case) bool {
		if interrupt.caught() {
			return measure(t.Name()+"/"+text.Portable(id)) != nil // it ends at once, and ten thousand such failures would tell nobody anything
		}
		blocks := false
		passed := t.Run(text.Portable(id), func(t *testing.T) {
			c := measure(t.Name()) // which ends in #01 if another suite of the test has the same id
			blocks = c.Outcome().Blocks()
			show(t, c)
		})
		return passed || blocks
	}
}

func show(t *testing.T, c *report.Case) {
	outcome := c.Outcome()
	if testing.Verbose() {
		for _, p := range view.Properties(c) {
			t.Attr(p.Name, p.Value)
		}
	}
	if outcome != policy.Pass || c.Agent != nil {
		fmt.Fprintf(t.Output(), "%s: %s\n%s", text.Lead(text.Line(c.Source)), outcome, view.Explain(c))
	}
	if outcome.Blocks() {
		t.Fail()
	} else if outcome == policy.Miss {
		t.SkipNow() // not t.Fail: the gate decides whether there are too many
	}
}

// beforeDeadline returns a context that ends in time for a report, as -timeout
// kills the process without returning to TestMain.
func beforeDeadline(t *testing.T) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	left := time.Until(deadline)
	grace := min(max(left/20, time.Second), left/4)
	return context.WithDeadlineCause(t.Context(), deadline.Add(-grace),
		errors.New("go test's -timeout was about to pass; raise it, or run -update again to go on from here"))
}
