package e2e

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// exit CODE [NAME=VALUE...] PROGRAM [ARG...] runs a program, which must exit with that code.
func cmdExit(ts *testscript.TestScript, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	args = args[1:]
	for ; strings.Contains(args[0], "="); args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		defer ts.Setenv(name, ts.Getenv(name))
		ts.Setenv(name, value)
	}
	code := 0
	err = ts.Exec(args[0], args[1:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if code != want {
		ts.Fatalf("exit code %d, want %d", code, want)
	}
}

// pass and fail are exit 0 and exit 1, and the console and the report must give that verdict too.
func cmdPass(ts *testscript.TestScript, args []string) { wantVerdict(ts, "pass", args) }
func cmdFail(ts *testscript.TestScript, args []string) { wantVerdict(ts, "fail", args) }

func wantVerdict(ts *testscript.TestScript, verdict string, args []string) {
	cmdExit(ts, append([]string{map[string]string{"pass": "0", "fail": "1"}[verdict]}, args...))
	cmdSays(ts, false, []string{"assay: " + strings.ToUpper(verdict)})
	if got := lastReport(ts).Verdict; got != verdict {
		ts.Fatalf("evaluation.json says %q, want %q", got, verdict)
	}
}

// rerun pass|fail runs the command that the last run printed for its first failure.
func cmdRerun(ts *testscript.TestScript, args []string) {
	for _, s := range lastReport(ts).Suites {
		for _, c := range s.Cases {
			if c.Rerun != "" {
				wantVerdict(ts, args[0], []string{"sh", "-c", c.Rerun})
				return
			}
		}
	}
	ts.Fatalf("no case has a command")
}

// says [-count=N] TEXT... looks for each text in what the last program printed, on either stream.
func cmdSays(ts *testscript.TestScript, neg bool, args []string) {
	wantTexts(ts, neg, "the output", ts.ReadFile("stdout")+ts.ReadFile("stderr"), args)
}

// wantTexts checks content against [-count=N] TEXT...
func wantTexts(ts *testscript.TestScript, neg bool, name, content string, texts []string) {
	want, counted := option(&texts, "count")
	switch {
	case len(texts) == 0, neg && counted:
		ts.Fatalf("give a text, and no count after !")
	case neg:
		want = "0"
	case !counted:
		want = ">=1"
	}
	for _, text := range texts {
		if n := strings.Count(content, text); text == "" || !matches(strconv.Itoa(n), want) {
			ts.Fatalf("%q is in %s %d times, want %s:\n%s", text, name, n, want, content)
		}
	}
}
