package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

//go:embed realapp/*.py realapp/requirements.txt
var realAppFiles embed.FS

const (
	realCases = 1000
	// fewCases is how many are timed with a process for each, as all of them would take minutes.
	fewCases = 10
)

// realApp times one Python app under Assay and under its peers. Whatever needs the network
// is done here; the rest is done by race, in a network that has only loopback.
func (b *bench) realApp() {
	installPeers()
	b.command()
	cmd := exec.Command("interop/sandbox/run", must(os.Executable()), "-sandboxed", "-keep", b.dir, "-runs", fmt.Sprint(b.runs), "-seed", fmt.Sprint(b.seed))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	try(cmd.Run())
}

// peersFolder returns the virtual environment for the pinned versions.
func peersFolder() string {
	tools := cmp.Or(os.Getenv("ASSAY_TOOLS"), filepath.Join(must(os.UserCacheDir()), "assay-ci"))
	return filepath.Join(tools, "peers-"+text.Digest(must(realAppFiles.ReadFile("realapp/requirements.txt")), 4))
}

func installPeers() {
	const script = `test -e "$0/.installed" || { python3 -m venv --clear "$0" && "$0/bin/pip" install --quiet uv==0.14.0 &&
		"$0/bin/uv" pip install --quiet --compile-bytecode --python "$0" -r requirements.txt && touch "$0/.installed"; }`
	job{dir: must(filepath.Abs("internal/bench/realapp")), args: []string{"sh", "-c", script, peersFolder()}}.run()
}

// entrants sets up each tool, with a folder and a mock of its own.
func (b *bench) entrants() []entrant {
	// enter takes, for each of recording, replay and a live run, the variables and the command.
	enter := func(name string, k kind, cases int, commands ...string) entrant {
		dir := b.writeRealApp(naming.Portable(name))
		e := entrant{name: name, kind: k, cases: cases, provider: newRAGProvider()}
		for i, j := range []*job{&e.record, &e.replay, &e.live} {
			if commands[i] != "" {
				*j = e.checked(job{dir: dir, args: []string{
					"env", "-i", // so that no key or proxy of the user's gets in
					"HOME=" + filepath.Join(dir, "home"), fmt.Sprintf("PATH=%s/bin:%s/bin:/usr/bin:/bin", peersFolder(), b.dir),
					"OPENAI_BASE_URL=" + e.provider.URL + "/v1", "OPENAI_API_KEY=bench-key-0000",
					"DEEPEVAL_TELEMETRY_OPT_OUT=1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "sh", "-c", commands[i],
				}}, j != &e.replay)
			}
		}
		return e
	}
	const (
		// Only these plugins are loaded, as DeepEval's would slow it. It exits with 1 when a case fails.
		pytest            = "! pytest with_pytest.py -q --tb=no -p no:cacheprovider -p pytest_recording.plugin -p xdist.plugin "
		inspect, deepEval = "python3 with_inspect.py", "python3 with_deepeval.py"
	)
	return []entrant{
		enter("Assay", ours, realCases, "assay run suite.yaml --update", "assay run suite.yaml", "ASSAY_MODE=live assay run suite.yaml"),
		enter("Assay, concurrency 8", ours, realCases, "", "", "ASSAY_MODE=live assay run eight/suite.yaml"),
		enter(fmt.Sprintf("Assay, not persistent, %d cases", fewCases), ours, fewCases, "assay run few.yaml --update", "assay run few.yaml", "ASSAY_MODE=live assay run few.yaml"),
		enter("pytest-recording, xdist", rival, realCases, pytest+"-n auto --record-mode=once", pytest+"-n auto", pytest+"-n auto --disable-recording"),
		enter("pytest, one process", rival, realCases, "", "", pytest+"--disable-recording"),
		enter("Inspect", rival, realCases, inspect, inspect, "LIVE=1 "+inspect),
		enter("DeepEval", rival, realCases, deepEval, deepEval, "LIVE=1 "+deepEval),
		enter("DeepEval, on our memo alone", reference, realCases, deepEval+" --no-cache", deepEval+" --no-cache", ""),
	}
}

// writeRealApp writes the bot, its index of 200 passages, the harnesses and the cases.
func (b *bench) writeRealApp(name string) string {
	dir, r := filepath.Join(b.dir, "realapp", name), rand.New(rand.NewPCG(b.seed, 0))
	try(os.RemoveAll(dir))
	try(os.CopyFS(dir, must(fs.Sub(realAppFiles, "realapp"))))
	var (
		passages []string
		index    []byte
	)
	for range 200 {
		passages, index = append(passages, prose(r, 600)), append(index, vector(r)...)
	}
	write(filepath.Join(dir, "passages.json"), string(must(json.Marshal(passages))))
	write(filepath.Join(dir, "index.f32"), string(index))
	write(filepath.Join(dir, "system.txt"), lines(r, 2000))
	for file, n := range map[string]int{"cases.jsonl": realCases, "few.jsonl": fewCases} {
		b.writeLines(filepath.Join(dir, file), n, func(s sample) any { return object{"id": s.ID, "input": s.ID + ": " + s.Question} })
	}
	const header = `target: {command: [%s], persistent: %t}
judge: openai:gpt-4.1
evaluators: [{type: llm_judge, prompt: "Is the answer supported by the passages?"}]
cases: [{file: %s}]
`
	write(filepath.Join(dir, "suite.yaml"), fmt.Sprintf(header, "python3, with_assay.py", true, "cases.jsonl"))
	write(filepath.Join(dir, "few.yaml"), fmt.Sprintf(header, "python3, with_assay.py", false, "few.jsonl"))
	write(filepath.Join(dir, "eight", "suite.yaml"), fmt.Sprintf(header, "env, -C, .., python3, with_assay.py", true, "../cases.jsonl"))
	write(filepath.Join(dir, "eight", "policy.yaml"), "concurrency: 8\n")
	return dir
}
