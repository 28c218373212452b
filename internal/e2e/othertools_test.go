package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"example.com/assay/internal/testkit"
)

// These tests give the figures in docs/import.md.

func fromEnv(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv(name) == "" {
		t.Skip(name + " is not set")
	}
	return os.Getenv(name)
}

func needPrograms(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			t.Skip(err)
		}
	}
}

// filesIn returns the files below dir, outside hidden folders, that keep accepts.
func filesIn(t *testing.T, dir string, keep func(path string) bool) (paths []string) {
	testkit.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path[len(dir):], "/.") && keep(path) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func promptfooExamples(t *testing.T) []string {
	return filesIn(t, filepath.Join(fromEnv(t, "ASSAY_PROMPTFOO_REPO"), "examples"), func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), "promptfooconfig")
	})
}

// importAll imports and validates each file, and runs none, as they name real hosts.
func importAll(t *testing.T, paths []string, least int) {
	counts := map[string]int{}
	for _, path := range paths {
		p := &project{t: t, dir: t.TempDir()}
		imported := p.assay("import", path, "-o", "a.yaml")
		outcome := "refused"
		if imported.code != 2 {
			checked := p.assay("validate", "a.yaml")
			switch outcome = "whole and valid"; {
			case checked.code != 0 && !strings.Contains(checked.out, "nothing gates it"):
				outcome = "with a mistake"
				t.Errorf("%s became a dataset with a mistake:\n%s", path, checked.out)
			case imported.code == 1:
				outcome = "with losses"
				testkit.Contains(t, p.read("a.yaml"), "type: todo")
			case checked.code != 0:
				outcome = "whole, with no check"
			}
		}
		counts[outcome]++
	}
	if t.Logf("%d files: %v", len(paths), counts); counts["whole and valid"] < least {
		t.Errorf("want at least %d whole and valid", least)
	}
}

func TestImportPromptfooExamples(t *testing.T) {
	t.Parallel()
	importAll(t, promptfooExamples(t), 45)
}

func TestImportAgentVExamples(t *testing.T) {
	t.Parallel()
	repo, hasTests := fromEnv(t, "ASSAY_AGENTV_REPO"), regexp.MustCompile(`(?m)^tests:`)
	var paths []string
	for _, dir := range []string{"examples", "evals"} {
		paths = append(paths, filesIn(t, filepath.Join(repo, dir), func(path string) bool {
			return strings.HasSuffix(path, ".yaml") && hasTests.MatchString(testkit.ReadFile(t, path))
		})...)
	}
	importAll(t, paths, (3*len(paths)+3)/4)
}

// isolated runs a command in a network that has only loopback.
func (p *project) isolated(args ...string) *result {
	p.t.Helper()
	return p.exec("unshare", append([]string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, args...)...)
}

// A ruling is the verdict on one test.
type ruling struct{ description, verdict string }

// promptfooRulings returns what promptfoo makes of a config, in order, or nil if it refuses it.
func (p *project) promptfooRulings(config string) (all []ruling) {
	p.t.Helper()
	p.with("PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1", "PROMPTFOO_CONFIG_DIR="+p.t.TempDir()).
		isolated(os.Getenv("ASSAY_PROMPTFOO"), "eval", "-c", config, "--no-cache", "--no-share", "--no-table", "-o", "results.json")
	type result struct {
		Success  bool
		TestIdx  int
		TestCase struct{ Description string }
	}
	var file struct{ Results struct{ Results []result } }
	data, _ := os.ReadFile(filepath.Join(p.dir, "results.json"))
	_ = json.Unmarshal(data, &file)
	slices.SortFunc(file.Results.Results, func(a, b result) int { return a.TestIdx - b.TestIdx })
	for _, r := range file.Results.Results {
		all = append(all, ruling{r.TestCase.Description, map[bool]string{true: "pass", false: "fail"}[r.Success]})
	}
	return all
}

// rulings returns the verdicts of the last run, of the dataset imported.yaml.
func (r *result) rulings() (all []ruling) {
	var dataset struct {
		Cases []struct{ Description string }
	}
	testkit.Must(r.t, yaml.Unmarshal([]byte(r.read("imported.yaml")), &dataset))
	for i, c := range r.report().Suites[0].Cases {
		all = append(all, ruling{dataset.Cases[i].Description, c.Verdict})
	}
	return all
}

// With ASSAY_PROMPTFOO, this also holds promptfoo itself to the verdicts in the file.
func TestPromptfooVerdicts(t *testing.T) {
	t.Parallel()
	needPrograms(t, "node", "python3")
	all := files{}
	for _, f := range txtar.Parse([]byte(testkit.ReadFile(t, "testdata/promptfoo.txtar"))).Files {
		all[f.Name] = string(f.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !strings.HasSuffix(name, ".yaml") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := all[name] + "providers: [echo]\n"
			if !strings.HasPrefix(config, "prompts:") {
				config += "prompts: [Hello]\n"
			}
			p := &project{t: t, dir: all.Dir(t)}
			p.write(files{name: config})
			p.assay("import", name, "-o", "imported.yaml").exits(0)
			run := p.assay("run", "imported.yaml").fails()
			ours := run.rulings()
			for i, r := range ours {
				if !strings.HasPrefix(r.description, r.verdict) {
					t.Errorf("test %d: got %s, want %s\n%s", i+1, r.verdict, r.description, run.out)
				}
			}
			if t.Logf("%d tests", len(ours)); os.Getenv("ASSAY_PROMPTFOO") != "" {
				if theirs := p.promptfooRulings(name); !slices.EqualFunc(ours, theirs, samePass) {
					t.Errorf("promptfoo gives %v, and Assay %v", theirs, ours)
				}
			}
		})
	}
}

func samePass(a, b ruling) bool { return (a.verdict == "pass") == (b.verdict == "pass") }

// TestPromptfooExampleVerdicts puts ready outputs to each deterministic assertion of promptfoo's examples, in both tools.
func TestPromptfooExampleVerdicts(t *testing.T) {
	t.Parallel()
	fromEnv(t, "ASSAY_PROMPTFOO")
	configs, counts := 0, map[string]int{}
	for _, path := range promptfooExamples(t) {
		tests := readyTests(testkit.ReadFile(t, path))
		if tests == nil {
			continue
		}
		p := &project{t: t, dir: t.TempDir()}
		testkit.Must(t, os.CopyFS(p.dir, os.DirFS(filepath.Dir(path))))
		p.write(files{"ready.json": string(must(json.Marshal(object{"prompts": []string{"Hello"}, "providers": []string{"echo"}, "tests": tests})))})
		if r := p.assay("import", "ready.json", "-o", "imported.yaml"); r.code != 0 {
			t.Logf("%s has losses", path)
			continue
		}
		ours, theirs := p.isolated(assayPath(t), "run", "imported.yaml").rulings(), p.promptfooRulings("ready.json")
		if len(ours) != len(theirs) {
			t.Errorf("%s: Assay has %d tests, and promptfoo %d", path, len(ours), len(theirs))
			continue
		}
		configs++
		for i, r := range ours {
			if counts[r.verdict]++; !samePass(r, theirs[i]) {
				t.Errorf("%s: %s: Assay says %s, and promptfoo %s", path, r.description, r.verdict, theirs[i].verdict)
			}
		}
	}
	if t.Logf("%d configs: %v", configs, counts); configs < 20 {
		t.Error("want at least 20 configs")
	}
}

var deterministic = regexp.MustCompile(`^(not-)?(i?contains(-any|-all|-json)?|equals|starts-with|regex|is-json|levenshtein|javascript|python)$`)

// readyTests returns a test for each of a config's first deterministic assertions, with each of several outputs.
func readyTests(source string) (tests []object) {
	type test struct {
		Vars    any
		Options struct{ Transform string }
		Assert  []object
	}
	var config struct {
		Default test `yaml:"defaultTest"`
		Tests   []test
	}
	_ = yaml.Unmarshal([]byte(source), &config) // tests in other files are left out
	seen := map[string]bool{}
	for _, t := range config.Tests {
		vars := object{}
		for _, from := range []any{config.Default.Vars, t.Vars} {
			own, _ := from.(object)
			maps.Copy(vars, own)
		}
		for _, a := range slices.Concat(t.Assert, config.Default.Assert) {
			if !deterministic.MatchString(fmt.Sprint(a["type"])) || seen[fmt.Sprint(a)] || len(seen) == 8 {
				continue
			}
			seen[fmt.Sprint(a)] = true
			value, options := strings.Trim(fmt.Sprint(a["value"]), "[]"), object{}
			if transform := t.Options.Transform + config.Default.Options.Transform; transform != "" && (t.Options.Transform == "" || config.Default.Options.Transform == "") {
				options["transform"] = transform
			}
			for i, output := range []string{value, strings.ToUpper(value) + "\n", "Well, " + value + ".", "I cannot say.", `{"color": "yellow", "countries": ["Peru"]}`} {
				tests = append(tests, object{"description": fmt.Sprintf("%v with output %d", a, i), "vars": vars, "options": options, "providerOutput": output, "assert": []object{a}})
			}
		}
	}
	return tests
}
