package evaltest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
)

// current is what Main shares with Run.
var current *session

// Main runs the package's tests, then the gate, and returns the exit code for
// os.Exit. The code is 0 only if the tests passed and every suite met its policy.
// If TestMain returns without calling os.Exit, the process still exits with this
// code. If no test called [Run], there is no gate.
//
// Main defines the flags -update, -update-baseline, -mutate, -evaluator, -requests and
// -replies unless the package has them.
func Main(m interface{ Run() int }) int {
	defineFlags()
	stored := exitCode(m)
	code := runAndGate(m, stored != nil)
	if stored != nil {
		*stored = code
	}
	return code
}

func runAndGate(m interface{ Run() int }, setsExitCode bool) int {
	dir, err := os.Getwd()
	if err == nil {
		current = &session{dir: dir, pkg: importPath(), failsTests: !setsExitCode}
		err = current.retireReport()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "assay:", err)
		return 1
	}
	code := m.Run()
	if !current.finish(code == 0) && code == 0 {
		return 1
	}
	return code
}

// finish gates the suites that ran, reports on them, and returns whether they passed.
func (s *session) finish(testsPassed bool) bool {
	s.listUnusedAsserts(testsPassed)
	suites := s.results()
	if len(suites) == 0 {
		return s.setup.closeAlone(testsPassed)
	}
	s.setup.closeInto(suites, testsPassed)
	measure.CloseBatch(&s.calls, suites)
	// other_tests gets no gate subtest. The test that failed is already in the JUnit
	// report, where gotestsum --rerun-fails may still clear it.
	gated := len(suites)
	if !testsPassed && !report.New(suites).Verdict.Red() {
		suites = append(suites, report.Unloaded("other_tests", errors.New("a test failed outside every suite, and may have kept one from running")))
	}
	file, err := s.open(runSettings())
	if err == nil {
		err = errors.Join(file.Write(report.New(suites)), file.Close())
	}
	if err != nil {
		// A gate whose report is missing must not pass.
		for i, suite := range suites {
			if !slices.Contains(suite.Problems, err.Error()) {
				suites[i] = suite.WithProblem(err.Error())
			}
		}
	}
	r := report.New(suites)
	passed := runGate(r, suites[:gated])
	stored := ""
	if err == nil {
		stored = disk.PathFrom(s.dir, file.Path)
	}
	if err := (render.Console{Verbose: testing.Verbose()}).Write(os.Stdout, r, stored); err != nil {
		return false
	}
	return passed && !r.Verdict.Red()
}

// results calls [measure.Finish] on each suite that the gate applies to, and
// returns the results.
func (s *session) results() []*report.Suite {
	s.mu.Lock()
	defer s.mu.Unlock()
	var suites, unselected []*report.Suite
	for _, c := range s.claims {
		if c.result == nil {
			c.result = report.Unloaded(c.name, errors.New("the suite did not end"))
		}
		if c.result.Unselected() {
			unselected = append(unselected, c.result)
			continue
		}
		if c.suite != nil {
			c.result = measure.Finish(c.suite, c.result, &s.calls)
		}
		if c.runs > 1 {
			c.result.Notes = append(c.result.Notes, fmt.Sprintf("this is the worst of %d runs", c.runs))
		}
		suites = append(suites, c.result)
	}
	if len(suites) > 0 {
		return suites
	}
	for i, suite := range unselected {
		unselected[i] = suite.WithProblem("-run and -skip select no case, so nothing was measured")
	}
	// Otherwise gotestsum --rerun-fails could rerun only the failed gate, and it would pass.
	if len(unselected) == 0 && strings.Contains(flagValue("test.run"), "EvalGate") {
		return []*report.Suite{report.Unloaded("no_suite",
			errors.New("-run selects the gate and no case, so nothing was measured; select the suites' own tests"))}
	}
	return unselected
}
