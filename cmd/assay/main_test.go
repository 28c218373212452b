package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// inProject moves to a new repository with the files, and hides the variables that would change a run.
func inProject(t *testing.T, files testkit.Files) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ASSAY_") || name == "PASS_RATE" || name == "GITHUB_ACTIONS" {
			t.Setenv(name, "")
		}
	}
	dir := files.Dir(t)
	testkit.Files{".git/HEAD": ""}.Write(t, dir)
	t.Chdir(dir)
}

// assay runs a command line in this process. It checks the code that main would
// exit with and the texts that are printed, and returns all of the output.
func assay(t *testing.T, line string, wantCode int, want ...string) string {
	t.Helper()
	var out strings.Builder
	cmd, code := root(), 0
	cmd.SetArgs(strings.Fields(line))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	if err := cmd.ExecuteContext(t.Context()); errors.Is(err, errFailed) {
		code = 1
	} else if err != nil {
		code = 2
		out.WriteString(err.Error())
	}
	if code != wantCode {
		t.Errorf("assay %s exits with %d, want %d:\n%s", line, code, wantCode, &out)
	}
	testkit.Contains(t, out.String(), want...)
	return out.String()
}

// twoCases returns a dataset whose case b is a miss unless its answer is yes.
func twoCases(answer string) string {
	return "evaluators: [{type: equals, value: 'yes', severity: miss}]\ncases:\n- {id: a, tags: smoke, output: 'yes'}\n- {id: b, output: '" + answer + "'}"
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, cmd := range root().Commands() {
		if cmd.Short == "" || !strings.Contains(cmd.Example, "assay "+cmd.Name()) {
			t.Errorf("%s lacks a summary, or an example of itself", cmd.Name())
		}
	}
}

func TestBadUsage(t *testing.T) {
	inProject(t, testkit.Files{"s.yaml": twoCases("yes"), "other/S.yaml": twoCases("yes"), "bad.yaml": "- {id: a, outptu: x}"})
	for line, want := range map[string]string{
		"rnu":                             `unknown command "rnu"`,
		"run --updat":                     "unknown flag: --updat; see assay run --help",
		"run":                             "there is no datasets folder here",
		"run s.yaml --evaluator strict":   "it is not one of [rule agent hybrid]",
		"run s.yaml bad.yaml --name x":    "--name names one suite",
		"run s.yaml other/S.yaml":         "are both suites named",
		"run s.yaml --case c*":            `--case "c*" matches no case`,
		"run s.yaml --tag smok":           `--tag "smok" matches no case; did you mean "smoke"?`,
		"run s.yaml --case b --tag smoke": "no case matches both",
		"validate s.yaml bad.yaml":        `bad.yaml:1: unknown key "outptu"`,
		"report s.yaml -o ./s.yaml":       "would be overwritten",
		"merge s.yaml -o ./s.yaml":        "would be overwritten",
		"import bad.yaml -o s.yaml":       "s.yaml exists already",
		"compare gone.json s.yaml":        "s.yaml: it is not a whole evaluation.json",
		"schema report":                   `invalid argument "report"`,
		"agree a.csv --human a":           `"judge" not set`,
	} {
		assay(t, line, 2, want)
	}
	if got := testkit.ReadFile(t, "s.yaml"); got != twoCases("yes") {
		t.Errorf("the dataset became %q", got)
	}
}

func TestStarterPassesAndOverwritesNothing(t *testing.T) {
	const own = "pass_rate: 1"
	inProject(t, testkit.Files{"evals/policy.yaml": own})
	assay(t, "init", 0, "wrote policy.yaml", "next: assay run")
	assay(t, "validate", 0, "datasets: ok, 2 cases")
	assay(t, "run", 0, "PASS datasets: 2 of 2 passed")
	assay(t, "init", 2, "exists already")
	assay(t, "init evals", 0)
	if got := testkit.ReadFile(t, "evals/policy.yaml"); got != own {
		t.Errorf("the policy became %q", got)
	}
}

func TestRunGatesAndReportDoesNot(t *testing.T) {
	inProject(t, testkit.Files{"s.yaml": twoCases("no")})
	assay(t, "run s.yaml --tag SMOKE", 0, "1 of 1 passed", "filtered")
	assay(t, "run s.yaml", 1, "FAIL s: 1 of 2 passed", "rerun: assay run s.yaml --case b")
	assay(t, "report", 0, "FAIL s")
	assay(t, "report -o r.XML", 0)
	assay(t, "report -o r.html --format Markdown", 0)
	testkit.Contains(t, testkit.ReadFile(t, "r.XML"), "<testsuites")
	testkit.Contains(t, testkit.ReadFile(t, "r.html"), "## ❌ Assay: FAIL")
}

func TestBadInputLeavesNoGreenReport(t *testing.T) {
	inProject(t, testkit.Files{"s.yaml": twoCases("yes")})
	assay(t, "run s.yaml --junit junit.xml", 0)
	assay(t, "merge .assay/evaluation.json -o merged.json", 0)

	assay(t, "run gone.yaml --junit junit.xml", 2)
	assay(t, "merge gone.json -o merged.json", 2)
	assay(t, "report", 0, "assay: FAIL")
	assay(t, "report merged.json", 0, "assay: INCOMPLETE")
	testkit.Contains(t, testkit.ReadFile(t, "junit.xml"), "<failure")
}

func TestCompareAndBaseline(t *testing.T) {
	inProject(t, testkit.Files{"good/s.yaml": twoCases("yes"), "bad/s.yaml": twoCases("no")})
	keep := func(name string) { testkit.Must(t, os.Rename(".assay/evaluation.json", name)) }
	assay(t, "run good/s.yaml", 0)
	keep("good.json")
	assay(t, "run bad/s.yaml", 1)
	keep("bad.json")
	assay(t, "run bad/s.yaml --case a", 0)
	keep("part.json")

	assay(t, "compare good.json bad.json", 0, "broke")
	assay(t, "compare good.json bad.json --fail-on any", 1)
	assay(t, "compare good.json bad.json --fail-on significant", 0)
	assay(t, "compare bad.json good.json --fail-on any --json", 0, `"fixed": [`)
	assay(t, "compare good.json part.json --fail-on any", 1)

	assay(t, "baseline part.json", 2, "s cannot be a baseline: the run was filtered")
	assay(t, "baseline good.json", 0, "s.baseline.json: 2 of 2 passed")
}

func TestValidateSaysWhatItTookForGranted(t *testing.T) {
	inProject(t, testkit.Files{"s.yaml": "- {id: a, evaluators: [{type: max_words, max: 3}]}"})
	assay(t, "validate s.yaml", 2, "max_words")
	assay(t, "validate s.yaml --type max_words", 0, "ok, 1 case; a run will need a target")
	testkit.Files{"s_test.go": "evaltest.Run(t, suite)"}.Write(t, ".")
	assay(t, "validate s.yaml --type max_words", 0, "ok, 1 case, if the Go test supplies the rest")
}

func TestImportFailsIfItLosesAnything(t *testing.T) {
	const config = "prompts: ['{{q}}']\ntests:\n- vars: {q: Why}\n  assert: "
	inProject(t, testkit.Files{"plain.yaml": config + "[{type: contains, value: x}]", "script.yaml": config + "[{type: javascript, value: x}]"})
	assay(t, "import plain.yaml -o s.yaml", 0, "imported 1 case")
	assay(t, "validate s.yaml", 0, "ok, 1 case")
	assay(t, "import script.yaml", 1, "1 thing not carried over")
}

func TestSchemasAreJSON(t *testing.T) {
	for name, key := range map[string]string{"dataset": `"cases"`, "policy": `"pass_rate"`} {
		if out := assay(t, "schema "+name, 0, key); !json.Valid([]byte(out)) {
			t.Errorf("the %s schema is not JSON", name)
		}
	}
}

func TestAgree(t *testing.T) {
	inProject(t, testkit.Files{
		"words.csv":   "h,j,set\nYes,PASS,a\nno,fail,a\nno,pass,b\nyes,,b",
		"numbers.csv": "h,j\n1,1.0\n2,2\n3,n/a",
		"mixed.csv":   "h,j\nyes,pass\npass,pass",
	})
	const columns = " --human h --judge j --json"
	assay(t, "agree words.csv"+columns, 0, `"n": 3`, `"accuracy": 0.66`, `"skipped": 1`, `"pearson": null`)
	assay(t, "agree words.csv --where set=A"+columns, 0, `"n": 2`, `"accuracy": 1`, `"skipped": 0`)
	assay(t, "agree mixed.csv"+columns, 0, `"accuracy": 0.5`) // with two words for a pass, they may mean different things
	assay(t, "agree numbers.csv"+columns, 0, `"pearson": null`, `numbers.csv:4: "n/a" is not a number`)
	assay(t, "agree numbers.csv --map N/A="+columns, 0, `"accuracy": 1`, `"pearson": 1`, `"skipped": 1`)
	assay(t, "agree words.csv --where set=c"+columns, 2, "no row has a value in both columns")
	assay(t, "agree words.csv --where set"+columns, 2, "is not COLUMN=VALUE")
	assay(t, "agree words.csv --map yes"+columns, 2, "is not FROM=TO")
}
