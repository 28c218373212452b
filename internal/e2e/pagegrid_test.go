package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// The app says its prompt back, so "curt" breaks every case but the first, and "big" answers as "now" does.
func TestPageOfVariants(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	suite := `target: {model: "openai:app", prompt: "Politely {{input}}"}
variants: {now: {}, curt: {prompt: "Curt {{input}}"}, big: {model: "openai:big"}}
evaluators: [{type: contains, value: Politely}]
cases:
- {id: alike, input: Politely}
`
	for i := range 8 {
		suite += fmt.Sprintf("- {id: c%d, input: question %[1]d}\n", i)
	}
	p, _ := newProject(t, files{"cases.yaml": suite}).with("ASSAY_MODE=live").judgedBy(echo)
	for name, output := range map[string]string{"old": "right", "new": "wrong"} {
		p.write(files{"ready.yaml": strings.ReplaceAll(`evaluators: [{type: equals, value: right}]
cases: [{id: both, input: q, output: OUTPUT}, {id: only-OUTPUT, input: q, output: right}]`, "OUTPUT", output)})
		p.write(files{name + ".json": p.assay("run", "ready.yaml").reportText()})
	}
	p.assay("compare", "old.json", "new.json", "-o", "compared.html").exits(0)
	p.assay("run", "cases.yaml").passes()
	p.browse("variants")
}
