package e2e

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"time"

	"example.com/assay/judgefake"
)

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
	const progress = " of 4, 0 failed, about "
	// Each run mostly waits for its judge, so they all run at once.
	var wg sync.WaitGroup
	defer wg.Wait()
	for name, check := range map[string]func(*project){
		"go test":       func(p *project) { p.onTerminal("go test").exits(0, progress) },
		"go test -json": func(p *project) { p.onTerminal("go test -json").exits(0).lacks(" failed, about ") },
		"assay": func(p *project) {
			p.with("NO_COLOR=").onTerminal(assayPath(p.t)+" run cases").exits(0, progress, "\x1b[1;32mPASS")
		},
		"assay in a pipe": func(p *project) { p.assay("run", "cases").lacks(" failed, about ", "\x1b").passes() },
	} {
		wg.Go(func() {
			t.Run(name, func(t *testing.T) {
				p, _ := newProject(t, many(4, judgedRight)).with("ASSAY_MODE=live").judgedBy(judgefake.Delay(600*time.Millisecond, byAnswer))
				p.write(files{"policy.yaml": "concurrency: 1"})
				check(p)
			})
		})
	}
}

func TestNoColor(t *testing.T) {
	t.Parallel()
	p := &project{t: t, dir: t.TempDir()}
	p.assay("init").exits(0)
	p.with("NO_COLOR=1").onTerminal(assayPath(t)+" run").exits(0, "assay: PASS").lacks("\x1b[1")
}
