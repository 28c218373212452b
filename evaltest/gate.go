package evaltest

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"testing"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/publish"
)

// runGate runs the test TestEvalGate, with a subtest for each suite and rule.
// An exit code alone would leave JUnit with no failure to name.
//
// This is the only use of testing.RunTests, which is exported only for go test
// itself; the subprocess tests would notice a change in it.
func runGate(r *report.Report, suites []*report.Suite) bool {
	// Reset the flags that select and repeat tests, so that the gate always runs, once.
	for name, value := range map[string]string{"test.run": "", "test.skip": "", "test.count": "1", "test.failfast": "false"} {
		if err := flag.Set(name, value); err != nil {
			fmt.Println("assay: cannot run the gate:", err)
			return false
		}
	}
	return testing.RunTests(regexp.MatchString, []testing.InternalTest{{Name: "TestEvalGate", F: func(t *testing.T) {
		publish.GitHub(os.Stdout, r) // from within a test, as gotestsum shows no other output
		for _, s := range suites {
			t.Run(naming.Portable(s.Name), func(t *testing.T) { gateSuite(t, s) })
		}
	}}})
}

func gateSuite(t *testing.T, s *report.Suite) {
	for _, note := range s.Notes {
		t.Attr("note", wording.Line(note))
	}
	for _, g := range s.Gates {
		t.Run(naming.Portable(g.Name), func(t *testing.T) {
			fmt.Fprintf(t.Output(), "| %s\n", wording.Block(g.Reason, ""))
			if !g.OK {
				t.Fail()
			}
		})
	}
}
