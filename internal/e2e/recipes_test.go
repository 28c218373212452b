package e2e

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"example.com/assay/internal/testkit"
)

type recipeStep struct {
	script string
	env    []string
}

// recipe returns the commands of a file in examples/ci.
func recipe(t *testing.T, name string) (steps []recipeStep) {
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
			_ = n.Decode(&job) // this fails for nodes that are not jobs, and for env in Kubernetes, which is a list
			s := recipeStep{script: job.Run + strings.Join(slices.Concat(job.Script, job.After, job.Command[min(2, len(job.Command)):]), "\n")}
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

// TestRecipes runs the commands of each recipe, with the variables that its CI system would set.
// Those for Python and Node are in [TestPackages].
func TestRecipes(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"github.yml": "evaluation.html", "gitlab.yml": "junit.xml", "kubernetes.yml": "out/evaluation.json", "github-drift.yml": "reports/app.test_app/evaluation.html",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := newProject(t, many(12, judgedRight)).judgedBy(byAnswer)
			p.write(files{"datasets/cases.yaml": p.read("cases/cases.yaml"), "go.mod": p.read("go.mod") + "\ntool example.com/assay/cmd/assay\n"})
			p.test("-update").passes()
			p.assay("run", "--update").passes()
			for _, s := range recipe(t, name) {
				runs := 1
				if strings.Contains(fmt.Sprint(s), "SHARD=") || strings.Contains(s.script, "--shard") {
					runs = 4
				}
				for i := range runs {
					env := strings.NewReplacer("${{ matrix.shard }}", fmt.Sprint(i+1), "${{ strategy.job-total }}", "4").Replace(strings.Join(s.env, "\n"))
					p.with("ASSAY_OUT=out", "PATH="+searchPath(),
						fmt.Sprint("CI_NODE_INDEX=", i+1), "CI_NODE_TOTAL=4", fmt.Sprint("JOB_COMPLETION_INDEX=", i)).
						with(strings.FieldsFunc(env, func(r rune) bool { return r == '\n' })...).exec("sh", "-ec", s.script).exits(0)
				}
			}
			testkit.Contains(t, p.read(want), "pass")
			testkit.Lacks(t, p.read(want), "partial\"")
		})
	}
}
