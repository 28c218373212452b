package e2e

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// browsers lists the names that each browser's program goes by.
var browsers = map[string][]string{"chromium": {"chromium"}, "firefox": {"firefox-esr", "firefox"}}

// needBrowser returns the browser that ASSAY_BROWSER names, by default Chromium, or skips the test.
func needBrowser(t *testing.T) (name, path string) {
	t.Helper()
	name = cmp.Or(os.Getenv("ASSAY_BROWSER"), "chromium")
	for _, program := range browsers[name] {
		if path, err := exec.LookPath(program); err == nil && os.Getenv("ASSAY_NODE_MODULES") != "" {
			return name, path
		}
	}
	if os.Getenv("ASSAY_BROWSER") != "" {
		t.Fatalf("ASSAY_BROWSER=%s needs that browser on the PATH, and ASSAY_NODE_MODULES", name)
	}
	t.Skip("this needs chromium on the PATH, and ASSAY_NODE_MODULES")
	return "", ""
}

// browse draws the last run's page, and runs a script on it.
func (p *project) browse(script string) {
	p.t.Helper()
	p.assay("report", "-o", "report.html").exits(0)
	p.drive(script)
}

// drive runs the checks in a script in testdata/browser, which open the project's report.html.
// With -artifacts, they keep screenshots.
func (p *project) drive(script string) {
	p.t.Helper()
	name, path := needBrowser(p.t)
	env := []string{"NODE_PATH=" + os.Getenv("ASSAY_NODE_MODULES"), "BROWSER_NAME=" + name, "BROWSER_PATH=" + path}
	if flag.Lookup("test.artifacts").Value.String() == "true" {
		env = append(env, "SCREENSHOTS="+p.t.ArtifactDir())
	}
	p.t.Log(p.with(env...).exec("node", filepath.Join(repoRoot(p.t), "internal", "e2e", "testdata", "browser", script+".mjs")).exits(0, "ok: ").out)
}
