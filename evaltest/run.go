package evaltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/runner"
	"example.com/assay/internal/settings"
	"example.com/assay/policy"
)

// A Result is how each selected case of a suite ended, in the dataset's order.
type Result struct {
	// Suite is the suite's name.
	Suite string
	// Results has an entry for each case in its Cases.
	policy.Results
}

// Run runs each case of s as a subtest of t, and hands the results to [Main] for
// the gate. It returns when all of them have ended. With variants, the result is the first's.
//
// A mistake in the suite, such as an unknown key in its dataset, is fatal to t
// and is found before any model is called.
func Run(t *testing.T, s Suite) Result {
	t.Helper()
	needMain(t, "Run")
	defer runner.Headroom()()
	s.Name = cmp.Or(s.Name, t.Name())
	run := runSettings()
	details, err := current.begin(t, s.Name, run)
	var suite *plan.Suite
	if err == nil {
		suite, err = plan.Load(run, current.dir, settings.Code(s), plan.Options{})
	}
	if err != nil {
		unloaded := report.Unloaded(s.Name, err)
		unloaded.Dir = disk.InRepository(current.dir)
		current.end(nil, unloaded)
		fmt.Fprintf(t.Output(), "the suite cannot run:\n| %s\n", wording.Block(err.Error(), ""))
		t.FailNow()
	}
	if suite.Variant == nil {
		return Result{s.Name, runPlan(t, suite, details, t.Name())}
	}
	current.end(nil, &report.Suite{Name: s.Name, Policy: suite.Policy}) // with no cases, it is reported only if no variant runs
	result := Result{Suite: s.Name}
	for _, p := range suite.WithOthers() {
		t.Run(naming.Portable(p.Variant.Name), func(sub *testing.T) {
			if err := current.claim(sub, p.Variant.SuiteName(s.Name)); err != nil {
				sub.Fatal(err)
			}
			if results := runPlan(sub, p, details, t.Name()); p == suite {
				result.Results = results
			}
		})
	}
	return result
}

// runPlan runs a suite, or one variant of it, in t. whole is the test that runs all its variants.
func runPlan(t *testing.T, p *plan.Suite, details *spool.File, whole string) policy.Results {
	if p.Code.HasApp() && p.Mode.Offline() {
		defer own.LendKeys()()
	}
	progress, release := terminal(p.Run)
	defer release()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	ctx, interrupt := catchInterrupt(ctx)
	result := runner.Run(ctx, p, runner.Options{
		Options:  measure.Options{Spool: details, Shared: &current.calls, Command: command(current.pkg, whole)},
		Host:     subtests(t, p.Variant, interrupt),
		Progress: progress,
	})
	own.Rest()
	interrupt.passOn()
	current.end(p, result)
	if (current.failsTests || p.FailFast) && result.Verdict.Red() && !result.Unselected() {
		t.Fail()
	}
	return result.Results()
}

func needMain(t testing.TB, caller string) {
	t.Helper()
	if current == nil {
		t.Fatal("evaltest." + caller + " needs evaltest.Main, which applies the gate; add this to the package:\n" +
			"func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }")
	}
}

// subtests returns a host that runs each case in a subtest. The runner's own goroutines
// start them, because t.Parallel would limit them to the number of cores.
func subtests(t *testing.T, v *report.Variant, interrupt *interrupt) runner.Host {
	var changes render.Changes
	return func(id string, measure func(string) *report.Case) bool {
		if interrupt.caught() {
			return measure(t.Name()+"/"+naming.Portable(id)) != nil // no subtest: after an interrupt every case fails at once, which would flood the log
		}
		blocks := false
		passed := t.Run(naming.Portable(id), func(t *testing.T) {
			growStack()
			c := measure(t.Name()) // the name ends in #01 if another suite in this test has the same id
			blocks = v.Blocks(c.Outcome())
			show(t, c, blocks, &changes)
		})
		return passed || blocks
	}
}

func show(t *testing.T, c *report.Case, blocks bool, changes *render.Changes) {
	outcome := c.Outcome()
	if testing.Verbose() {
		for _, p := range render.Properties(c) {
			t.Attr(p.Name, p.Value)
		}
	}
	if outcome != policy.Pass || c.Agent != nil {
		fmt.Fprintf(t.Output(), "%s: %s\n%s", wording.Lead(wording.Line(c.Source)), outcome, changes.Explain(c))
	}
	if blocks {
		t.Fail()
	} else if outcome != policy.Pass {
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
