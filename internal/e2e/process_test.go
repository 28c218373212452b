package e2e

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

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
	p := newProject(t, withHeader(programTarget(t, "parent", ""), many(1, checked))).with("APP_NO_TARGET=1")
	cmd := p.command(appPath(t))
	testkit.Must(t, cmd.Start())
	p.awaitFile("cases/alive")
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	p.wantChildGone()
}

func TestTimeoutEndsChildren(t *testing.T) {
	t.Parallel()
	p := newProject(t, withHeader(programTarget(t, "parent", "timeout: 3s"), many(1, checked)))
	p.assay("run", "cases").fails("it timed out after 3s").outcomes("c1=invalid").wantChildGone()
}

func (p *project) wantChildGone() {
	p.t.Helper()
	alive := filepath.Join(p.dir, "cases", "alive")
	testkit.Must(p.t, os.Remove(alive))
	time.Sleep(300 * time.Millisecond)
	if _, err := os.Stat(alive); err == nil {
		p.t.Error("the target's child is still running")
	}
}

func TestTimeoutEndsWithAReport(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(5, judged)).judgedBy(byAnswer, byAnswer, judgefake.Delay(time.Hour, nil))
	p.write(files{"policy.yaml": "concurrency: 1"})
	p.test("-update", "-timeout=4s").fails("-timeout was about to pass", "2 of 5, 3 invalid").lacks("panic:")
	if golden := p.golden(); len(golden) != 2 {
		t.Errorf("%d recordings survive, want 2", len(golden))
	}
	p, script := p.judgedBy(byAnswer)
	p.test("-update").passes()
	wantRequests(t, script, 3)
}
