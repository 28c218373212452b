package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// A start is a way for Assay to run an app.
type start int

const (
	persistent start = iota
	oneShot
	service
	goTest
)

// targets has the line of a dataset's header for each way to start a command.
var targets = map[start]string{
	persistent: `target: {command: %s, persistent: true}`,
	oneShot:    `target: {command: %s}`,
	service:    `target: {start: %s, http: {url: "http://127.0.0.1:{{port}}/ask", body: {question: "{{input}}"}, stream: $.delta}}`,
}

// An app is a program, and what its owner would set up to gate it.
type app struct {
	program string // as command takes it, or the folder of a Go test
	start   start
	node    string   // the major version to run it on, if not the first on the PATH
	env     []string // more variables
	dotEnv  string   // its .env file, but for the key
	header  string   // more for the dataset's header
}

// A project is a user's folder, with an app's prompt, cases and recordings.
type project struct {
	app
	dir, assay string
	providers  *mock.Providers
}

const systemPrompt = "You look after accounts.\nBe brief.\n"

func newProject(t *testing.T, assay, dataset string, a app) project {
	dir := testkit.Files{
		"cases.yaml": a.target(t) + "\n" + a.header + "\n" + testkit.ReadFile(t, dataset),
		"prompt.txt": systemPrompt,
	}.Dir(t)
	return project{a, dir, assay, mock.Start(t)}
}

// target returns the line of the dataset's header that names the app.
func (a app) target(t *testing.T) string {
	if a.start == goTest {
		return ""
	}
	words := command(t, a.program)
	if a.node != "" {
		words[0] = findNode(t, a.node)
	}
	list, err := json.Marshal(words)
	testkit.Must(t, err)
	return fmt.Sprintf(targets[a.start], list)
}

const withKeys, withoutKeys = true, false

// run gates the app in a mode. An app that has a .env file gets its gateway's key there, and no other.
func (p project) run(t *testing.T, mode string, keyed bool) result {
	t.Helper()
	env, dotEnv := slices.Concat(environment(t, p.providers), p.env, []string{"ASSAY_MODE=" + mode}), p.dotEnv
	switch {
	case keyed && dotEnv != "":
		dotEnv += "\nOPENAI_API_KEY=" + mock.GatewayKey
	case keyed:
		env = append(env, keys()...)
	}
	if dotEnv != "" {
		testkit.Files{".env": dotEnv}.Write(t, p.dir)
	}
	testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, ".assay")))

	// A run that hangs is ended with a dump of its goroutines.
	cmd := p.gate(t, slices.Concat([]string{"timeout", "--signal=QUIT", "1m", "env", "-i", "-C", p.dir}, env))
	printed, _ := cmd.CombinedOutput() // the exit code is part of the result
	t.Logf("%s:\n%s", mode, printed)
	return result{cmd.ProcessState.ExitCode(), string(printed), p.providers.Take(), readEvaluation(t, p.dir)}
}

// gate returns the command that a user would run. enter is a prefix that gives it the project's folder and variables.
// The go command needs the developer's own, so it passes the prefix on to the test binary.
func (p project) gate(t *testing.T, enter []string) *exec.Cmd {
	if p.start == goTest {
		return exec.CommandContext(t.Context(), "go", "test", "-C", p.program, "-vet=off", "-exec", "'"+strings.Join(enter, "' '")+"'")
	}
	return exec.CommandContext(t.Context(), enter[0], append(enter[1:], p.assay, "run", "cases.yaml")...)
}
