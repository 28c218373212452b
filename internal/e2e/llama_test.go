package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
)

const llamaKey = "test-key-llama"

// startLlama serves ASSAY_LLAMA_MODEL, whose answers may be nonsense.
func startLlama(t *testing.T) (url string, stop func()) {
	t.Helper()
	model := os.Getenv("ASSAY_LLAMA_MODEL")
	if model == "" {
		t.Skip("ASSAY_LLAMA_MODEL is not set")
	}
	return serveLlama(t, model, "--alias tiny -c 8192 -b 8192 -ub 8192 -np 1 --embeddings --pooling mean")
}

// serveLlama starts llama.cpp's server, which ASSAY_LLAMA_SERVER names, on loopback.
func serveLlama(t *testing.T, model, options string) (url string, stop func()) {
	t.Helper()
	program := os.Getenv("ASSAY_LLAMA_SERVER")
	if program == "" {
		t.Skip("ASSAY_LLAMA_SERVER is not set")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	address := free.Addr().(*net.TCPAddr)
	testkit.Must(t, free.Close())
	args := fmt.Sprintf("--host 127.0.0.1 --port %d --offline --api-key %s -t 1 %s", address.Port, llamaKey, options)
	cmd := exec.Command(program, append(strings.Fields(args), "-m", model)...)
	testkit.Must(t, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(stop)
	for range 600 {
		if resp, err := http.Get("http://" + address.String() + "/health"); err == nil {
			_ = resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return "http://" + address.String() + "/v1", stop
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("llama-server did not become ready")
	return "", nil
}

func TestRealServer(t *testing.T) {
	t.Parallel()
	url, stop := startLlama(t)
	dataset := func(judge string, each ...string) files {
		return files{"cases/cases.yaml": strings.Replace(cases(each...)["cases/cases.yaml"], `"openai:mock"`, `"openai:tiny", `+judge, 1)}
	}
	online := func(given files) *project {
		return newProject(t, given).with("OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+llamaKey, "APP_URL="+url, "APP_KEY="+llamaKey)
	}

	online(dataset("max_tokens: 5", "id: a, "+judged)).test("-update").
		fails("cut off at the token cap", "max_tokens is 5").outcomes("a=invalid")
	online(dataset("", "id: a, output: "+strings.Repeat("long ", 3000)+", "+judged)).test("-update").
		fails("too long for the model's context", "1 live").outcomes("a=invalid")
	online(dataset("", "id: a, "+judged)).with("OPENAI_API_KEY=wrong-key-0000").test("-update").
		fails("not authorised (HTTP 401)", "check OPENAI_API_KEY")

	// The model's weights are random, so the range takes any number that it writes.
	const app = "rubric: {mustNotMention: [a phrase that it will not say]}"
	p := online(dataset("temperature: 0, max_tokens: 2000",
		"id: plain, input: hi, metadata: {do: ask}, "+app,
		"id: streamed, input: hi, metadata: {do: stream}, "+app,
		"id: rated, input: hi, category: negative, output: {answer: No., declined: true}"))
	p.write(files{"policy.yaml": "pass_rate: 0.5\nscore_range: [-1e300, 1e300]\nmin_dimension_score: 0"})
	recorded := p.test("-update").passes("3 live").report().Suites[0].Cases
	if len(recorded[2].Scores) != 2 {
		t.Fatalf("the server gave no usable ratings: %+v", recorded[2])
	}
	testkit.Lacks(t, fmt.Sprint(p.golden()), llamaKey)

	stop()
	for i, c := range p.with("OPENAI_API_KEY=", "APP_KEY=").test().passes("3 replayed, 0 live").report().Suites[0].Cases {
		if was := recorded[i]; c.Verdict != was.Verdict || c.Output.Answer != was.Output.Answer || fmt.Sprint(c.Scores) != fmt.Sprint(was.Scores) {
			t.Errorf("replay gives %+v, want %+v", c, was)
		}
	}
}

const nodeApp = `import OpenAI from "openai";
import { readFileSync } from "node:fs";
const { id, input } = JSON.parse(readFileSync(0, "utf8"));
const request = { model: "tiny", max_tokens: 8, messages: [{ role: "user", content: "Be brief. " + input }] };
let text = "";
if (id === "streamed") {
  for await (const chunk of await new OpenAI().chat.completions.create({ ...request, stream: true })) text += chunk.choices[0]?.delta.content ?? "";
} else {
  text = (await new OpenAI().chat.completions.create(request)).choices[0].message.content;
}
console.log(JSON.stringify({ answer: "right: " + text }));
`

// TestNodeApp records an unmodified Node app against a real server. The app uses
// the official OpenAI client from ASSAY_NODE_MODULES.
func TestNodeApp(t *testing.T) {
	t.Parallel()
	modules := os.Getenv("ASSAY_NODE_MODULES")
	if modules == "" {
		t.Skip("ASSAY_NODE_MODULES is not set")
	}
	url, stop := startLlama(t)
	p := newProject(t, withHeader("target: {command: [node, app.mjs]}\nembeddings: openai:tiny\n", cases(
		"id: plain, input: hi, "+checked,
		"id: streamed, input: hi, evaluators: [{type: contains, value: right}, {type: similar, value: hello, threshold: 0}]")))
	p.write(files{"cases/app.mjs": nodeApp})
	testkit.Must(t, os.Symlink(modules, filepath.Join(p.dir, "node_modules")))
	recorded := p.with("OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+llamaKey).assay("run", "cases", "--update").passes("3 live").report().Suites[0]
	testkit.Lacks(t, fmt.Sprint(p.golden()), llamaKey)
	if recorded.Cases[0].Usage.App.Spent.Input == 0 {
		t.Errorf("no tokens were counted: %+v", recorded.Usage)
	}

	stop()
	for i, c := range p.assay("run", "cases").passes("3 replayed, 0 live").report().Suites[0].Cases {
		if want := recorded.Cases[i].Output.Answer; c.Output.Answer != want {
			t.Errorf("replay gives %q, want %q", c.Output.Answer, want)
		}
	}
	p.write(files{"cases/app.mjs": strings.Replace(nodeApp, "right: ", "wrong: ", 1)})
	p.assay("run", "cases").fails().outcomes("plain=mechanical", "streamed=mechanical")
	p.write(files{"cases/app.mjs": strings.Replace(nodeApp, "Be brief.", "Be long.", 1)})
	p.assay("run", "cases").fails(`+ "Be long. hi"`).outcomes("plain=invalid", "streamed=invalid")
}

// The server speaks Anthropic's protocol too, but without reply schemas, so here it is a target and no judge.
func TestRealServerAsAnthropic(t *testing.T) {
	t.Parallel()
	url, _ := startLlama(t)
	p := newProject(t, nil).with("ANTHROPIC_BASE_URL="+strings.TrimSuffix(url, "/v1"), "ANTHROPIC_API_KEY="+llamaKey)
	const check = "rubric: {mustNotMention: [a phrase that it will not say]}"
	p.write(withHeader("target: {model: {model: \"anthropic:tiny\", temperature: 0}}\n", many(1, check)))
	p.assay("run", "cases", "--update").passes("1 live")
	p.write(withHeader("target: {model: {model: \"anthropic:tiny\", max_tokens: 1}}\n", many(1, check)))
	p.assay("run", "cases", "--update").fails("cut off at the token cap")
}
