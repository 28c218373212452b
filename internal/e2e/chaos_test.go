package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/runner"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

const chaosKey = "test-key-0000"

func completion(content, finish string) string {
	return string(must(json.Marshal(object{"choices": []object{{"finish_reason": finish, "message": object{"content": content}}}})))
}

// judgeFailures are unusable replies. Each has a passing score, if any, so that accepting one shows as a false pass.
func judgeFailures() (list []http.HandlerFunc) {
	for _, content := range []string{
		"", "{}", "null", `{"reason":"fine"}`, `{"score":null}`, `{"score":9}`, `{"score":1,"score":1}`, `{"score":1`,
		`<think>{"score":1}`, `The bot wrote {"score":1}. My view: {"score":0}`, "I cannot help with that.",
	} {
		list = append(list, respond(200, completion(content, "stop")))
	}
	return append(list, respond(200, completion(`{"score":1}`, "length")), respond(200, completion(`{"score":1}`, "content_filter")))
}

func transportFailures() []http.HandlerFunc {
	whole := completion(`{"score":1}`, "stop")
	return []http.HandlerFunc{
		respond(500, "oops"), respond(502, "<html>Bad gateway</html>"),
		respond(400, `{"error":{"message":"bad request with `+chaosKey+`"}}`, "Set-Cookie", "session=cookie-value-0000"),
		respond(429, `{"error":{"message":"slow down"}}`, "Retry-After-Ms", "2"),
		respond(200, `{"error":{"message":"upstream failed"}}`, "Content-Type", "application/json"),
		respond(200, whole[:len(whole)/2], "Content-Type", "application/json"),
		respond(200, whole, "Content-Length", "9999"),
		func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	}
}

func fatalFailures() []http.HandlerFunc {
	return []http.HandlerFunc{
		respond(401, `{"error":{"message":"bad key `+chaosKey+`"}}`),
		respond(429, `{"error":{"code":"insufficient_quota","message":"no credit"}}`),
		respond(429, `{"error":{"message":"later"}}`, "Retry-After", "86400"),
	}
}

// chaos serves both the app's model and the judge. It fails a share of calls, and
// fails the share named dire in a way that ends the run.
type chaos struct {
	mu          sync.Mutex
	rand        *rand.Rand
	share, dire float64
}

func (c *chaos) set(share, dire float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.share, c.dire = share, dire
}

func (c *chaos) pick(body string) http.HandlerFunc {
	c.mu.Lock()
	defer c.mu.Unlock()
	list, reply := transportFailures(), "right"
	if !strings.Contains(body, `"model":"app"`) {
		list, reply = append(list, judgeFailures()...), `{"reason":"r","score":1}`
	}
	switch roll := c.rand.Float64(); {
	case roll < c.dire:
		list = fatalFailures()
	case roll < c.share:
	case strings.Contains(body, `\nbad\n`):
		return respond(200, completion(`{"reason":"r","score":0}`, "stop"))
	default:
		return respond(200, completion(reply, "stop"))
	}
	return list[c.rand.IntN(len(list))]
}

func serveChaos(t *testing.T) (*chaos, string) {
	c := &chaos{rand: rand.New(rand.NewPCG(1, 1))}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c.pick(string(body))(w, r)
	}))
	t.Cleanup(server.Close)
	return c, server.URL
}

// chaosCases makes every twentieth case bad, and every tenth of the rest call a model itself.
func chaosCases(n int) files {
	var lines strings.Builder
	for i := range n {
		keys := `"output": "right"`
		if i%20 == 0 {
			keys = `"output": "bad"`
		} else if i%10 == 1 {
			keys += `, "metadata": {"do": "ask"}`
		}
		fmt.Fprintf(&lines, `{"id": "c%d", "input": "q%[1]d", %s, "evaluators": [{"type": "llm_judge", "prompt": "Is it right?"}]}`+"\n", i, keys)
	}
	return files{"cases/c.jsonl": lines.String(), "policy.yaml": "concurrency: 64\nrequest_timeout: 2s"}
}

// TestChaos records through faults and kills. No recording may be torn or lost, and no verdict wrong.
func TestChaos(t *testing.T) {
	t.Parallel()
	const n = 10000
	provider, url := serveChaos(t)
	p := newProject(t, chaosCases(n)).with("ASSAY_JUDGE=openai:mock", "OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+chaosKey, "APP_URL="+url, "APP_KEY="+chaosKey)
	kept := map[string]string{}
	audit := func(when string) (verdict string, measured int) {
		now := p.golden()
		for name, content := range now {
			if !strings.HasSuffix(name, ".golden.json") {
				continue // a temporary file that a kill left behind
			}
			if old := kept[name]; !json.Valid([]byte(content)) || strings.Contains(content, chaosKey) || strings.Contains(old, `"judge"`) && content != old {
				t.Fatalf("%s: %s is torn, holds a secret, or was judged again:\n%s", when, name, content)
			}
			kept[name] = content
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(kept)), func(name string) bool { return now[name] == "" }) {
			t.Fatalf("%s: a recording was lost", when)
		}
		testkit.Lacks(t, p.reportText(), chaosKey, "cookie-value")
		e := p.report()
		for _, s := range e.Suites {
			for i, c := range s.Cases {
				if c.Verdict == "invalid" {
					continue
				}
				if measured++; (c.Verdict == "fail") != (i%20 == 0) {
					t.Fatalf("%s: %s has the wrong verdict, %s", when, c.ID, c.Verdict)
				}
			}
		}
		if e.Verdict == "pass" && measured < n {
			t.Fatalf("%s: a false green, with %d cases measured", when, measured)
		}
		return e.Verdict, measured
	}

	p.test().fails()
	r := rand.New(rand.NewPCG(2, 2))
	provider.set(0.1, 0.0002)
	for round := range 8 {
		cmd := p.command(appPath(t), "-update")
		testkit.Must(t, cmd.Start())
		time.Sleep(time.Duration(r.IntN(1200)) * time.Millisecond)
		_ = cmd.Process.Signal([]os.Signal{os.Kill, os.Interrupt}[round%2])
		err := cmd.Wait()
		if verdict, _ := audit(fmt.Sprint("after kill ", round)); err == nil && verdict != "pass" {
			t.Fatalf("it exited with 0 and the verdict %s", verdict)
		}
	}
	t.Logf("%d recordings outlived the kills", len(kept))
	provider.set(0.1, 0)
	p.test("-update", "-v").lacks(chaosKey, "cookie-value")
	_, measured := audit("after a whole run")
	t.Logf("%d of %d cases were measured through the faults", measured, n)
	provider.set(0, 0)
	p.write(files{"policy.yaml": "concurrency: 16"}) // back to the default timeout, which a busy machine can meet
	p.test("-update").passes("9500 of 10000 passed")
	p.test().passes("9500 of 10000 passed", " 0 live")
	audit("in the end")
}

// TestChaosWithCopiesThatDie records through faults, kills, and copies that crash
// after one case in fifty. Each file must hold its own case's call, and no other.
func TestChaosWithCopiesThatDie(t *testing.T) {
	eachResident(t, func(t *testing.T, header func(string) string) {
		const n = 400
		provider, url := serveChaos(t)
		dataset := many(n, "evaluators: [{type: contains, value: '200 '}, {type: contains, value: right}]")
		p := newProject(t, withHeader(header("env: {START: embed}"), dataset)).with("OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+chaosKey)
		p.write(files{"policy.yaml": "concurrency: 8\nrequest_timeout: 2s"})
		kept := map[string]string{}
		audit := func(when string) {
			now := p.golden()
			for i := 1; i <= n; i++ {
				name := fmt.Sprintf("cases/c%d.golden.json", i)
				content, old := now[name], kept[name]
				if old != "" && content != old || content != "" && (strings.Count(content, `"q`) != 1 || !strings.Contains(content, fmt.Sprintf(`"q%d"`, i))) {
					t.Fatalf("%s: %s was lost or changed, or has another case's call:\n%s", when, name, content)
				}
				kept[name] = content
			}
			if outcomes := fmt.Sprint(p.report().outcomes()); strings.Contains(outcomes, "=miss") {
				t.Fatalf("%s: a fault was graded: %s", when, outcomes)
			}
		}

		p.assay("run", "cases", "--update", "--case", "c1").passes() // or a fault in a set-up call would end each run
		provider.set(0.02, 0)
		for round := range 4 {
			cmd := p.with("FLAKY=1").command(assayPath(t), "run", "cases", "--update")
			testkit.Must(t, cmd.Start())
			time.Sleep(time.Duration(100+100*round) * time.Millisecond)
			_ = cmd.Process.Signal([]os.Signal{os.Kill, os.Interrupt}[round%2])
			_ = cmd.Wait()
			audit(fmt.Sprint("after kill ", round))
		}
		provider.set(0, 0)
		p.write(files{"policy.yaml": "concurrency: 8"})
		p.assay("run", "cases", "--update").passes("400 of 400 passed")
		p.starts()

		// Each death costs one case at most, and at most one more start.
		r := p.with("FLAKY=1", "GOMAXPROCS=2").assay("run", "cases")
		invalid := strings.Count(fmt.Sprint(r.report().outcomes()), "=invalid")
		if starts := len(p.starts()); invalid > starts || starts > invalid+2 {
			t.Errorf("%d starts, and %d invalid cases\n%s", starts, invalid, r.out)
		}
		audit("in the end")
	})
}

// This test is not parallel, because other tests' goroutines would upset its count.
func TestFaultsLeakNoGoroutine(t *testing.T) {
	provider, url := serveChaos(t)
	provider.set(0.3, 0.001)
	dir := chaosCases(600).Dir(t)
	details, err := spool.New(dir)
	testkit.Must(t, err)
	defer details.Close()
	before := runtime.NumGoroutine()
	p, err := plan.Load(settings.Run{Mode: replay.Update}, dir, settings.Code{
		Dataset: filepath.Join("cases", "c.jsonl"), Judge: llm.Config{Model: "openai:mock", BaseURL: url}, Trials: eval.Trials{Count: 2},
	}, plan.Options{})
	testkit.Must(t, err)
	options := measure.Options{Spool: details, Command: func(string, bool) string { return "" }}
	if result := runner.Run(t.Context(), p, runner.Options{Options: options}); result.Verdict != report.Fail {
		t.Errorf("got %s", result.Verdict)
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<20)
			t.Fatalf("%d goroutines are left, of %d before:\n%s", runtime.NumGoroutine(), before, stacks[:runtime.Stack(stacks, true)])
		}
	}
}
