package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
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

var formats = []string{"text", "markdown", "html", "junit", "csv"}

// TestReports pins what users read. The suite has one case of every outcome.
func TestReports(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"cases/support.yaml": testkit.ReadFile(t, "testdata/report.yaml")}).with("APP_NO_TARGET=1")
	p.test("-update", "-skip=/unrecorded")
	for name, flags := range map[string][]string{"brief": nil, "summary": {"-v"}} {
		_, summary, _ := strings.Cut(p.test(flags...).fails().out, "\nassay:")
		testkit.Golden(t, name, "assay:"+filepath.ToSlash(summary))
	}
	testkit.Golden(t, "evaluation.json", p.reportText())
}

const hostile = "=cmd|' /C calc'!A0\n::error::owned\r--- FAIL: TestX (0.00s)\n\x16=== RUN x\n##[error]x \x1b[2J\x00\u009b\u202e" +
	"</script><script>document.title='owned'</script><!--<img src=x onerror=alert(1)>]]>\n```\n# H @octocat #1 ![i](http://a.test/i) www.a.test **b** `c` | d"

// hostileProject returns a failed run that has the hostile text in every field that a user or a model fills.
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
	for _, name := range formats {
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
	checks := "rubric: {mustMention: [" + strings.Repeat("é", 200) + ", b]}, evaluators: [" + strings.Repeat("{type: equals, value: "+strings.Repeat("y", 150)+"},", 9) + "]"
	var each []string
	for i := range 300 {
		each = append(each, fmt.Sprintf("id: c%d, output: x%[1]d, %s", i, checks)) // each has its own reason, or one entry would do for all
	}
	p := newProject(t, cases(each...))
	p.test().fails()
	out := p.assay("report", ".assay/evaluation.json", ".assay/evaluation.json", "--format=markdown").exits(0, "300 cases failed", "The rest does not fit").out
	if len(out) > 65536 || strings.Count(out, "```")%2 != 0 {
		t.Errorf("got %d bytes with %d fences", len(out), strings.Count(out, "```"))
	}
}
