package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

var formats = map[string]string{"text": "txt", "markdown": "md", "html": "html", "junit": "xml", "csv": "csv"}

func TestEveryFrontGivesTheSameReports(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(2, judgedRight, "id: weak, segment: s, "+judgedBad)).judgedBy(byAnswer)
	p.with("ASSAY_REPORT=text, Markdown,html,junit,csv").test("-update").fails()
	p.write(files{"saved.json": "\ufeff" + strings.ReplaceAll(p.reportText(), ",\"", ",\r\n\"")}) // as an editor might
	for name, ext := range formats {
		want := p.read(".assay/evaluation." + ext)
		testkit.Contains(t, want, "weak")
		p.assay("report", "saved.json", "-o", "report."+ext).exits(0)
		if got := p.assay("report", "--format", name).exits(0).out; got != want || p.read("report."+ext) != want {
			t.Errorf("%s from the command differs from that of go test:\n%s\n%s", name, got, want)
		}
	}
	testkit.Golden(t, "report.md", strings.ReplaceAll(p.assay("report", "--format=markdown").out, "\r", ""))

	p.write(cases("id: a, metadata: {do: exit}, " + checked))
	p.test().exits(3)
	if left, _ := filepath.Glob(filepath.Join(p.dir, ".assay", "evaluation.*")); len(left) != 1 {
		t.Errorf("a run that died left %v", left)
	}
	for name := range formats {
		p.assay("report", "--format", name).exits(0, "has not ended")
		p.assay("report", "saved.json", ".assay/evaluation.json", "--format", name).exits(0, "has not ended", "weak")
	}
	p.with("ASSAY_REPORT=htlm").test().exits(1, `ASSAY_REPORT: unknown format "htlm"; did you mean "html"?`)
}

const hostile = "=cmd|' /C calc'!A0\n::error::owned\r--- FAIL: TestX (0.00s)\n\x16=== RUN x\n##[error]x \x1b[2J\x00\u009b\u202e" +
	"</script><script>document.title='owned'</script><!--<img src=x onerror=alert(1)>]]>\n```\n# H @octocat #1 ![i](http://a.test/i) www.a.test **b** `c` | d"

// hostileProject has failed on that text, in every place where a user's or a model's text goes.
func hostileProject(t *testing.T) (*project, *result) {
	messages := []object{{"role": "user", "content": hostile}, {"role": "assistant", "content": hostile}}
	p, _ := newProject(t, files{
		"policy.yaml": "mutate: true",
		"cases/c.jsonl": jsonLines(t, []string{hostile, "-1+1", "@x"}, func(s string) any {
			return object{
				"id": s, "input": s, "segment": s, "tags": []string{s}, "expected": s,
				"output":     object{"answer": s, "passages": []object{{"id": s, "title": s, "text": s}}, "citations": []string{s}, "transcript": messages},
				"evaluators": []object{{"name": s, "type": "llm_judge", "prompt": "Is it right?"}},
			}
		}),
	}).with("ASSAY_JUDGE=openai:mock").judgedBy(judgefake.Reply(string(must(json.Marshal(object{"reason": hostile, "score": 0})))))
	return p, p.test("-update", "-v").fails()
}

func TestModelTextStaysText(t *testing.T) {
	t.Parallel()
	p, run := hostileProject(t)
	outputs := map[string]string{"the test log": regexp.MustCompile(`(?m)^\s*(---|===) [A-Z]+:? +Test(Suite|Second|Unit|EvalGate).*$`).ReplaceAllString(run.out, "")}
	for name := range formats {
		outputs[name] = p.assay("report", "--format", name).exits(0).out
	}
	live := regexp.MustCompile(`(?m)^\s*(::|--- |=== )|##\[|[\x00-\x08\x0b-\x1f\x{80}-\x{9f}\x{202e}]`)
	for name, out := range outputs {
		if testkit.Contains(t, out, "owned"); live.MatchString(out) {
			t.Errorf("%s has %q", name, live.FindAllString(out, -1))
		}
	}
	testkit.Must(t, xml.Unmarshal([]byte(outputs["junit"]), new(any)))
	for _, row := range must(csv.NewReader(strings.NewReader(outputs["csv"])).ReadAll()) {
		for _, cell := range row {
			if strings.IndexAny(cell, "=+-@\t") == 0 {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
	}
	var page bytes.Buffer
	testkit.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(outputs["markdown"]), &page))
	outsideCode := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
	testkit.Lacks(t, outsideCode, "<script", "<img", "<a ", "<h1", "<!--", "@", "#1", "<strong>b", "`")
}

func TestMarkdownFitsAComment(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(300, "output: x, rubric: {mustMention: ["+strings.Repeat("é", 200)+", b]}, evaluators: ["+strings.Repeat("{type: equals, value: "+strings.Repeat("y", 150)+"},", 9)+"]"))
	p.test().fails()
	out := p.assay("report", ".assay/evaluation.json", ".assay/evaluation.json", "--format=markdown").exits(0, "300 cases failed", "The rest does not fit").out
	if len(out) > 65536 || strings.Count(out, "```")%2 != 0 {
		t.Errorf("got %d bytes with %d fences", len(out), strings.Count(out, "```"))
	}
}

func TestGitHubActions(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"summary.md": "earlier\n"})
	for name, content := range many(12, "output: '100%, wrong', "+checked) {
		p.write(files{"evals/" + name: content, "evals/policy.yaml": ""})
	}
	ci := p.with("GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+filepath.Join(p.dir, "summary.md"))
	r := ci.assay("run", "evals/cases").exits(1, "::error file=evals/cases/cases.yaml,line=3,title=cases c1 (mechanical)::contains: ", "100%25, wrong")
	if got := strings.Count("\n"+r.out, "\n::error"); got != 10 {
		t.Errorf("got %d annotations, want the 10 that GitHub shows", got)
	}
	testkit.Contains(t, p.read("summary.md"), "earlier\n## ❌ Assay: FAIL")

	p.write(cases("id: a, critcal: true"))
	ci.test().fails("\n::error file=cases/cases.yaml,line=3,")
	ci.exec("go", "tool", "gotestsum").exits(1, "\n::error file=cases/cases.yaml,line=3,")
	p.test().fails().lacks("::error")
}

// browse opens a report in Chromium, and runs one of the checks in testdata/browser.mjs.
func (p *project) browse(check string) {
	p.t.Helper()
	modules := os.Getenv("ASSAY_NODE_MODULES")
	chromium, err := exec.LookPath("chromium")
	if err != nil || modules == "" {
		p.t.Skip("this needs chromium on the PATH, and ASSAY_NODE_MODULES")
	}
	p.assay("report", "-o", "report.html").exits(0)
	script := filepath.Join(repoRoot(p.t), "internal", "e2e", "testdata", "browser.mjs")
	p.t.Log(p.with("NODE_PATH="+modules).exec("node", script, chromium, filepath.Join(p.dir, "report.html"), check, p.t.ArtifactDir()).exits(0, "checked "+check).out)
}

func TestPageShowsHostileTextAsText(t *testing.T) {
	t.Parallel()
	p, _ := hostileProject(t)
	p.browse("hostile")
}

func TestPageWithManyCases(t *testing.T) {
	t.Parallel()
	var lines strings.Builder
	for i := range 10000 {
		fmt.Fprintf(&lines, `{"id": "c%d", "input": "question %[1]d.", "segment": "s%d", "output": "%s%d", "evaluators": [{"type": "regex", "value": "[1-9]$", "severity": "miss"}]}`+"\n",
			i, i%4, strings.Repeat("word ", 300), i%10)
	}
	p := newProject(t, files{"cases/c.jsonl": lines.String()})
	p.assay("run", "cases").passes()
	p.browse("many")
}
