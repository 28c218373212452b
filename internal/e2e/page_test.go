package e2e

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

func TestPageShowsHostileTextAsText(t *testing.T) {
	t.Parallel()
	p, _ := hostileProject(t)
	p.browse("hostile")
	p.assay("label", "assay-labels-b-me.json").exits(0)
	p.test("-update").passes()
}

// The page joins two runs of one suite, a suite that fails only a floor, and one with no recordings.
func TestPageOfJoinedRuns(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	floors := "policy: {pass_rate: 0.1, floors: {segments: {enterprise-customers-on-the-annual-plan-in-europe-and-the-middle-east: 1}}}\ncases:\n"
	add := func(id, segment, output string) {
		floors += fmt.Sprintf("- {id: %s, input: q, segment: %s, output: %s, evaluators: [{type: equals, value: right, severity: miss}]}\n", id, segment, output)
	}
	for i := range 21 {
		add(fmt.Sprint("other-", i), fmt.Sprint("s", i), "wrong")
	}
	for i, output := range []string{"right", "right", "right", "wrong"} {
		add(fmt.Sprint("own-", i), "enterprise-customers-on-the-annual-plan-in-europe-and-the-middle-east", output)
	}
	shop := testkit.ReadFile(t, "testdata/browser/shop.yaml")
	p, _ := newProject(t, files{
		"floors.yaml": floors, "shop.yaml": shop,
		"new.yaml": `- {id: fresh, input: q, output: a, evaluators: [{type: llm_judge, prompt: "Is it right?"}]}`,
	}).with("ASSAY_JUDGE=openai:mock").judgedBy(judgefake.Reply(`{"reason": "It invents a warranty.", "score": 0}`))
	run := func(report string, args ...string) {
		p.write(files{report: p.assay(append([]string{"run"}, args...)...).fails().reportText()})
	}
	run("floors.json", "floors.yaml")
	run("new.json", "new.yaml")
	run("first.json", "shop.yaml", "--update")
	p.write(files{"shop.yaml": strings.Replace(shop, "In the first run.", "In the second run.", 1)})
	run("second.json", "shop.yaml")
	p.assay("report", "-o", "report.html", "floors.json", "new.json", "first.json", "second.json").exits(0)
	p.drive("results")
}

func TestPageWithManyCases(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	var lines strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&lines, `{"id": "c%d", "input": "question %[1]d.", "segment": "s%d", "output": "%s%d", "evaluators": [{"type": "regex", "value": "[1-9]$", "severity": "miss"}]}`+"\n",
			i, i%4, strings.Repeat("word ", 300), i%10)
	}
	p := newProject(t, files{"cases/c.jsonl": lines.String()})
	p.assay("run", "cases").passes()
	p.browse("many")
}
