package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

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
