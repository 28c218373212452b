package apps_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

var refund = eval.Case{
	ID: "refund", Input: `Is "{{id}}" refunded?`, Metadata: map[string]string{"plan": "yearly"},
	History:  eval.Transcript{{Role: "system", Text: "Be brief."}, {Role: "user", Text: "Hello."}},
	Expected: "30 days", Rubric: eval.Rubric{MustMention: []string{"30 days"}},
}

// refundAsJSON has nothing that gives away the answer.
const refundAsJSON = `{"id":"refund","input":"Is \"{{id}}\" refunded?",` +
	`"history":[{"role":"system","content":"Be brief."},{"role":"user","content":"Hello."}],"metadata":{"plan":"yearly"}}`

// targetOf reads a target as a header would give it.
func targetOf(t *testing.T, yaml string) *dataset.Target {
	t.Helper()
	n, err := strict.Parse("a.yaml", []byte(yaml))
	testkit.Must(t, err)
	spec, d := &dataset.Target{Pos: strict.Pos{File: "a.yaml", Line: 1}}, strict.NewDecoder("a.yaml")
	d.Decode(&n, spec)
	testkit.Must(t, strict.Join(d.Errors()))
	return spec
}

func appOf(t *testing.T, spec *dataset.Target) apps.App {
	t.Helper()
	app, err := apps.New(spec, new(mask.Secrets))
	testkit.Must(t, err)
	t.Cleanup(app.Close)
	return app
}

func tapeIn(root string, mode replay.Mode) *replay.Tape {
	store := replay.Store{
		Place: replay.Place{Root: root, Suite: "s"}, Mode: mode, Transport: http.DefaultTransport,
		Live: throttle.NewGate(policy.Default(), new(cost.Meter)), Masks: mask.Rules{Secrets: new(mask.Secrets)},
	}
	return store.Tape(refund.ID)
}

// askRefund puts the case to a target, and records nothing.
func askRefund(t *testing.T, spec *dataset.Target) (eval.Output, error) {
	t.Helper()
	return askOnce(t, appOf(t, spec), tapeIn("", replay.Live))
}

func TestNewRefuses(t *testing.T) {
	for yaml, want := range map[string]string{
		"{}":                                                             "give it one of command, http and model",
		"{command: a, http: 'http://a.test'}":                            "give it one of command, http and model",
		"{type: none, command: a}":                                       "it is none, and names an app too",
		"{command: a, timeout: -1s}":                                     "the timeout is negative",
		"{command: cat, prompt: b}":                                      "the prompt takes the input's place, and has no variable",
		"{model: 'openai:a', env: {A: b}}":                               "env goes with command or start, and system and tools with model",
		"{start: a}":                                                     "start runs a service, so it goes with http alone",
		"{start: a, command: a, http: 'http://a.test'}":                  "start runs a service, so it goes with http alone",
		"{http: 'http://a.test', persistent: true}":                      "persistent goes with command",
		"{command: a, persistent: true, format: text}":                   "a persistent program prints each answer as JSON",
		"{http: 'http://localhost:{{port}}'}":                            "the url has {{port}}",
		"{start: a, http: 'http://localhost:8080'}":                      "each copy that start runs has its own port",
		"{start: a, http: 'http://a.test:{{port}}'}":                     "each copy that start runs has its own port",
		"{start: a, http: 'http://[::1]:{{port}}', env: {PORT: 1}}":      "each copy that start runs is given its own PORT",
		"{start: [], http: 'http://localhost:{{ port }}'}":               "the command is empty",
		"{http: {url: 'http://a.test', stream: 'a[*]'}}":                 `stream: "a[*]" is not a path`,
		"{http: {url: 'http://a.test', stream: a}, format: text}":        "stream: it says how the reply is read",
		"{http: {url: 'http://a.test', stream: a, output: {answer: a}}}": "stream: it gives the answer, and so does output",
		"{command: python3 app.py}":                                      `there is no program "python3 app.py"; no shell splits a command`,
		"{http: 'a.test:8080/ask'}":                                      "the url is not one like",
		"{http: {url: 'http://a.test', output: {anser: a}}}":             `output: unknown key "anser"; did you mean "answer"?`,
		"{http: {url: 'http://a.test', passage: {txt: a}}}":              `passage: unknown key "txt"; did you mean "text"?`,
	} {
		t.Run(yaml, func(t *testing.T) {
			_, err := apps.New(targetOf(t, yaml), new(mask.Secrets))
			testkit.ErrorContains(t, err, "a.yaml:1: target: "+want)
		})
	}
}

func TestCheckFindsVariablesThatACaseLacks(t *testing.T) {
	for yaml, want := range map[string]string{
		"{model: 'openai:a', prompt: '{{inptu}}'}":                       `undefined variable {{inptu}}; did you mean "input"?`,
		"{model: 'openai:a', system: '{{expected}}'}":                    "undefined variable {{expected}}",
		"{http: {url: 'http://a.test', body: [a, '{{metadata.tier}}']}}": "{{metadata.tier}}, which the case does not have",
	} {
		t.Run(yaml, func(t *testing.T) { testkit.ErrorContains(t, appOf(t, targetOf(t, yaml)).Check(refund), want) })
	}
}

func TestPromptBuildsItsRequest(t *testing.T) {
	for _, test := range []struct{ system, prompt, wantSystem, wantUser string }{
		{"", "", "Be brief.", refund.Input},
		{"You sell plans.", "Answer kindly.", "You sell plans.\n\nAnswer kindly.\n\nBe brief.", refund.Input},
		{"Plan: {{metadata.plan}}", "{{ id }}: {{query}}", "Plan: yearly\n\nBe brief.", "refund: " + refund.Input},
	} {
		model := judgefake.Script(judgefake.Reply("Yes."))
		out, err := askRefund(t, &dataset.Target{Model: &llm.Config{Model: "fake:app", Client: model}, System: test.system, Prompt: test.prompt})
		if err != nil || out.Answer != "Yes." {
			t.Errorf("got %+v, %v", out, err)
		}
		want := []llm.Request{{System: test.wantSystem, Messages: []llm.Message{{Role: "user", Content: "Hello."}, {Role: "user", Content: test.wantUser}}}}
		if diff := cmp.Diff(want, model.Requests()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func askOnce(t *testing.T, app apps.App, tape *replay.Tape) (eval.Output, error) {
	session, err := app.Open(t.Context(), refund, tape)
	testkit.Must(t, err)
	return session.Ask(t.Context(), refund)
}
