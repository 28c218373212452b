package evaltest

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
)

// Setup returns a context for model calls that belong to no case, such as those
// that embed a corpus. They are recorded under name, in golden/+setup, and replay
// under any -run. Every test in the package that gives the same name shares them,
// and each request is paid for once.
//
// The context outlives t, so it can serve an index that is built under [sync.Once].
// A call that fails or is not recorded fails t and the package's suites, even if
// the app hides the error.
func Setup(t testing.TB, name string) context.Context {
	t.Helper()
	needMain(t, "Setup")
	if strings.TrimSpace(name) == "" {
		t.Fatal(`evaltest.Setup needs a name for its recording, such as "index"`)
	}
	all, record := &current.setup, command(current.pkg, t.Name())("", true)
	ctx, failure, err := all.open(name, record)
	if err != nil {
		t.Fatal(err)
	}
	if runSettings().Mode.Offline() {
		t.Cleanup(own.LendKeys())
	}
	t.Cleanup(func() {
		current.calls.SaveSetups()
		if err := failure(); err != nil {
			fmt.Fprintf(t.Output(), "| %s\n", wording.Block(err.Error(), ""))
			t.Fail()
		}
	})
	return ctx
}

// setups holds the package's set-up calls, from the first call of [Setup].
type setups struct {
	mu  sync.Mutex
	all *measure.Setups
}

func (s *setups) open(name, record string) (context.Context, func() error, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		resolved, err := settings.ForSetup(runSettings(), current.dir)
		if err != nil {
			return nil, nil, err
		}
		s.all = measure.NewSetups(resolved, &current.calls)
	}
	ctx, failure := s.all.Open(name, record)
	return ctx, failure, nil
}

// close ends the set-up calls, and sums them up with the other calls that no suite made.
func (s *setups) close(testsPassed bool) (summary replay.Summary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all != nil {
		summary = s.all.Close(testsPassed && !flagIsOn("test.short"))
	}
	own.Rest()
	outside := replay.CallsOutside()
	if outside.Refused != nil {
		summary.Problems = append(summary.Problems, outside.Refused.Error())
	}
	if outside.Live != nil {
		summary.Notes = append(summary.Notes, "model calls outside any suite went live to "+
			wording.Some(text.SortedKeys(outside.Live))+"; to record them, give them the context of evaltest.Setup")
	}
	return summary
}

// closeInto adds those calls to the suites. Their problems fail every suite, and the first has their cost.
func (s *setups) closeInto(suites []*report.Suite, testsPassed bool) {
	summary := s.close(testsPassed)
	for i := 0; i < len(suites) && !reflect.ValueOf(summary).IsZero(); i++ {
		suites[i], summary = measure.With(suites[i], summary), replay.Summary{Problems: summary.Problems}
	}
}

// closeAlone is for a run with no suite. It reports whether there was no problem.
func (s *setups) closeAlone(testsPassed bool) bool {
	problems := s.close(testsPassed).Problems
	for _, problem := range problems {
		fmt.Printf("assay: %s\n", wording.Line(problem))
	}
	return problems == nil
}
