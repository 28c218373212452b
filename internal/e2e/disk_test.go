//go:build unix

package e2e

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

// A limit on the size of files fails a write half-way, as a full disk does.
func TestWritesThatFail(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("long ", 20000)
	p, _ := newProject(t, cases("id: a, input: "+long+", "+judgedRight)).judgedBy(byAnswer)
	p.test("-update", "-update-baseline").passes()
	kept := p.golden()
	cramped := func(p *project, args ...string) *result {
		return p.exec("sh", append([]string{"-c", `ulimit -f 32 && exec "$@"`, "sh"}, args...)...)
	}
	live, _ := p.with("ASSAY_MODE=refresh").judgedBy(judgefake.Score(0.9))
	for _, front := range [][]string{{appPath(t)}, {assayPath(t), "run", "cases", "--name=TestSuite"}} {
		for _, p := range []*project{live, p} { // live fails to write a recording, and p the report
			if r := cramped(p, front...); r.code == 0 || p.report().Verdict == "pass" || !strings.Contains(r.out, "cannot write") {
				t.Errorf("%v exited with %d and the verdict %s:\n%s", front, r.code, p.report().Verdict, r.out)
			}
		}
	}
	if !maps.Equal(p.golden(), kept) {
		t.Error("the recordings changed")
	}
	p.test().passes()
}

func TestReadOnlyPackage(t *testing.T) {
	t.Parallel()
	p, judge := newProject(t, many(3, judgedRight)).judgedBy(byAnswer)
	p.test("-update").passes()
	testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, ".assay")))
	out, binary := t.TempDir(), appPath(t)
	p.exec("chmod", "a+rx", scratch, filepath.Dir(p.dir), p.dir).exits(0)
	p.exec("chmod", "a+rwx", out).exits(0)
	p.exec("chmod", "-R", "a-w", p.dir).exits(0)
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", p.dir).Run() })
	run := func(p *project) *result {
		cmd := p.command(binary)
		if os.Geteuid() == 0 { // root ignores permissions, so run as nobody
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			t.Skip("cannot run as another user:", err)
		}
		return &result{p, cmd.ProcessState.ExitCode(), string(output)}
	}
	run(p).exits(1, "permission denied", "set ASSAY_OUT")
	run(p.with("ASSAY_OUT="+out)).exits(0, "3 of 3 passed")
	run(p.with("ASSAY_OUT="+out, "ASSAY_MODE=refresh")).exits(1, "make the package's folder writable")
	wantRequests(t, judge, 3)
}

func TestTwoRunsAtOnce(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(300, judgedRight, "id: leaves, "+judgedRight)).judgedBy(byAnswer)
	p.test("-update", "-run=TestSuite/leaves").passes()
	p.write(many(300, judgedRight))
	results := make([]*result, 3)
	var wg sync.WaitGroup
	for i := range results {
		wg.Go(func() { results[i] = p.test("-update", "-update-baseline") })
	}
	wg.Wait()
	for _, r := range results {
		r.passes("300 of 300")
	}
	if p.test().passes("300 replayed", "no change in 300 cases"); len(p.recordings()) != 300 {
		t.Errorf("got %d files, want one for each case", len(p.recordings()))
	}
}
