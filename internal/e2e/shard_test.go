package e2e

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gopkg.in/yaml.v3"

	"example.com/assay/internal/testkit"
)

func (p *project) read(name string) string {
	p.t.Helper()
	return testkit.ReadFile(p.t, filepath.Join(p.dir, name))
}

func (p *project) merge(paths ...string) *result {
	p.t.Helper()
	return p.assay(append([]string{"merge", "-o", ".assay/evaluation.json"}, paths...)...)
}

func TestShards(t *testing.T) {
	t.Parallel()
	p, judge := newProject(t, many(19, judgedRight, "id: weak, "+judgedBad)).judgedBy(byAnswer)
	const one, two, three = ".assay/shard-1-of-3.json", ".assay/shard-2-of-3.json", ".assay/shard-3-of-3.json"
	shard := func(i int) *project { return p.with(fmt.Sprintf("ASSAY_SHARD=%d/3", i)) }
	recordAll := func() {
		var wg sync.WaitGroup
		results := make([]*result, 3)
		appPath(t)
		for i := range results {
			wg.Go(func() { results[i] = shard(i+1).test("-update", "-v") })
		}
		wg.Wait()
		for _, r := range results {
			r.exits(0, "assay: PARTIAL", "not a final verdict", "TestEvalGate/TestSuite/critical").lacks("TestEvalGate/TestSuite/pass_rate")
		}
	}
	recordAll()
	wantRequests(t, judge, 20)
	p.merge(three, one, two).passes("19 of 20 passed")
	p.assay("baseline").exits(0)
	p.assay("baseline", one).exits(2, "the run is one shard")

	p.merge(one, two).fails("1 shard missing: 3/3")
	p.merge(one, two, two, three).fails("shard 2 of 3 is repeated")
	p.merge(one, two, "lost.json").exits(2, "lost.json")
	testkit.Contains(t, p.reportText(), `"verdict": "incomplete"`)
	p.assay("merge", one, two, three, "-o", one).exits(2, "would be overwritten")

	// The shards prune between them, and a bar that each would miss or meet by luck is left to the merge.
	p.write(many(3, judgedRight, "id: weak, "+judgedBad))
	recordAll()
	if got := len(p.golden()); got != 4 {
		t.Errorf("got %d recordings, want 4", got)
	}
	p.merge(one, two, three).fails("3 of 4 passed: 75% is below")

	shard(3).with("PASS_RATE=0.5").test().exits(0)
	p.merge(one, two, three).fails("differ in their policy")
	shard(3).test("-run=TestSuite/c1").exits(0)
	p.merge(one, two, three).fails("differ in their dataset, baseline or filter")
	p.write(files{"cases/cases.yaml": strings.ReplaceAll(p.read("cases/cases.yaml"), "\n", "\r\n")})
	shard(3).test().exits(0)
	p.merge(one, two, three).fails("3 of 4 passed")
	p.write(many(3, "output: right, "+checked, "id: weak, "+judgedBad))
	shard(3).test().exits(0)
	p.merge(one, two, three).fails("differ in their dataset")

	p.write(many(30, "metadata: {do: exit}, "+checked))
	shard(3).test().exits(3)
	p.merge(one, two, three).fails(three + " is unfinished")
	p.write(many(30, "output: wrong, "+checked))
	shard(3).test().fails("failed a deterministic check")
	p.with("ASSAY_SHARD=0/3").assay("run", "cases").exits(2, "shards count from 1")
}

// TestRecipes runs the commands of each recipe, with the variables that its CI system would set.
func TestRecipes(t *testing.T) {
	t.Parallel()
	type step struct {
		script string
		env    []string
	}
	commands := func(name string) (steps []step) {
		f, err := os.Open(filepath.Join(repoRoot(t), "examples", "ci", name))
		testkit.Must(t, err)
		defer f.Close()
		for dec := yaml.NewDecoder(f); ; {
			var doc yaml.Node
			err := dec.Decode(&doc)
			if errors.Is(err, io.EOF) {
				return steps
			}
			testkit.Must(t, err)
			var visit func(*yaml.Node)
			visit = func(n *yaml.Node) {
				var job struct {
					Run             string
					Script, Command []string
					After           []string `yaml:"after_script"`
					Env             map[string]string
				}
				_ = n.Decode(&job) // most nodes are no job, and Kubernetes has its own form of env
				s := step{script: job.Run + strings.Join(slices.Concat(job.Script, job.After, job.Command[min(2, len(job.Command)):]), "\n")}
				for name, value := range job.Env {
					s.env = append(s.env, name+"="+value)
				}
				if s.script != "" && s.script != "exit 1" {
					steps = append(steps, s)
				}
				for _, child := range n.Content {
					visit(child)
				}
			}
			visit(doc.Content[0])
		}
	}
	for name, want := range map[string]string{
		"github.yml": "evaluation.html", "gitlab.yml": "junit.xml", "kubernetes.yml": "out/evaluation.json", "github-drift.yml": "reports/app.test_app/evaluation.html",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := newProject(t, many(12, judgedRight)).judgedBy(byAnswer)
			p.write(files{"datasets/cases.yaml": p.read("cases/cases.yaml"), "go.mod": p.read("go.mod") + "\ntool example.com/assay/cmd/assay\n"})
			p.test("-update").passes()
			p.assay("run", "--update").passes()
			for _, s := range commands(name) {
				runs := 1
				if strings.Contains(fmt.Sprint(s), "SHARD=") || strings.Contains(s.script, "--shard") {
					runs = 4
				}
				for i := range runs {
					env := strings.NewReplacer("${{ matrix.shard }}", fmt.Sprint(i+1), "${{ strategy.job-total }}", "4").Replace(strings.Join(s.env, "\n"))
					p.with("ASSAY_OUT=out", "PATH="+scratch+string(os.PathListSeparator)+os.Getenv("PATH"),
						fmt.Sprint("CI_NODE_INDEX=", i+1), "CI_NODE_TOTAL=4", fmt.Sprint("JOB_COMPLETION_INDEX=", i)).
						with(strings.FieldsFunc(env, func(r rune) bool { return r == '\n' })...).exec("sh", "-ec", s.script).exits(0)
				}
			}
			testkit.Contains(t, p.read(want), "pass")
			testkit.Lacks(t, p.read(want), "partial\"")
		})
	}
}

func TestShardsWithOppositeFilters(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(12, "tags: c1, output: right, "+checked))
	merged := func() *result { return p.merge(".assay/shard-1-of-2.json", ".assay/shard-2-of-2.json") }
	p.with("ASSAY_SHARD=1/2").test("-run=TestSuite/c1").exits(0)
	p.with("ASSAY_SHARD=2/2").test("-skip=TestSuite/c1").exits(0)
	merged().fails("differ in their dataset, baseline or filter")
	p.assay("run", "cases", "--shard=1/2", "--case=c1").exits(0)
	p.assay("run", "cases", "--shard=2/2", "--tag=c1").exits(0)
	merged().fails("differ in their dataset, baseline or filter")
}
