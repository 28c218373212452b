package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/assay/internal/testkit"
)

func assayPath(t *testing.T) string {
	// The command cannot be imported. Reading its folder makes go test run these tests again when it changes.
	_, _ = os.ReadDir("../../cmd/assay")
	return built(t, "assay", "build", "example.com/assay/cmd/assay")
}

func appPath(t *testing.T) string { return built(t, "app", "test", "-c", "-vet=off") }

func programPath(t *testing.T) string {
	source := testkit.ReadDir(t, "testdata/program").Dir(t)
	return built(t, "program", "build", filepath.Join(source, "main.go"), filepath.Join(source, "resident.go"))
}

// searchPath is a PATH that has the programs built so far.
func searchPath() string { return scratch + string(os.PathListSeparator) + os.Getenv("PATH") }

var builds sync.Map

// built runs a go command in the app's module, once for all tests, and returns the path of its program.
func built(t *testing.T, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(scratch, name)
	build, _ := builds.LoadOrStore(name, sync.OnceValue(func() error {
		cmd := exec.Command("go", slices.Insert(args, 1, "-ldflags=-s", "-o", path)...)
		cmd.Dir = moduleFiles(t).Dir(t)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
		return nil
	}))
	testkit.Must(t, build.(func() error)())
	return path
}

// linkOnce returns a GOFLAGS setting under which go test keeps its binary in a
// new folder. Linking is most of a run's time, and a kept binary is linked again
// only when it is stale. The flag -s is go test's default for one that it throws away.
func linkOnce(t *testing.T) string {
	return fmt.Sprintf(`GOFLAGS=%s -ldflags=-s "-o=%s/"`, goSetting("GOFLAGS"), t.TempDir())
}

// goEnv returns the developer's Go settings as variables, since a script has no home folder to read them from.
var goEnv = sync.OnceValue(func() []string {
	vars := []string{"GOWORK=off"}
	names := strings.Fields("GOCACHE GOMODCACHE GOPATH GOPROXY GONOSUMDB GOSUMDB GOFLAGS GOTOOLCHAIN CGO_ENABLED")
	out := must(exec.Command("go", append([]string{"env"}, names...)...).Output())
	for i, value := range strings.Split(string(out), "\n")[:len(names)] {
		vars = append(vars, names[i]+"="+value)
	}
	return vars
})

func goSetting(name string) string {
	for _, pair := range goEnv() {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	panic("goEnv lacks " + name)
}
