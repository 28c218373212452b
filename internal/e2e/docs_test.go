package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

var (
	fence    = regexp.MustCompile("(?ms)^```(go|yaml|jsonl?|csv|markdown)\n(.*?)^```$")
	fileName = regexp.MustCompile(`^(---\n)?(?://|#) ([\w/.-]+\.\w+)\b.*\n`)
	link     = regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	anyFence = regexp.MustCompile("(?ms)^```.*?^```$")
	heading  = regexp.MustCompile(`(?m)^#+ (.*)`)
	unslug   = regexp.MustCompile(`[^\w -]`)
)

func pages(t *testing.T) []string {
	list, err := filepath.Glob(filepath.Join(repoRoot(t), "docs", "*.md"))
	testkit.Must(t, err)
	return append(list, filepath.Join(repoRoot(t), "README.md"))
}

// snippets returns a page as a package: each block whose first line names a
// file, and each fragment of Go with the imports that it needs.
func snippets(t *testing.T, page string) files {
	found := files{}
	for i, m := range fence.FindAllStringSubmatch(testkit.ReadFile(t, page), -1) {
		language, content := m[1], m[2]
		switch name := fileName.FindStringSubmatch(content); {
		case name != nil:
			found[name[2]] = name[1] + strings.TrimPrefix(content, name[0])
		case language == "go":
			found[fmt.Sprintf("snippet%d_test.go", i)] = withImports(content)
		case language == "yaml":
			t.Errorf("this block does not name its file, so nothing checks it:\n%s", content)
		}
	}
	return found
}

func withImports(code string) string {
	head := "package app\n"
	for path := range strings.FieldsSeq(`context errors fmt os regexp strings testing time net/http encoding/json
		@check @eval @evaltest @evaltest/snapshot @evaltest/xlsx @judge @judgefake @llm @policy`) {
		path = strings.Replace(path, "@", "example.com/assay/", 1)
		if regexp.MustCompile(`(?m)^[^/\n]*\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(code) {
			head += fmt.Sprintf("import %q\n", path)
		}
	}
	return head + code
}

// These complete a page that has no TestMain, or no test.
const testMain = "func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }\n"

const smallSuite = `
func TestSmall(t *testing.T) {
	evaltest.Run(t, evaltest.Suite{Cases: []eval.Case{{
		ID: "a", Output: &eval.Output{Answer: "right"}, Evaluators: []eval.Evaluator{judge.Prompt("Right?")},
	}}, Judge: llm.Config{Model: "mine", Client: judgefake.Score(1)}})
}`

// withShopModel returns p with stand-ins for the judge, and for the model of the README's bot.
func withShopModel(p *project) *project {
	model := judgefake.Serve(judgefake.Reply("You can return a bike within 30 days. It must be unused."))
	p.t.Cleanup(model.Close)
	return p.with("ASSAY_JUDGE=fake:offline", "OPENAI_BASE_URL="+model.URL)
}

// anchors returns those that GitHub makes of a page's headings.
func anchors(page string) (list []string) {
	for _, m := range heading.FindAllStringSubmatch(anyFence.ReplaceAllString(page, ""), -1) {
		list = append(list, "#"+strings.ReplaceAll(unslug.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return list
}

// checkLinks checks that each link on a page leads to a file, and to a heading if it names one.
func checkLinks(t *testing.T, page string) {
	for _, m := range link.FindAllStringSubmatch(testkit.ReadFile(t, page), -1) {
		target := page
		if m[1] != "" {
			target = filepath.Join(filepath.Dir(page), m[1])
		}
		if _, err := os.Stat(target); err != nil {
			t.Errorf("broken link: %v", err)
		} else if m[2] != "" && !slices.Contains(anchors(testkit.ReadFile(t, target)), m[2]) {
			t.Errorf("broken link: %s has no heading %s", target, m[2])
		}
	}
}

// Each command is on some page, and each of its flags is on a page that names the command.
func TestManualNamesEveryFlag(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	_, list, _ := strings.Cut(p.assay("--help").exits(0).out, "Available Commands:")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(list, -1)
	if len(commands) == 0 {
		t.Fatal("the help lists no command")
	}
	for _, m := range commands {
		command, text := m[1], ""
		if command == "help" {
			continue
		}
		for _, page := range pages(t) {
			if content := testkit.ReadFile(t, page); strings.Contains(content, "assay "+command) {
				text += content
			}
		}
		if text == "" {
			t.Errorf("no page names assay %s", command)
		}
		flags := regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)`).FindAllStringSubmatch(p.assay(command, "--help").exits(0).out, -1)
		for _, flag := range flags {
			short, long := flag[1], flag[2]
			if long != "--help" && !regexp.MustCompile("[ `[]("+long+"|"+cmp.Or(short, long)+`)[^\w-]`).MatchString(text) {
				t.Errorf("no page that names assay %s has its flag %s", command, long)
			}
		}
	}
}

// TestManual compiles the Go on every page, and records and replays its datasets
// with the stand-in judge.
func TestManual(t *testing.T) {
	t.Parallel()
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			checkLinks(t, page)
			if strings.HasPrefix(filepath.Base(page), "tutorial") {
				return // TestTutorial follows it, or interop's TestTutorials
			}
			given := snippets(t, page)
			if len(given) == 0 {
				return
			}
			p := withShopModel(newProject(t, given))
			all := fmt.Sprint(given)
			if strings.Contains(all, "receipt.png") {
				p.write(files{"datasets/receipt.png": stripes(t, 20)})
			}
			if !strings.Contains(all, "evaltest.Main") {
				p.write(files{"main_test.go": withImports(testMain)})
			}
			if strings.Contains(all, "datasets/") && !strings.Contains(all, "func Test") {
				p.write(files{"suite_test.go": withImports(`func TestPage(t *testing.T) { evaltest.Run(t, evaltest.Suite{Dataset: "datasets"}) }`)})
			} else if !strings.Contains(all, "func Test") {
				p.write(files{"suite_test.go": withImports(smallSuite)})
			}
			for name := range testkit.ReadDir(t, "testdata/app") {
				testkit.Must(t, os.Remove(filepath.Join(p.dir, name)))
			}
			for name := range given {
				if strings.HasPrefix(name, "other/") { // it needs an app or a service that we lack, so only validate it
					q := newProject(t, files{"policy.yaml": given["other/policy.yaml"], "one.yaml": "- {id: a}", name: given[name]})
					q.assay("validate", strings.Replace(name, "other/policy.yaml", "one.yaml", 1)).exits(0)
				}
			}
			p.goTest("-update").passes()
			p.goTest().passes(" 0 live")
		})
	}
}
