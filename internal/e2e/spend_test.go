package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func TestBudget(t *testing.T) {
	t.Parallel()
	hundred := llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		reply, err := byAnswer(ctx, req)
		reply.Usage = llm.Usage{Input: 90, Output: 10}
		return reply, err
	})
	for budget, want := range map[string]string{"calls=3": "3 calls", "tokens=250": "250 tokens", "usd=0.3": "$0.3"} {
		t.Run(budget, func(t *testing.T) {
			t.Parallel()
			p, script := newProject(t, many(5, judgedRight)).judgedBy(hundred)
			p.write(files{"policy.yaml": "concurrency: 1\nprices: {mock: {input: 1000, output: 1000}}"})
			p.assay("run", "cases", "--update", "--budget", budget).fails("the budget of "+want+" is used up", "3 of 5, 2 invalid")
			wantRequests(t, script, 3)
			p.with("ASSAY_BUDGET="+budget, "APP_NAME=cases").test("-update").passes("3 replayed, 2 live")
		})
	}
	p, script := newProject(t, many(20, judgedRight)).judgedBy(byAnswer)
	p.write(files{"policy.yaml": "budget: {usd: 1}"})
	p.assay("run", "cases", "--update").exits(2, `"openai:mock" has no price`)

	// A budget in calls is exact under concurrency, and spans the suites of a run.
	p.write(files{"policy.yaml": "concurrency: 8\nbudget: {calls: 22}", "second/more.yaml": many(20, judgedRight)["cases/cases.yaml"]})
	p.test("-update").fails("assay: PASS TestSuite", "2 of 20")
	wantRequests(t, script, 22)
}

func TestFatalFailureStopsAtOnce(t *testing.T) {
	t.Parallel()
	for want, fault := range map[string]llm.Model{
		"not authorised":     judgefake.Fault(llm.BadKey),
		"the quota is spent": judgefake.Fault(llm.QuotaSpent),
		"a further wait of":  judgefake.RateLimit(time.Hour),
	} {
		p, script := newProject(t, many(200, judgedRight)).judgedBy(fault)
		r := p.assay("run", "cases", "--update").fails("200 cases did not finish")
		if n := strings.Count(r.out, want); n != 1 || len(script.Requests()) > 2 {
			t.Errorf("%q is said %d times, after %d requests:\n%s", want, n, len(script.Requests()), r.out)
		}
	}
}

func TestRateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	limit := judgefake.RateLimit(300 * time.Millisecond)
	p, script := newProject(t, many(1, judged)).judgedBy(limit, limit, limit, byAnswer)
	p.test("-update").passes()
	wantRequests(t, script, 4)
	if recorded := p.golden()["TestSuite/c1.golden.json"]; strings.Count(recorded, `"reply"`) != 1 {
		t.Errorf("want the one good reply in:\n%s", recorded)
	}
}

func TestDryRun(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, many(2, judged)).judgedBy(byAnswer)
	p.test("-update").passes()
	p.with("ASSAY_MODE=dry-run").test().passes("recording would make no call")
	recorded := p.golden()
	p.write(cases("id: c1, input: q1, "+judged, "id: c2, input: other, "+judged, "id: c3, metadata: {do: ask}, "+judged))
	r := p.with("ASSAY_MODE=dry-run").test("-update").fails("recording would make 2 calls", "more will follow")
	testkit.Contains(t, strings.Join(strings.Fields(r.out), " "), "c2 judge openai:mock changed about", "c3 app app new about")
	wantRequests(t, script, 2)
	p.wantGolden(recorded)
}

func TestInterruptLosesNothing(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there are no signals to send")
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		for _, args := range [][]string{{appPath(t), "-update"}, {assayPath(t), "run", "cases", "--update"}} {
			stuck := make(chan struct{})
			p, _ := newProject(t, many(5, judgedRight)).judgedBy(byAnswer, byAnswer, llm.Func(func(ctx context.Context, _ llm.Request) (llm.Reply, error) {
				close(stuck)
				<-ctx.Done()
				return llm.Reply{}, ctx.Err()
			}))
			p.write(files{"policy.yaml": "concurrency: 1"})
			cmd := p.command(args[0], args[1:]...)
			testkit.Must(t, cmd.Start())
			select {
			case <-stuck:
			case <-time.After(time.Minute):
				t.Fatalf("%v never made its third call", args)
			}
			testkit.Must(t, cmd.Process.Signal(signal))
			if err := cmd.Wait(); err == nil || p.report().Verdict == "pass" || len(p.golden()) != 2 {
				t.Errorf("%v on %v: it ended with %v, the verdict %s and %d recordings", signal, args, err, p.report().Verdict, len(p.golden()))
			}
			p, script := p.judgedBy(byAnswer)
			p.exec(args[0], args[1:]...).passes()
			wantRequests(t, script, 3)
		}
	}
}

func TestInterruptEndsChildren(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there are no signals to send")
	}
	p := newProject(t, withHeader("target: {command: [program, parent]}\n", many(1, checked))).with("APP_NO_TARGET=1")
	cmd := p.command(appPath(t))
	testkit.Must(t, cmd.Start())
	for range 3000 {
		if _, err := os.Stat(filepath.Join(p.dir, "cases", "alive")); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	p.wantChildGone()
}

// onTerminal runs a command line on a pseudo-terminal.
func (p *project) onTerminal(line string) *result {
	p.t.Helper()
	if _, err := exec.LookPath("script"); err != nil || runtime.GOOS != "linux" {
		p.t.Skip("this needs util-linux's script")
	}
	return p.with("CI=", "TERM=xterm").exec("script", "--quiet", "--return", "--command", line, os.DevNull)
}

func TestProgress(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(4, judgedRight)).with("ASSAY_MODE=live").judgedBy(judgefake.Delay(600*time.Millisecond, byAnswer))
	p.write(files{"policy.yaml": "concurrency: 1"})
	p.onTerminal("go test").exits(0, " of 4, 0 failed, about ")
	p.onTerminal("go test -json").exits(0).lacks(" failed, about ")
	p.with("NO_COLOR=").onTerminal(assayPath(t)+" run cases").exits(0, " of 4, 0 failed, about ", "\x1b[1;32mPASS")
	p.assay("run", "cases").passes().lacks(" failed, about ", "\x1b")
}
