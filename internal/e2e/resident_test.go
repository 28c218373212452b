package e2e

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

// residents are the two kinds of app that stay up, as the keys of a target. See testdata/program/resident.go.
var residents = map[string]string{
	"persistent": "command: [%q, lines], persistent: true",
	"started":    `start: [%q, serve], http: "http://127.0.0.1:{{port}}/ask"`,
}

// eachResident runs test for each kind. header returns the line for such a target, with more keys if given.
func eachResident(t *testing.T, test func(t *testing.T, header func(more string) string)) {
	t.Parallel()
	for name, keys := range residents {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func(more string) string { return fmt.Sprintf("target: {"+keys+", %s}\n", programPath(t), more) })
		})
	}
}

// saying returns n cases that need no model.
func saying(n int) files {
	var each []string
	for i := range n {
		each = append(each, fmt.Sprintf("id: c%d, input: say a%[1]d, evaluators: [{type: equals, value: a%[1]d}]", i+1))
	}
	return cases(each...)
}

// echoing returns p with a model for its app that says each prompt back.
func (p *project) echoing() (*project, *judgefake.Scripted) {
	script := judgefake.Script(echo)
	server := judgefake.Serve(script)
	p.t.Cleanup(server.Close)
	return p.with("OPENAI_BASE_URL=" + server.URL), script
}

// starts returns a line for each copy that has started since the last call.
func (p *project) starts() []string {
	p.t.Helper()
	lines := strings.Split(strings.TrimSpace(p.read("cases/starts")), "\n")
	testkit.Must(p.t, os.Remove(filepath.Join(p.dir, "cases", "starts")))
	return lines
}

func (p *project) wantStarts(least, most int) {
	p.t.Helper()
	if n := len(p.starts()); n < least || n > most {
		p.t.Errorf("%d copies were started, want %d to %d", n, least, most)
	}
}

// eventually waits until done reports true.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func (p *project) awaitFile(name string) {
	p.t.Helper()
	eventually(p.t, name+" was written", func() bool {
		info, err := os.Stat(filepath.Join(p.dir, name))
		return err == nil && info.Size() > 0
	})
}

func TestCopiesCallsGoToTheirCases(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		var each []string
		for i := range 40 {
			each = append(each, fmt.Sprintf("id: c%d, input: q%[1]d., evaluators: [{type: contains, value: q%[1]d.}]", i))
		}
		p, model := newProject(t, withHeader(header("env: {START: embed 100ms}"), cases(each...))).echoing()
		p.write(files{"policy.yaml": "concurrency: 4"})

		// A set-up call that is not recorded stops the starts.
		p.assay("run", "cases").fails("it did not start", "not recorded", "--update").wantStarts(1, runtime.GOMAXPROCS(0))
		p.assay("run", "cases", "--update").passes("41 live").wantStarts(2, 4)
		p.with("GOMAXPROCS=2").assay("run", "cases").passes("41 replayed, 0 live").wantStarts(1, 2)
		p.with("APP_NO_TARGET=1", "APP_NAME=cases").test("-run", "/c7$").passes("2 replayed, 0 live")
		wantRequests(t, model, 41)
	})
}

func TestCopiesThatWaitReachTheConcurrency(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		p := newProject(t, withHeader(header("env: {START: gated}"), saying(8))).with("GOMAXPROCS=1", "ASSAY_MODE=live")
		p.write(files{"policy.yaml": "concurrency: 8", "cases/starts": ""})
		cmd := p.command(assayPath(t), "run", "cases")
		testkit.Must(t, cmd.Start())
		eventually(t, "8 copies ran at once", func() bool { return strings.Count(p.read("cases/starts"), "\n") >= 8 })
		p.write(files{"cases/go": ""})
		testkit.Must(t, cmd.Wait())
		p.wantStarts(8, 8)
	})
}

func TestOneCopyServesATrial(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		var each []string
		for i := range 20 {
			each = append(each, fmt.Sprintf(`id: c%d, turns: [{input: say a%[1]d}, {input: say b%[1]d},
				{input: recall, evaluators: [{type: equals, value: "say a%[1]d,say b%[1]d,recall"}]}]`, i))
		}
		each = append(each, "id: lost, turns: [{input: say goodbye}, {input: say b, evaluators: [{type: equals, value: b}]}]")
		p := newProject(t, withHeader(header(""), cases(each...)))
		p.assay("run", "cases").fails("20 of 21, 1 invalid", "invalid: lost", "turn 2")
	})
}

func TestStartUpIsNotTheCasesTime(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		p := newProject(t, withHeader(header("env: {START: 1500ms}, timeout: 1s"), saying(1)))
		if ms := p.assay("run", "cases").passes().report().Suites[0].Cases[0].Output.LatencyMS; ms >= 1000 {
			t.Errorf("its latency is %v ms", ms)
		}
	})
}

func TestAppThatCannotStart(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		p := newProject(t, withHeader(header(`env: {START: "${HOW}"}`), saying(50))).with("GOMAXPROCS=2")
		p.with("HOW=crash").assay("run", "cases").fails("50 invalid", "it did not start", "Traceback: it broke").wantStarts(3, 4)

		// If only a further copy cannot, the cases share the first.
		p.with("HOW=alone 200ms").assay("run", "cases").passes().wantStarts(2, 7)

		p.write(files{"policy.yaml": "request_timeout: 1s"})
		p.with("HOW=1m").assay("run", "cases").fails("50 invalid", "in 1s (request_timeout) it never", "Warming up.").wantStarts(1, 2)
	})
}

func TestAppThatAlwaysDiesIsGivenUp(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		var each []string
		for i := range 50 {
			each = append(each, fmt.Sprintf("id: c%d, input: die, evaluators: [{type: length, min: 1}]", i))
		}
		p := newProject(t, withHeader(header(""), cases(each...)))
		p.with("GOMAXPROCS=2").assay("run", "cases").fails("50 invalid", "Traceback: it broke").wantStarts(10, 11)
	})
}

func TestCallBetweenCasesFailsTheSuite(t *testing.T) {
	t.Parallel()
	header := fmt.Sprintf("target: {"+residents["persistent"]+"}\n", programPath(t))
	p, model := newProject(t, withHeader(header, cases("id: a, input: late, evaluators: [{type: contains, value: late}]"))).echoing()
	p.assay("run", "cases", "--update").fails().outcomes("a=pass")
	wantRequests(t, model, 1)
}

func TestLostPortIsNotGraded(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("nothing tells who listens on a port")
	}
	header := fmt.Sprintf("target: {"+residents["started"]+", env: {START: gated}}\n", programPath(t))
	p := newProject(t, withHeader(header, saying(1)))
	cmd := p.command(assayPath(t), "run", "cases")
	testkit.Must(t, cmd.Start())
	p.awaitFile("cases/starts")
	var port int
	_, err := fmt.Sscanf(p.starts()[0], "port=%d", &port)
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	testkit.Must(t, err)
	squatter := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a case went to another process")
	})}}
	squatter.Start()
	defer squatter.Close()
	time.Sleep(200 * time.Millisecond)
	p.write(files{"cases/go": ""})
	testkit.Must(t, cmd.Wait())
	p.wantStarts(1, 1)
}

func TestNothingOutlivesARun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no signals to send")
	}
	eachResident(t, func(t *testing.T, header func(string) string) {
		for _, signal := range []os.Signal{nil, os.Interrupt, os.Kill} {
			input := map[bool]string{true: "say a", false: "hang"}[signal == nil]
			temp := t.TempDir()
			p := newProject(t, withHeader(header("env: {START: parent gated}"), cases("id: a, evaluators: [{type: length, min: 1}], input: "+input)))
			cmd := p.with("TMPDIR="+temp).command(assayPath(t), "run", "cases")
			testkit.Must(t, cmd.Start())
			p.awaitFile("cases/alive")
			testkit.Contains(t, p.starts()[0], temp)
			if p.write(files{"cases/go": ""}); signal != nil {
				time.Sleep(100 * time.Millisecond)
				testkit.Must(t, cmd.Process.Signal(signal))
			}
			if err := cmd.Wait(); (err == nil) != (signal == nil) {
				t.Errorf("after %v it ended with %v", signal, err)
			}
			eventually(t, "its files were removed", func() bool { return len(must(os.ReadDir(temp))) == 0 })
			time.Sleep(100 * time.Millisecond)
			p.wantChildGone()
		}
	})
}

// The program kills the run as soon as it starts. timeout moves it to a process group of its own.
func TestNothingOutlivesARunThatIsKilledAtOnce(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"sh":      `[sh, -c, 'kill -9 $PPID; sleep 20']`,
		"timeout": `[sh, -c, 'exec timeout 20 sh -c "sleep 0.1; kill -9 $PPID; sleep 20"']`,
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil || runtime.GOOS == "windows" {
				t.Skip("it needs signals, and " + name)
			}
			p := newProject(t, withHeader("target: {command: "+command+"}\n", cases("id: a, input: q, evaluators: [{type: length, min: 1}]")))
			for range 20 {
				// Every process inherits the pipe, so it closes when the last has gone.
				r, w, err := os.Pipe()
				testkit.Must(t, err)
				cmd := p.command(assayPath(t), "run", "cases")
				cmd.ExtraFiles = []*os.File{w}
				testkit.Contains(t, fmt.Sprint(cmd.Run()), "killed")
				testkit.Must(t, errors.Join(w.Close(), r.SetReadDeadline(time.Now().Add(10*time.Second))))
				if _, err := io.ReadAll(r); errors.Join(err, r.Close()) != nil {
					t.Fatalf("a process outlived the run: %v", err)
				}
			}
		})
	}
}
