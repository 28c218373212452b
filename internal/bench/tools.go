package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const testFile = `package bench

import (
	"os"
	"testing"

	"example.com/assay/evaltest"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestBench(t *testing.T) { evaltest.Run(t, evaltest.Suite{Dataset: "cases.jsonl"}) }
`

// module writes a user's module with the given test file, and returns its folder.
func (b *bench) module(name, test string) string { return b.moduleOn(must(os.Getwd()), name, test) }

// moduleOn is module, for the copy of Assay in root.
func (b *bench) moduleOn(root, name, test string) string {
	dir := filepath.Join(b.dir, name)
	goMod := strings.Replace(string(must(os.ReadFile(filepath.Join(root, "go.mod")))), "module example.com/assay", "module bench.test/bench", 1)
	write(filepath.Join(dir, "go.mod"), goMod+fmt.Sprintf("\nrequire example.com/assay v0.0.0\nreplace example.com/assay => %q\n", root))
	write(filepath.Join(dir, "go.sum"), string(must(os.ReadFile(filepath.Join(root, "go.sum")))))
	write(filepath.Join(dir, "bench_test.go"), test)
	write(filepath.Join(dir, "policy.yaml"), "concurrency: 8\n")
	return dir
}

// firstRelease returns a folder with the source of the first release, taken from git.
func (b *bench) firstRelease() string {
	const commit = "f0f073f"
	dir := filepath.Join(b.dir, "first-release")
	b.once(commit, func() {
		try(os.MkdirAll(dir, 0o777))
		job{dir: ".", args: []string{"sh", "-c", `git archive "$0" | tar -xC "$1"`, commit, dir}}.run()
	})
	return dir
}

// once runs f the first time that name is given.
func (b *bench) once(name string, f func()) {
	if b.built == nil {
		b.built = map[string]bool{}
	}
	if !b.built[name] {
		b.built[name] = true
		f()
	}
}

// program builds a binary with the given go command, once, and returns its path.
func (b *bench) program(name string, goArgs ...string) string {
	path := filepath.Join(b.dir, "bin", name)
	b.once(name, func() {
		job{dir: b.module("build", testFile), args: append([]string{"go", goArgs[0], "-o", path}, goArgs[1:]...)}.run()
	})
	return path
}

func (b *bench) command() string { return b.program("assay", "build", "example.com/assay/cmd/assay") }

// assay returns the job that runs the test binary on n cases.
func (b *bench) assay(n int, judgeURL string) job {
	return b.suiteIn(b.module(fmt.Sprint("assay-", n), testFile), b.program("bench.test", "test", "-c"), n, judgeURL)
}

// firstAssay is assay, for the first release.
func (b *bench) firstAssay(n int, judgeURL string) job {
	dir, binary := b.moduleOn(b.firstRelease(), fmt.Sprint("first-", n), testFile), filepath.Join(b.dir, "bin", "first.test")
	b.once(binary, func() { job{dir: dir, args: []string{"go", "test", "-c", "-o", binary}}.run() })
	return b.suiteIn(dir, binary, n, judgeURL)
}

func (b *bench) suiteIn(dir, binary string, n int, judgeURL string) job {
	b.writeLines(filepath.Join(dir, "cases.jsonl"), n, func(s sample) any { return s.asCase() })
	return job{
		dir:  dir,
		env:  []string{"ASSAY_JUDGE=openai:mock-judge", "OPENAI_BASE_URL=" + judgeURL, "OPENAI_API_KEY=bench-key-0000", "ASSAY_MODE=replay"},
		args: []string{binary},
	}
}

// through returns j with another command.
func (j job) through(args ...string) job {
	j.args = args
	return j
}

// afresh returns j with a folder of recordings removed before each run.
func (j job) afresh(recordings string) job {
	j.before = func() { try(os.RemoveAll(filepath.Join(j.dir, recordings))) }
	return j
}

const peerRecordings = ".vitest-evals"

// peer returns the job that runs vitest-evals live on the same n cases, or no
// job if there is no peer.
func (b *bench) peer(n int, judgeURL string) job {
	if b.peerSource == "" {
		return job{}
	}
	dir := filepath.Join(b.dir, "peer")
	b.once("peer", func() {
		for _, name := range []string{"package.json", "vitest-evals.test.js"} {
			write(filepath.Join(dir, name), string(must(os.ReadFile(filepath.Join(b.peerSource, name)))))
		}
		job{dir: dir, args: []string{"npm", "install"}}.run()
	})
	try(os.RemoveAll(filepath.Join(dir, peerRecordings)))
	b.writeLines(filepath.Join(dir, "cases.jsonl"), n, func(s sample) any { return s })
	// Without npx, whose start-up would count against the peer.
	return job{
		dir:  dir,
		env:  []string{"JUDGE_URL=" + judgeURL},
		args: []string{"node", "node_modules/vitest/vitest.mjs", "run", "--sequence.concurrent", "--maxConcurrency=8"},
	}
}
