package main

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed apps/*.mjs apps/*.py
var apps embed.FS

// lines returns about size bytes of prose, in lines of 100.
func lines(r *rand.Rand, size int) string {
	var list []string
	for range size / 100 {
		list = append(list, prose(r, 99))
	}
	return strings.Join(list, "\n")
}

// rag writes a suite of n cases for one of the apps, and returns the job that runs it with the
// command at path. Each case has an 8 KB system prompt, and 2 KB of question and passages.
func (b *bench) rag(name, path, providerURL string, n int, header string) job {
	dir, r := filepath.Join(b.dir, name), rand.New(rand.NewPCG(b.seed, 0))
	try(os.CopyFS(dir, must(fs.Sub(apps, "apps"))))
	write(filepath.Join(dir, "system.txt"), lines(r, 8000))
	write(filepath.Join(dir, "rag.yaml"), header+"\ncases: [{file: cases.jsonl}]\n")
	b.writeLines(filepath.Join(dir, "cases.jsonl"), n, func(s sample) any {
		return object{"id": s.ID, "input": s.Question, "metadata": object{"passages": lines(r, 1900)}}
	})
	return job{dir: dir, env: []string{"OPENAI_BASE_URL=" + providerURL + "/v1", "OPENAI_API_KEY=bench-key-0000"}, args: []string{path, "run", "rag.yaml"}}
}

// persistent times the replay of an app that stays up, beside that app alone on an instant mock.
func (b *bench) persistent() {
	row("1000 cases", "replayed", "the app alone", "ratio")
	for _, app := range [][2]string{{"node", "rag.mjs"}, {"python3", "rag.py"}} {
		provider := mockProvider()
		header := fmt.Sprintf("target: {command: [%s, %s], persistent: true}\nevaluators: [{type: not_contains, value: FORBIDDEN}]", app[0], app[1])
		suite := b.rag("persistent-"+app[0], b.command(), provider.URL, 1000, header)
		suite.with("ASSAY_MODE=update").run()
		costs := b.medians(suite, suite.through("sh", "-c", `exec "$0" "$1" <cases.jsonl >answers.jsonl`, app[0], app[1]))
		row(app[0], costs[0], costs[1], costs[0].times(costs[1]))
		provider.Close()
	}
}

// sizes compares what a streaming RAG app leaves in git, now and in format 1.
func (b *bench) sizes() {
	source := b.firstRelease()
	job{dir: source, args: strings.Fields("go build ./cmd/assay")}.run()
	provider := mockProvider()
	defer provider.Close()

	var golden, diff [2]float64
	for i, path := range []string{b.command(), filepath.Join(source, "assay")} {
		const header = "target: {command: [python3, rag.py], format: text}\njudge: openai:judge\nevaluators: [{type: llm_judge, prompt: Is it right}]"
		record := b.rag(fmt.Sprint("sizes-", i), path, provider.URL, 100, header).with("ASSAY_MODE=update")
		git := func(args string) []byte {
			return must(exec.Command("git", append([]string{"-C", record.dir}, strings.Fields(args)...)...).Output())
		}
		record.run()
		golden[i] = megabytes(filepath.Join(record.dir, "golden"))
		git("init")
		git("add golden")
		before := string(git("write-tree"))
		prompt := filepath.Join(record.dir, "system.txt")
		write(prompt, strings.Replace(string(must(os.ReadFile(prompt))), "\n", "\nBe brief.\n", 1))
		record.run()
		git("add golden")
		diff[i] = float64(len(git("diff --cached "+before))) / 1e6
	}
	row("100 cases", "format 2", "format 1", "smaller by")
	for _, r := range []struct {
		label string
		mb    [2]float64
	}{{"golden/", golden}, {"the diff of a one-line prompt edit", diff}} {
		row(r.label, fmt.Sprintf("%.2f MB", r.mb[0]), fmt.Sprintf("%.2f MB", r.mb[1]), fmt.Sprintf("%.1fx", r.mb[1]/r.mb[0]))
	}
}

func megabytes(dir string) (total float64) {
	try(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			total += float64(must(entry.Info()).Size()) / 1e6
		}
		return err
	}))
	return total
}
