package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// TestInstall runs the README's first suite in a module that gets Assay as it
// would a published one, and not from this folder.
func TestInstall(t *testing.T) {
	t.Parallel()
	if exec.Command("git", "-C", repoRoot(t), "ls-files", "--error-unmatch", "go.mod").Run() != nil {
		t.Skip("this needs a git checkout")
	}
	here, source := &project{t: t, dir: repoRoot(t)}, files{}
	for name := range strings.SplitSeq(here.exec("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").exits(0).out, "\x00") {
		if data, err := os.ReadFile(filepath.Join(here.dir, name)); err == nil {
			source[name] = string(data)
		}
	}
	// Dependencies come from the developer's module cache where it has them.
	cache := "file://" + filepath.ToSlash(goSetting("GOMODCACHE")) + "/cache/download," + goSetting("GOPROXY")

	for name, publish := range map[string]func(*testing.T) (env, get []string){
		"from a module zip": func(t *testing.T) (env, get []string) {
			var archive bytes.Buffer
			w := zip.NewWriter(&archive)
			for name, content := range source {
				if !strings.HasPrefix(name, "interop/") { // a proxy leaves out a nested module
					must(io.WriteString(must(w.Create("example.com/assay@v0.1.0/"+name)), content))
				}
			}
			testkit.Must(t, w.Close())
			const at = "example.com/assay/@v/"
			proxy := files{at + "list": "v0.1.0\n", at + "v0.1.0.info": `{"Version":"v0.1.0"}`, at + "v0.1.0.mod": source["go.mod"], at + "v0.1.0.zip": archive.String()}
			return []string{"GOPROXY=file://" + filepath.ToSlash(proxy.Dir(t)) + "," + cache}, []string{"get", "example.com/assay@v0.1.0"}
		},
		"from a git URL": func(t *testing.T) (env, get []string) {
			repo := &project{t: t, dir: source.Dir(t)}
			repo.exec("sh", "-ec", "git init -q; git add .; git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm release; git tag v0.1.0").exits(0)
			return []string{
				"GOPROXY=" + cache, "GONOPROXY=git.invalid", "GIT_ALLOW_PROTOCOL=https:file",
				"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + filepath.ToSlash(repo.dir) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://git.invalid/assay",
			}, []string{"mod", "edit", "-require", "example.com/assay@v0.1.0", "-replace", "example.com/assay=git.invalid/assay.git@v0.1.0"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			env, get := publish(t)
			// Without -trimpath, the new module cache's path would make Go compile every dependency again.
			p := &project{t, snippets(t, filepath.Join(repoRoot(t), "README.md")).Dir(t), append(env, "GOMODCACHE="+t.TempDir(), linkOnce(t)+" -modcacherw -trimpath", "GOSUMDB=off")}
			p.exec("go", "mod", "init", "app.test/app").exits(0)
			p.exec("go", get...).exits(0)
			p.exec("go", "get", "-t", ".").exits(0)
			withShopModel(p).goTest("-update").passes("1 call by the app", "1 call by the judge")
			withShopModel(p).goTest().passes("2 replayed, 0 live")
		})
	}
}
