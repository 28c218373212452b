package e2e

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/assay/internal/testkit"
)

// TestScripts runs each file below testdata/script in a user's module. Beside
// testscript's own commands, a script has those in [commands], and:
//
//   - On the path: assay; app, the test binary of testdata/app; and program, from testdata/program.
//   - $REPO, the checkout; $LF, a line feed; and $BOM, a byte order mark.
//   - Ranges: a line of a file that has <1..20> stands for twenty lines, one for each number.
func TestScripts(t *testing.T) {
	t.Parallel()
	assayPath(t)
	appPath(t)
	programPath(t)
	module, root := moduleFiles(t), repoRoot(t)
	setup := func(env *testscript.Env) error {
		env.Values[stateKey{}] = &state{servers: map[string]func() []string{}, folders: map[string]files{}}
		env.Vars = append(env.Vars, goEnv()...)
		env.Vars = append(env.Vars, "REPO="+root, "LF=\n", "BOM=\ufeff", "PATH="+searchPath(), linkOnce(t)+" -vet=off")
		given, err := readFolder(env.WorkDir)
		for name, content := range module {
			if _, replaced := given[name]; !replaced {
				given[name] = content
			}
		}
		for name, content := range given {
			given[name] = expandRanges(content)
		}
		given.Write(t, env.WorkDir)
		return err
	}
	for area, scripts := range scriptsByFolder(t) {
		t.Run(area, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Files: scripts, Setup: setup, Cmds: commands, RequireUniqueNames: true})
		})
	}
}

func scriptsByFolder(t *testing.T) map[string][]string {
	found := map[string][]string{}
	testkit.Must(t, filepath.WalkDir("testdata/script", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folder := filepath.Base(filepath.Dir(path))
			found[folder] = append(found[folder], path)
		}
		return err
	}))
	return found
}

type command = func(ts *testscript.TestScript, neg bool, args []string)

// Each command is described at its function. The number is the fewest arguments that it takes.
var commands = map[string]command{
	// Programs and their output.
	"pass":  plain(1, cmdPass),
	"fail":  plain(1, cmdFail),
	"exit":  plain(2, cmdExit),
	"rerun": plain(1, cmdRerun),
	"says":  negatable(1, cmdSays),

	// The last run's evaluation.json.
	"outcomes": plain(1, cmdOutcomes),
	"report":   plain(2, cmdReport),

	// Files.
	"write":     plain(2, cmdWrite),
	"replace":   plain(3, cmdReplace),
	"holds":     negatable(2, cmdHolds),
	"files":     plain(2, cmdFiles),
	"remember":  plain(1, cmdRemember),
	"unchanged": plain(1, cmdUnchanged),
	"golden":    plain(2, cmdGolden),

	// Models and other servers.
	"model":    plain(2, cmdModel),
	"serve":    plain(4, cmdServe),
	"requests": plain(2, cmdRequests),
	"asked":    negatable(2, cmdAsked),
	"batch":    plain(3, cmdBatch),
	"alike":    plain(1, cmdAlike),
}

func negatable(least int, run command) command {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		if len(args) < least {
			ts.Fatalf("this command needs %d arguments or more", least)
		}
		run(ts, neg, args)
	}
}

func plain(least int, run func(*testscript.TestScript, []string)) command {
	return negatable(least, func(ts *testscript.TestScript, neg bool, args []string) {
		if neg {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	})
}

// state is what the commands of one script share.
type state struct {
	servers map[string]func() []string // the requests so far, by address
	folders map[string]files           // what remember saw, by path
}

type stateKey struct{}

func stateOf(ts *testscript.TestScript) *state { return ts.Value(stateKey{}).(*state) }

// option takes -NAME or -NAME=VALUE from the front of args.
func option(args *[]string, name string) (value string, given bool) {
	key, value, _ := strings.Cut((*args)[0], "=")
	if key != "-"+name {
		return "", false
	}
	*args = (*args)[1:]
	return value, true
}

// matches reports whether got is want, or is within a bound such as <=2 or >=300.
func matches(got, want string) bool {
	var n, bound float64
	if _, err := fmt.Sscanf(got+" "+want, "%g <=%g", &n, &bound); err == nil {
		return n <= bound
	}
	if _, err := fmt.Sscanf(got+" "+want, "%g >=%g", &n, &bound); err == nil {
		return n >= bound
	}
	return got == want
}

var numberRange = regexp.MustCompile(`<(\d+)\.\.(\d+)>`)

func expandRanges(content string) string {
	var b strings.Builder
	for line := range strings.Lines(content) {
		m := numberRange.FindStringSubmatch(line)
		if m == nil {
			b.WriteString(line)
			continue
		}
		for i := must(strconv.Atoi(m[1])); i <= must(strconv.Atoi(m[2])); i++ {
			b.WriteString(strings.ReplaceAll(line, m[0], strconv.Itoa(i)))
		}
	}
	return b.String()
}
