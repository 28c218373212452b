package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
)

type files = testkit.Files

func repoRoot(t testing.TB) string {
	root, err := filepath.Abs("../..")
	testkit.Must(t, err)
	return root
}

// A project is a user's module that requires this checkout.
type project struct {
	t   *testing.T
	dir string
	env []string
}

// newProject returns a module with testdata/app's test file and the given others.
func newProject(t *testing.T, given files) *project {
	t.Helper()
	p := &project{t, t.TempDir(), []string{linkOnce(t)}}
	moduleFiles(t).Write(t, p.dir)
	p.write(given)
	return p
}

func moduleFiles(t testing.TB) files {
	root := repoRoot(t)
	goMod := strings.Replace(testkit.ReadFile(t, filepath.Join(root, "go.mod")), "module example.com/assay", "module app.test/app", 1)
	module := testkit.ReadDir(t, "testdata/app")
	module["go.mod"] = goMod + fmt.Sprintf("\nrequire example.com/assay v0.0.0\n\nreplace example.com/assay => %q\n", root)
	module["go.sum"] = testkit.ReadFile(t, filepath.Join(root, "go.sum"))
	return module
}

func (p *project) write(given files) { p.t.Helper(); given.Write(p.t, p.dir) }

func (p *project) golden() files { return testkit.ReadDir(p.t, filepath.Join(p.dir, "golden")) }

// recordings returns the paths of the cases' files in golden/.
func (p *project) recordings() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.golden())), func(name string) bool { return strings.Contains(name, "/shared/") })
}

func (p *project) read(name string) string {
	p.t.Helper()
	return testkit.ReadFile(p.t, filepath.Join(p.dir, name))
}

func (p *project) merge(paths ...string) *result {
	p.t.Helper()
	return p.assay(append([]string{"merge", "-o", ".assay/evaluation.json"}, paths...)...)
}

// with returns p with more environment variables.
func (p *project) with(env ...string) *project {
	return &project{p.t, p.dir, append(slices.Clone(p.env), env...)}
}

// goTest runs go test itself.
func (p *project) goTest(args ...string) *result {
	p.t.Helper()
	return p.exec("go", append([]string{"test"}, args...)...)
}

// test runs the binary that go test builds of testdata/app, which saves a link
// each time. Flags of package testing are spelt as for go test.
func (p *project) test(args ...string) *result {
	p.t.Helper()
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); slices.Contains(strings.Fields("-run -skip -count -failfast -timeout -v -shuffle -cpu"), name) {
			args[i] = "-test." + arg[1:]
		}
	}
	return p.exec(appPath(p.t), args...)
}

// assay runs the command.
func (p *project) assay(args ...string) *result {
	p.t.Helper()
	return p.exec(assayPath(p.t), args...)
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.t.Context(), 4*time.Minute)
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = p.dir
	// Keep the developer's keys, addresses and settings out of the run.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return slices.ContainsFunc(strings.Fields("ASSAY_ PASS_RATE OPENAI_ ANTHROPIC_ GEMINI_ GOOGLE_ GITHUB_ PWD="), func(prefix string) bool {
			return strings.HasPrefix(pair, prefix)
		})
	})
	cmd.Env = append(append(cmd.Env, "GOWORK=off"), p.env...)
	return cmd
}

func (p *project) exec(name string, args ...string) *result {
	p.t.Helper()
	var out bytes.Buffer
	cmd := p.command(name, args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		testkit.Must(p.t, err)
	}
	return &result{p, cmd.ProcessState.ExitCode(), out.String()}
}

type result struct {
	*project
	code int
	out  string
}

// passes and fails check that the exit code, the console and the report all give that verdict.
func (r *result) passes(want ...string) *result { r.t.Helper(); return r.verdict("pass", want) }
func (r *result) fails(want ...string) *result  { r.t.Helper(); return r.verdict("fail", want) }

func (r *result) verdict(verdict string, want []string) *result {
	r.t.Helper()
	r.exits(map[string]int{"pass": 0, "fail": 1}[verdict], append(want, "assay: "+strings.ToUpper(verdict))...)
	if got := r.report().Verdict; got != verdict {
		r.t.Fatalf("evaluation.json says %q, want %q\n%s", got, verdict, r.out)
	}
	return r
}

func (r *result) exits(code int, want ...string) *result {
	r.t.Helper()
	if r.code != code {
		r.t.Fatalf("exit code %d, want %d\n%s", r.code, code, r.out)
	}
	testkit.Contains(r.t, r.out, want...)
	return r
}

func (r *result) lacks(unwanted ...string) *result {
	r.t.Helper()
	testkit.Lacks(r.t, r.out, unwanted...)
	return r
}

// outcomes checks each case's failure, or "pass", given as "id=outcome".
func (r *result) outcomes(want ...string) *result {
	r.t.Helper()
	if got := r.report().outcomes(); !slices.Equal(got, want) {
		r.t.Errorf("outcomes are %v, want %v\n%s", got, want, r.out)
	}
	return r
}

func (e evaluation) outcomes() (list []string) {
	for _, s := range e.Suites {
		for _, c := range s.Cases {
			list = append(list, c.ID+"="+cmp.Or(c.Failure, c.Verdict))
		}
	}
	return list
}

// evaluation is evaluation.json as the manual describes it, with none of our own types.
type evaluation struct {
	Version int
	Verdict string
	Suites  []struct {
		Name, Verdict string
		Filtered      bool
		Total, Passed int
		PassRate      float64   `json:"pass_rate"`
		PassAtK       []float64 `json:"pass_at_k"`
		PassHatK      []float64 `json:"pass_hat_k"`
		Agreement     struct {
			N             int
			Disagreements []string
		}
		Notes []string
		Usage ledger
		Gates []struct {
			Name string
			OK   bool
		}
		Cases []struct {
			ID, Verdict, Failure, Reason, Rerun, Record string
			Usage                                       ledger
			Scores                                      map[string]float64
			Output                                      struct {
				Answer     string
				LatencyMS  float64 `json:"latency_ms"`
				Transcript []struct {
					ToolCalls []any `json:"tool_calls"`
				}
			}
			Agent *struct {
				Verdict, Rationale string
				Confidence         float64
			} `json:"agent_evaluation"`
			PerRule []rule
		}
	}
}

type ledger struct {
	App, Judge struct {
		Spent, Replayed struct {
			Calls int
			Input int      `json:"input_tokens"`
			USD   *float64 `json:"cost_usd"`
		}
	}
}

type rule struct {
	Name, Verdict, Reasoning string
	Score                    float64
	EvaluatorResults         []rule
}

func (p *project) reportText() string {
	p.t.Helper()
	return testkit.ReadFile(p.t, filepath.Join(p.dir, ".assay", "evaluation.json"))
}

func (p *project) report() (e evaluation) {
	p.t.Helper()
	testkit.Must(p.t, json.Unmarshal([]byte(p.reportText()), &e))
	return e
}
