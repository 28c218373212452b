package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// withHeader returns a dataset with more lines at its top.
func withHeader(lines string, dataset files) files {
	return files{"cases/cases.yaml": lines + dataset["cases/cases.yaml"]}
}

const anyAnswer = "evaluators: [{type: length, min: 1}]"

func TestCommandGetsNoExpectedAnswer(t *testing.T) {
	t.Parallel()
	p := newProject(t, withHeader("target: {command: [program, stdin]}\n", cases(
		`id: a, input: "$(touch x); a<b", expected: hidden, criteria: [hidden], category: adversarial, output: hidden, rubric: {mustNotMention: [hidden]}, metadata: {k: v}`)))
	p.write(files{"policy.yaml": "required_dimensions: {adversarial: []}"})
	const want = `got {"id":"a","input":"$(touch x); a<b","metadata":{"k":"v"}}`
	for _, r := range []*result{p.assay("run", "cases"), p.with("APP_NO_TARGET=1").test()} {
		if got := r.passes().report().Suites[0].Cases[0].Output.Answer; got != want {
			t.Errorf("the answer is %s, want %s", got, want)
		}
	}
}

func TestWhatACommandPrints(t *testing.T) {
	t.Parallel()
	printing := func(id, printed string) string { return fmt.Sprintf("id: %s, input: %q, %s", id, printed, checked) }
	p := newProject(t, withHeader("target: {command: [program, input]}\n", cases(
		printing("text", "right\r\n"),
		printing("object", `{"answer": "right", "passages": [{"id": "p"}], "citations": ["p"]}`),
		printing("other-json", `{"verdict": "right"}`),
		printing("misspelt", `{"answer": "right", "citatons": ["p"]}`),
		printing("logs", "right, loading\n{\"answer\": \"wrong\"}"),
		printing("cut", `{"answer": "right`),
		printing("nothing", ""))))
	p.assay("run", "cases").fails(`did you mean "citations"?`, "send logs to standard error", "it gave nothing back").
		outcomes(strings.Fields("text=pass object=pass other-json=pass misspelt=invalid logs=invalid cut=invalid nothing=invalid")...)
	p.write(withHeader("target: {command: [program, crash]}\n", many(1, checked)))
	p.assay("run", "cases").fails("exit status 3", "Traceback: it broke")
	p.write(withHeader("target: {command: python3 app.py}\n", many(1, checked)))
	p.assay("run", "cases").exits(2, "cases/cases.yaml:1: target:", "write it as a list")
}

func (p *project) wantChildGone() {
	p.t.Helper()
	alive := filepath.Join(p.dir, "cases", "alive")
	testkit.Must(p.t, os.Remove(alive))
	time.Sleep(300 * time.Millisecond)
	if _, err := os.Stat(alive); err == nil {
		p.t.Error("the target's child is still running")
	}
}

func TestTimeoutEndsChildren(t *testing.T) {
	t.Parallel()
	p := newProject(t, withHeader("target: {command: [program, parent], timeout: 3s}\n", many(1, checked)))
	p.assay("run", "cases").fails("it timed out after 3s").outcomes("c1=invalid").wantChildGone()
}

// spy serves one body, and keeps the path, the key and the body of each request.
func spy(t *testing.T, body string) (url string, seen func() string) {
	var (
		mu  sync.Mutex
		log strings.Builder
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintln(&log, r.URL, r.Header.Get("Authorization"), string(data))
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return log.String()
	}
}

func TestProxy(t *testing.T) {
	t.Parallel()
	url, seen := spy(t, `{"said":"right"}`)
	offline := newProject(t, withHeader("target: {command: [program, ask]}\n", many(3, checked)))
	p := offline.with("OPENAI_BASE_URL="+url+"/gateway?tenant=1", "OPENAI_API_KEY=test-key-0000", "ANTHROPIC_BASE_URL="+url+"/a", "GOOGLE_GEMINI_BASE_URL="+url+"/g")
	p.assay("run", "cases").fails("the app's request is not recorded", "record: assay run cases --case c1 --update")
	p.assay("run", "cases", "--update").passes("3 live")
	testkit.Contains(t, seen(), `/gateway/chat/completions?tenant=1 Bearer test-key-0000 {"model":"app"`)
	testkit.Lacks(t, fmt.Sprint(p.golden()), "test-key-0000", "127.0.0.1", "gateway")
	offline.assay("run", "cases").passes("3 replayed")
	offline.with("APP_NO_TARGET=1", "APP_NAME=cases").test().passes("3 replayed")

	p.write(withHeader("target: {command: [program, each-provider]}\n", many(1, checked)))
	p.assay("run", "cases", "--update").passes()
	testkit.Contains(t, seen(), "/a/v1/messages ", "/g/v1/models/m:generateContent?alt=x ")

	before := seen()
	p.write(withHeader("target: {command: [program, wander]}\n", many(1, anyAnswer)))
	answer := p.assay("run", "cases", "--update").report().Suites[0].Cases[0].Output.Answer
	if strings.Count(answer, "403 ") != 3 || seen() != before {
		t.Errorf("the proxy answered %s and forwarded %s", answer, strings.TrimPrefix(seen(), before))
	}
}

func TestHTTPTarget(t *testing.T) {
	t.Parallel()
	url, seen := spy(t, `{"data":{"text":"right, token-1234-abcd","docs":[{"key":7,"body":"Text."}],"used":[7]}}`)
	target := `target:
  http:
    url: ` + url + `/ask
    headers: {Authorization: "Bearer ${APP_TOKEN}"}
    body: {q: "Q: {{input}}", n: 3, before: "{{history}}"}
    output: {answer: $.data.text, passages: $.data.docs, citations: $.data.used}
    passage: {id: key, text: body}
`
	p := newProject(t, withHeader(target, cases(`id: a, input: 'say "{{id}}"', expected_passages: [7], evaluators: [{type: contains, value: right}, {type: recall}]`)))
	p.assay("run", "cases").fails("APP_TOKEN is not set")
	p = p.with("APP_TOKEN=token-1234-abcd")
	p.assay("run", "cases").passes()
	testkit.Contains(t, seen(), `/ask Bearer token-1234-abcd {"q":"Q: say \"{{id}}\"","n":3,"before":[]}`)
	testkit.Lacks(t, p.reportText(), "token-1234-abcd")

	for header, want := range map[string]string{
		"target: {http: " + url + "}\n":                                  "which is not an output object",
		"target: {http: {url: " + url + ", output: {answer: $.text}}}\n": "its reply has no answer at text",
		"target: {http: " + raw(t, 503, "right") + "}\n":                 "503 Service Unavailable",
	} {
		p.write(withHeader(header, many(1, checked)))
		p.assay("run", "cases").fails(want).outcomes("c1=invalid")
	}
}

func TestModelTargetAndCost(t *testing.T) {
	t.Parallel()
	model := llm.Func(func(ctx context.Context, req llm.Request) (reply llm.Reply, err error) {
		if reply, err = echo(ctx, req); req.Schema != nil {
			reply, err = byAnswer(ctx, req)
		}
		reply.Usage = llm.Usage{Input: 1000, Output: 100}
		return reply, err
	})
	dataset := many(2, "rubric: {mustMention: [said Translate q]}, evaluators: [{type: llm_judge, prompt: Good}, {type: cost, max_usd: 0.003}]")
	p, script := newProject(t, withHeader("target: {model: \"openai:app\", prompt: \"Translate {{input}}\"}\n", dataset)).judgedBy(model)
	p.assay("run", "cases", "--update").fails("absent is not zero", "unknown")

	p.write(files{"policy.yaml": `prices: {"openai:app": {input: 2, output: 10}}`})
	usage := p.assay("run", "cases", "--update").passes("app, replayed", "$0.006", "judge, spent", "unknown").report().Suites[0].Usage
	if app, judge := usage.App.Replayed, usage.Judge.Spent; app.Calls != 2 || app.Input != 2000 || *app.USD != 0.006 || judge.Calls != 2 || judge.USD != nil {
		t.Errorf("the usage is %+v", usage)
	}
	wantRequests(t, script, 4)
	p.write(withHeader("target: {model: \"openai:app\", prompt: \"{{expected}}\"}\n", dataset))
	p.assay("validate", "cases").exits(2, "undefined variable {{expected}}")
}

func TestSimilar(t *testing.T) {
	t.Parallel()
	const similar = "expected: Refunds take thirty days., evaluators: [{type: similar, threshold: 0.7}]"
	dataset := cases("id: near, output: A refund takes thirty days., "+similar, "id: far, output: Shipping is free., "+similar)
	p := newProject(t, dataset)
	p.assay("run", "cases").exits(2, "needs an embedding model")
	p.write(withHeader("embeddings: fake:offline\n", dataset))
	p.assay("run", "cases", "--update").outcomes("near=pass", "far=miss")
	p.assay("run", "cases").fails("2 replayed").outcomes("near=pass", "far=miss")

	p.write(withHeader("embeddings: openai:e\n", dataset))
	p.with("OPENAI_BASE_URL="+raw(t, 200, `{"data":[{"index":0,"embedding":[0]},{"index":1,"embedding":[1]}]}`)).
		assay("run", "cases", "--update").outcomes("near=invalid", "far=invalid")
}

func TestHeaderRedactsAndNormalises(t *testing.T) {
	t.Parallel()
	const header = "redact: ['\\w+@[\\w.]+']\nnormalize: ['\\d\\d:\\d\\d']\n"
	p, _ := newProject(t, withHeader(header, cases(`id: a, output: "pat@example.com at 10:30", `+judged))).judgedBy(judgefake.Score(1))
	p.assay("run", "cases", "--update").passes()
	testkit.Lacks(t, fmt.Sprint(p.golden())+p.reportText(), "pat@")
	p.write(withHeader(header, cases(`id: a, output: "pat@example.com at 11:45", `+judged)))
	p.assay("run", "cases").passes()
}
