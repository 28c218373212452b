package interop

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

// TestTutorials follows the short tutorials from where their installs end, as the sandbox reaches no registry.
func TestTutorials(t *testing.T) {
	assay := command(t, "../cmd/assay")[0]
	path := func(dirs ...string) (variable string) {
		for _, dir := range dirs {
			variable += dir + string(os.PathListSeparator)
		}
		return "PATH=" + variable + os.Getenv("PATH")
	}
	follow := func(t *testing.T, page, dir, path string) {
		reader := testkit.Reader{Dir: dir, Env: append([]string{path, "HOME=" + t.TempDir(), "npm_config_offline=true", "npm_config_update_notifier=false"}, offline...)}
		reader.Follow(t, testkit.ReadFile(t, page))
	}

	t.Run("python", func(t *testing.T) {
		follow(t, "../docs/tutorial-python.md", t.TempDir(), path(absolute(t, ".venv/bin"), filepath.Dir(assay)))
	})
	t.Run("node", func(t *testing.T) {
		dir := testkit.Files{"package.json": "{}"}.Dir(t)
		testkit.Must(t, os.MkdirAll(filepath.Join(dir, "node_modules", ".bin"), 0o700))
		testkit.Must(t, os.Symlink(absolute(t, "js/node_modules/openai"), filepath.Join(dir, "node_modules", "openai")))
		testkit.Must(t, os.Symlink(assay, filepath.Join(dir, "node_modules", ".bin", "assay")))
		follow(t, "../docs/tutorial-node.md", dir, path())
	})
}
