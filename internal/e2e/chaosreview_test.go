package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
)

// killAfter starts the command, and ends it after a share of the time that a whole run takes.
func (p *project) killAfter(whole time.Duration, round, rounds int, args ...string) {
	cmd := p.command(assayPath(p.t), args...)
	testkit.Must(p.t, cmd.Start())
	time.Sleep(whole * time.Duration(round+1) / time.Duration(rounds))
	_ = cmd.Process.Signal([]os.Signal{os.Kill, os.Interrupt}[round%2])
	_ = cmd.Wait()
}

// TestChaosInReview kills runs that write a baseline beside two variants' recordings, and then
// the storing of labels. Each file must be as it was before, or as a whole run leaves it.
func TestChaosInReview(t *testing.T) {
	t.Parallel()
	const n, rounds = 200, 8
	provider, url := serveChaos(t)
	dataset := `judge: openai:mock
target: {model: "openai:app"}
variants: {now: {}, short: {prompt: "Be short: {{input}}"}}
evaluators: [{type: llm_judge, prompt: "Is it right?"}]
cases:
`
	for i := range n {
		dataset += fmt.Sprintf("  - {id: c%d, input: q%[1]d}\n", i)
	}
	const baseline, old = "baselines/cases.baseline.json", `{"version": 1, "cases": {"c0": {"outcome": "miss"}}}`
	p := newProject(t, files{"cases.yaml": dataset}).with("OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+chaosKey)
	record := []string{"run", "cases.yaml", "--update", "--update-baseline"}
	start := time.Now()
	p.assay(record...).passes()
	took, whole := time.Since(start), p.read(baseline)

	for round := range rounds {
		testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, "golden")))
		p.write(files{baseline: old})
		provider.set(0, float64(round%3/2)*0.002)
		p.killAfter(took, round, rounds, record...)
		if now := p.read(baseline); now != old && now != whole {
			t.Fatalf("after kill %d the baseline is of part of a run:\n%s", round, now)
		}
		kept := p.golden()
		provider.set(0, 0)
		p.assay(record...).passes()
		for name, content := range p.golden() {
			if strings.Contains(kept[name], `"judge"`) && content != kept[name] {
				t.Fatalf("after kill %d, %s was recorded again", round, name)
			}
		}
	}

	var run struct {
		Suites []struct{ Cases []struct{ ID, Digest string } }
	}
	testkit.Must(t, json.Unmarshal([]byte(p.reportText()), &run))
	save := func(note string) {
		var labels []object
		for _, c := range run.Suites[0].Cases {
			labels = append(labels, object{"suite": "cases", "case": c.ID, "digest": c.Digest, "verdict": "fail", "note": note})
		}
		p.write(files{"saved.json": string(must(json.Marshal(object{"assay_labels": 1, "reviewer": "sample", "labels": labels})))})
	}
	save("first")
	start = time.Now()
	p.assay("label", "saved.json").exits(0)
	took = time.Since(start)
	for round := range rounds {
		save(fmt.Sprint("round ", round))
		p.killAfter(took, round, rounds, "label", "saved.json")
		p.assay("run", "cases.yaml").fails("0 of 200 passed", " 0 live")
	}
}
