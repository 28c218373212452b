package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// TestScripts runs each file in testdata/script in a user's module. On the path
// are assay, and app, which is the test binary of testdata/app.
func TestScripts(t *testing.T) {
	t.Parallel()
	assayPath(t)
	appPath(t)
	module := moduleFiles(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goEnv()...)
			env.Setenv("PATH", scratch+string(os.PathListSeparator)+env.Getenv("PATH"))
			for name, content := range module {
				if _, err := os.Stat(filepath.Join(env.WorkDir, name)); err != nil {
					testkit.Files{name: content}.Write(t, env.WorkDir)
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"pass":     func(ts *testscript.TestScript, _ bool, args []string) { cmdVerdict(ts, "pass", 0, args) },
			"fail":     func(ts *testscript.TestScript, _ bool, args []string) { cmdVerdict(ts, "fail", 1, args) },
			"exit":     cmdExit,
			"says":     cmdSays,
			"holds":    cmdHolds,
			"outcomes": cmdOutcomes,
			"rerun":    cmdRerun,
			"model":    cmdModel,
			"requests": cmdRequests,
			"serve":    cmdServe,
		},
	})
}

var goEnv = sync.OnceValue(func() []string {
	vars := []string{"GOWORK=off"}
	names := strings.Fields("GOCACHE GOMODCACHE GOPATH GOPROXY GONOSUMDB GOSUMDB GOFLAGS GOTOOLCHAIN")
	out, _ := exec.Command("go", append([]string{"env"}, names...)...).Output()
	for i, value := range strings.Split(string(out), "\n")[:len(names)] {
		vars = append(vars, names[i]+"="+value)
	}
	return vars
})

// exit CODE [NAME=VALUE...] PROGRAM [ARG...] runs a program, which must exit with that code.
func cmdExit(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	args = args[1:]
	for ; strings.Contains(args[0], "="); args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		defer ts.Setenv(name, ts.Getenv(name))
		ts.Setenv(name, value)
	}
	code := 0
	err = ts.Exec(args[0], args[1:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if code != want {
		ts.Fatalf("exit code %d, want %d", code, want)
	}
}

// pass and fail are exit, and hold the run to one verdict: its exit code, console and report agree.
func cmdVerdict(ts *testscript.TestScript, verdict string, code int, args []string) {
	cmdExit(ts, false, append([]string{strconv.Itoa(code)}, args...))
	cmdSays(ts, false, []string{"assay: " + strings.ToUpper(verdict)})
	if got := lastReport(ts).Verdict; got != verdict {
		ts.Fatalf("evaluation.json says %q, want %q", got, verdict)
	}
}

// says TEXT... looks for each text in what the last program printed.
func cmdSays(ts *testscript.TestScript, neg bool, args []string) {
	wantTexts(ts, neg, "the output", ts.ReadFile("stdout")+ts.ReadFile("stderr"), args)
}

// holds PATH TEXT... looks for each text in a file, or in all those of a folder.
func cmdHolds(ts *testscript.TestScript, neg bool, args []string) {
	var content strings.Builder
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content.WriteString(ts.ReadFile(path))
		}
		return err
	}))
	wantTexts(ts, neg, args[0], content.String(), args[1:])
}

func wantTexts(ts *testscript.TestScript, neg bool, name, content string, texts []string) {
	for _, text := range texts {
		if has := strings.Contains(content, text); has == neg {
			ts.Fatalf("%s has %q: %t\n%s", name, text, has, content)
		}
	}
}

func lastReport(ts *testscript.TestScript) (e evaluation) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(".assay/evaluation.json")), &e))
	return e
}

// outcomes ID=OUTCOME... lists every case of the last run with its failure, or pass.
func cmdOutcomes(ts *testscript.TestScript, _ bool, want []string) {
	if got := lastReport(ts).outcomes(); !slices.Equal(got, want) {
		ts.Fatalf("the outcomes are %v", got)
	}
}

// rerun pass|fail runs the command that the last run printed for its first failure.
func cmdRerun(ts *testscript.TestScript, _ bool, args []string) {
	for _, s := range lastReport(ts).Suites {
		for _, c := range s.Cases {
			if c.Rerun != "" {
				cmdVerdict(ts, args[0], map[string]int{"fail": 1}[args[0]], []string{"sh", "-c", c.Rerun})
				return
			}
		}
	}
	ts.Fatalf("no case has a command")
}

// models holds the script behind each address that the command model has served.
var models sync.Map

// model VAR STEP... serves a model whose address goes in VAR. It plays its steps
// in order and repeats the last. A step is one of those below, or else a reply.
func cmdModel(ts *testscript.TestScript, _ bool, args []string) {
	named := map[string]llm.Model{"echo": echo, "by-answer": byAnswer}
	var steps []llm.Model
	for _, word := range args[1:] {
		step, ok := named[word]
		if !ok {
			step = judgefake.Reply(word)
		}
		steps = append(steps, step)
	}
	script := judgefake.Script(steps...)
	server := judgefake.Serve(script)
	ts.Defer(server.Close)
	models.Store(server.URL, script)
	ts.Setenv(args[0], server.URL)
}

// requests VAR N [TEXT...] checks how many requests a model has had, and texts among them.
func cmdRequests(ts *testscript.TestScript, _ bool, args []string) {
	script, _ := models.Load(ts.Getenv(args[0]))
	requests := script.(*judgefake.Scripted).Requests()
	if got := strconv.Itoa(len(requests)); got != args[1] {
		ts.Fatalf("the model got %s requests", got)
	}
	wantTexts(ts, false, "the requests", fmt.Sprint(requests), args[2:])
}

// serve VAR STATUS TYPE FILE [HEADER VALUE...] serves one response, at the address that goes in VAR.
func cmdServe(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[1])
	ts.Check(err)
	server := httptest.NewServer(respond(status, ts.ReadFile(args[3]), append([]string{"Content-Type", args[2]}, args[4:]...)...))
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL+"/v1")
}

func respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}
