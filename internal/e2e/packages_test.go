//go:build unix

package e2e

import (
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// distFile returns the one file of make dist's that matches the pattern.
func distFile(t *testing.T, pattern string) string {
	t.Helper()
	dir := os.Getenv("ASSAY_DIST")
	if dir == "" {
		t.Skip("set ASSAY_DIST to the absolute path of the folder that make dist wrote")
	}
	found := must(filepath.Glob(filepath.Join(dir, pattern)))
	if len(found) != 1 {
		t.Fatalf("%s has %d files like %s, want 1", dir, len(found), pattern)
	}
	return found[0]
}

// distVersion returns what assay --version should print.
func distVersion(t *testing.T) string {
	return "assay version v" + strings.TrimSuffix(strings.TrimPrefix(filepath.Base(distFile(t, "*.tgz")), "assay-llm-gate-"), ".tgz") + "\n"
}

// withoutGo returns an empty folder, and a PATH that has a shell and the given programs alone.
func withoutGo(t *testing.T, programs ...string) (_ *project, path string) {
	path = t.TempDir()
	for _, name := range append(programs, "sh") {
		testkit.Must(t, os.Symlink(must(exec.LookPath(name)), filepath.Join(path, filepath.Base(name))))
	}
	p := &project{t, t.TempDir(), []string{
		"PATH=" + path, "PIP_COMPILE=false", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_prefer_offline=true",
	}}
	p.sh("command -v go || echo none").exits(0, "none")
	return p, path
}

func (p *project) sh(script string) *result { p.t.Helper(); return p.exec("sh", "-ec", script) }

// TestPackages installs what make dist built, as a team with no Go would. The apps' SDKs come from their registries.
func TestPackages(t *testing.T) {
	t.Parallel()
	dist := filepath.Dir(distFile(t, "SHA256SUMS"))
	app := func(t *testing.T, path string) string {
		return testkit.ReadFile(t, filepath.Join(repoRoot(t), "interop", path))
	}

	t.Run("archive", func(t *testing.T) {
		t.Parallel()
		var sums string
		for _, file := range must(filepath.Glob(filepath.Join(dist, "assay*"))) {
			sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(file))), filepath.Base(file))
		}
		if got := testkit.ReadFile(t, filepath.Join(dist, "SHA256SUMS")); got != sums {
			t.Errorf("SHA256SUMS is\n%swant\n%s", got, sums)
		}
		p, _ := withoutGo(t, "tar", "gzip")
		p.exec("tar", "xzf", distFile(t, "*_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")).exits(0)
		p.sh("./assay --version; ./assay init; ./assay run --update").passes(distVersion(t))

		info, notices := must(buildinfo.ReadFile(filepath.Join(p.dir, "assay"))), p.read("THIRD_PARTY_NOTICES.txt")
		testkit.Contains(t, info.String(), "CGO_ENABLED=0", "-trimpath=true")
		testkit.Contains(t, notices, info.GoVersion+": LICENSE\n")
		for _, dep := range info.Deps {
			testkit.Contains(t, notices, "==== "+dep.Path+" "+dep.Version+": ")
		}
	})

	t.Run("wheel", func(t *testing.T) {
		t.Parallel()
		// The python3 on the PATH may be a version manager's script, which needs the rest of that PATH.
		python := must(exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output())
		p, path := withoutGo(t, string(python))
		p.write(files{
			"requirements.txt": "-c " + filepath.Join(repoRoot(t), "interop/python/requirements.txt") + "\nopenai\n",
			"datasets/app.py":  app(t, "python/packaged/app.py"),
		})
		testkit.Must(t, os.Symlink(dist, filepath.Join(p.dir, "wheels")))
		p.sh("python3 -m venv .venv; .venv/bin/pip install -r requirements.txt; .venv/bin/pip install --no-index --find-links wheels assay-llm-gate").exits(0)
		notices := must(filepath.Glob(filepath.Join(p.dir, ".venv/lib/*/site-packages/assay*/licenses/THIRD_PARTY_NOTICES.txt")))
		if len(notices) != 1 {
			t.Errorf("the wheel installed the notices %v, want one file", notices)
		}
		p.launches(".venv/bin/assay")
		p.gates(".venv/bin/assay", "[python, app.py]") // the environment is not activated
		p.with("PATH="+filepath.Join(p.dir, ".venv/bin")+":"+path).followsRecipes("github-python.yml", "gitlab-python.yml")

		p.exec(".venv/bin/pip", "install", "--no-index", "--force-reinstall", distFile(t, "*-any.whl")).exits(0)
		p.sh(".venv/bin/assay run").exits(2, "none of the wheels", "go install")
	})

	t.Run("npm", func(t *testing.T) {
		t.Parallel()
		p, _ := withoutGo(t, "node", "npm", "npx")
		p.write(files{"package.json": "{}", "datasets/app.mjs": app(t, "js/packaged/app.mjs")})
		p.exec("npm", "install", "--offline", "--ignore-scripts", "--save-dev", distFile(t, "*.tgz")).exits(0)
		p.sh("npm install openai@6.49.0; npx --offline assay --version").exits(0, distVersion(t))
		testkit.Contains(t, p.read("node_modules/assay-llm-gate/THIRD_PARTY_NOTICES.txt"), "github.com/spf13/cobra")
		p.gates("npx --no-install assay", "[node, app.mjs]")
		p.followsRecipes("github-node.yml", "gitlab-node.yml")

		const launcher = "node_modules/.bin/assay"
		after := func(code string) *project {
			return p.with("NODE_OPTIONS=--require " + filepath.Join(files{"first.cjs": code}.Dir(t), "first.cjs"))
		}
		p.launches(launcher)
		after("delete process.execve").launches(launcher) // as before Node 22.15
		after(`Object.defineProperty(process, "arch", {value: "s390x"})`).sh(launcher).exits(2, "no binary for "+runtime.GOOS+"-s390x, only for ", "go install")
		for _, binary := range must(filepath.Glob(filepath.Join(p.dir, "node_modules/assay-llm-gate/bin/*/assay"))) {
			testkit.Must(t, os.Chmod(binary, 0o644))
		}
		p.sh(launcher).exits(2, "cannot start", "install the package again")
	})
}

func botSuite(command, phrase string) files {
	return files{"datasets/bot.yaml": fmt.Sprintf(`
target: {command: %s}
cases:
  - {id: refund, input: 30 days, rubric: {mustMention: [%s]}}
`, command, phrase)}
}

// gates records an app's call, and replays it with no key to a failure and to a pass.
func (p *project) gates(assay, command string) {
	p.t.Helper()
	p, model := p.judgedBy(echo)
	p.write(botSuite(command, "you said 30 days"))
	p.with("OPENAI_API_KEY=sk-mock").sh(assay + " run --update").passes()
	p.write(botSuite(command, "90 days"))
	p.sh(assay+" run").fails("90 days", "1 replayed, 0 live").outcomes("refund=mechanical")
	p.write(botSuite(command, "you said 30 days"))
	p.sh(assay + " run").passes("1 replayed, 0 live")
	wantRequests(p.t, model, 1)
}

// followsRecipes runs each recipe's commands on the suite that gates left.
func (p *project) followsRecipes(names ...string) {
	p.t.Helper()
	p, model := p.judgedBy(echo)
	for _, name := range names {
		testkit.Must(p.t, os.RemoveAll(filepath.Join(p.dir, "reports")))
		for _, s := range recipe(p.t, name) {
			p.with(s.env...).sh(s.script).exits(0)
		}
		testkit.Contains(p.t, p.read(filepath.Join("reports", filepath.Base(p.dir), "evaluation.html")), "you said 30 days")
	}
	wantRequests(p.t, model, 0)
}

// launches checks that arguments, streams, exit codes and signals pass through an installed command.
func (p *project) launches(assay string) {
	p.t.Helper()
	assay = filepath.Join(p.dir, assay)
	p = &project{p.t, p.t.TempDir(), append(p.with().env, "CMD="+assay)}
	p.sh(`"$CMD" --version 2>/dev/null`).exits(0, distVersion(p.t))
	p.sh(`"$CMD" run 'a "b" $c é*' >/dev/null`).exits(2, strconv.Quote(`a "b" $c é*`))
	p.write(files{"cases/cases.yaml": "- {id: c1, output: right, rubric: {mustMention: [right]}}"})
	p.exec(assay, "run", "cases").passes()
	p.sh(`"$CMD" report /dev/stdin --format junit <.assay/evaluation.json`).exits(0, `name="c1"`)

	p.write(many(1, judgedRight))
	for _, c := range []struct {
		signal syscall.Signal
		group  bool // as a terminal sends it
		want   string
	}{
		{syscall.SIGINT, true, "exit status 1"},
		{syscall.SIGINT, false, "exit status 1"},
		{syscall.SIGTERM, false, "exit status 1"},
		{syscall.SIGHUP, false, "signal: hangup"},
	} {
		asked := make(chan struct{})
		q, _ := p.judgedBy(llm.Func(func(ctx context.Context, _ llm.Request) (llm.Reply, error) {
			close(asked)
			<-ctx.Done()
			return llm.Reply{}, ctx.Err()
		}))
		var out strings.Builder // Wait also waits for whoever has this open, so an orphan would be seen
		cmd := q.command(assay, "run", "cases", "--update")
		cmd.Stdout, cmd.SysProcAttr = &out, &syscall.SysProcAttr{Setpgid: true}
		testkit.Must(p.t, cmd.Start())
		select {
		case <-asked:
		case <-time.After(time.Minute):
			p.t.Fatal("the judge was never called")
		}
		pid := cmd.Process.Pid
		if c.group {
			pid = -pid
		}
		testkit.Must(p.t, syscall.Kill(pid, c.signal))
		if err := cmd.Wait(); fmt.Sprint(err) != c.want {
			p.t.Errorf("%+v: it ended with %v\n%s", c, err, &out)
		}
		if c.signal != syscall.SIGHUP {
			testkit.Contains(p.t, out.String(), "assay: FAIL cases: the run was stopped")
		}
	}
}
