package replay

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func respond(status int, contentType, body string) transportFunc {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

// newTape returns a tape whose live calls go to provider, which replay leaves nil.
func newTape(root string, mode Mode, provider http.RoundTripper) *Tape {
	gate := throttle.NewGate(policy.Default(), new(cost.Meter))
	s := &Store{Place: Place{Root: root, Suite: "s", Dataset: "d"}, Mode: mode, Live: gate, Transport: provider, Masks: mask.Rules{Secrets: new(mask.Secrets)}}
	return s.Tape("c")
}

func post(tape *Tape, url, body string) (string, error) {
	req, _ := http.NewRequest(http.MethodPost, cmp.Or(url, "http://host/v1/chat/completions"), strings.NewReader(body))
	resp, err := tape.Forward(req, tape.store.Transport, nil)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return string(data), err
}

func closeTape(t testing.TB, tape *Tape) {
	t.Helper()
	_, err := tape.Close(true)
	testkit.Must(t, err)
}

func TestRequestKey(t *testing.T) {
	const (
		url  = "https://api.test/v1/chat/completions?key=first-key-1111&alt=sse"
		body = `{"model":"m","seed":12345678901234567890,"tools":[{"functionDeclarations":[{"name":"a"},{"name":"b"}]}],"messages":[{"content":"a\nb"},` +
			`{"tool_calls":[{"id":"call_A","function":{"arguments":"{\"n\":1}"}}]},{"tool_call_id":"call_A"},` +
			`{"content":[{"type":"tool_use","id":"toolu_A","input":{"id":"order-1","call_id":"phone-1"}},{"tool_use_id":"toolu_A"}]}]}`
	)
	root := t.TempDir()
	tape := newTape(root, Update, respond(200, "application/json", "{}"))
	_, err := post(tape, url, body)
	testkit.Must(t, err)
	closeTape(t, tape)

	for _, test := range []struct {
		old, new string
		hit      bool
	}{
		{"https://api.test/v1", "http://127.0.0.1:8/gateway/v1", true},
		{"https://api.test/v1", "http://127.0.0.1:8", true},
		{"first-key-1111", "other-key-2222", true},
		{`{"name":"a"},{"name":"b"}`, `{"name":"b"},{"name":"a"}`, true},
		{`{"name":"a"},`, "", false},
		{"call_A", "call_B", true},
		{"toolu_A", "toolu_B", true},
		{`a\nb`, `a\r\nb`, true},
		{`"model":"m","seed":12345678901234567890`, `"seed": 12345678901234567890, "model": "\u006d"`, true},
		{"chat/completions", "responses", false},
		{"alt=sse", "alt=json", false},
		{`"m"`, `"n"`, false},
		{"7890", "7891", false},
		{`\"n\":1`, `\"n\":2`, false},
		{"order-1", "order-2", false},
		{"phone-1", "phone-2", false},
		{`"tool_call_id":"call_A"`, `"tool_call_id":"call_B"`, false}, // the result no longer answers the call
	} {
		change := strings.NewReplacer(test.old, test.new).Replace
		if _, err := post(newTape(root, Replay, nil), change(url), change(body)); (err == nil) != test.hit {
			t.Errorf("%s to %s: got %v", test.old, test.new, err)
		}
	}
}

func TestRepeatedRequestsKeepTheirSlots(t *testing.T) {
	root, n := t.TempDir(), 0
	record := newTape(root, Update, transportFunc(func(r *http.Request) (*http.Response, error) {
		if n++; n == 2 {
			return respond(429, "text/plain", "later")(r)
		}
		return respond(200, "text/plain", fmt.Sprint(n))(r)
	}))
	script := judgefake.Script(judgefake.Reply("5"), judgefake.Reply("2"), judgefake.Reply("4"))
	for range 4 {
		_, _ = post(record, "", "same")
	}
	testkit.Must(t, record.AppErr()) // the app's own retry made up for the 429
	for _, sample := range []int{0, 1, 2, 0} {
		_, err := record.Model(cost.Judge, llm.Config{}, script, sample).Complete(t.Context(), llm.Request{})
		testkit.Must(t, err)
	}
	closeTape(t, record)

	replay, got := newTape(root, Replay, nil), ""
	for sample := range 3 {
		body, _ := post(replay, "", "same")
		reply, _ := replay.Model(cost.Judge, llm.Config{}, nil, 2-sample).Complete(t.Context(), llm.Request{})
		got += body + "/" + reply.Text + " "
	}
	if want := "1/4 3/2 4/5 "; got != want || len(script.Requests()) != 3 {
		t.Errorf("replay gives %q after %d judge calls, want %q after 3", got, len(script.Requests()), want)
	}
	_, err := post(replay, "", "same")
	testkit.ErrorContains(t, err, "more often than")
	_, err = replay.Model(cost.Judge, llm.Config{}, nil, 0).Complete(t.Context(), llm.Request{Schema: []byte(`{}`)})
	testkit.ErrorContains(t, err, "judge's request")
}

func TestLatencyIsTheProviders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := t.TempDir()
		slow := transportFunc(func(r *http.Request) (*http.Response, error) {
			time.Sleep(time.Second)
			return respond(200, "text/plain", "ok")(r)
		})
		// Three calls at once, of which one must wait its turn, and then a fourth.
		app := func(tape *Tape) time.Duration {
			stop := tape.Stopwatch()
			time.Sleep(50 * time.Millisecond)
			var wg sync.WaitGroup
			for i := range 3 {
				wg.Go(func() { _, _ = post(tape, "", fmt.Sprint(i)) })
			}
			wg.Wait()
			_, _ = post(tape, "", "last")
			defer closeTape(t, tape)
			latency, _ := stop()
			return latency
		}
		for _, tape := range []*Tape{newTape(root, Update, slow), newTape(root, Replay, nil)} {
			if got, want := app(tape), 2050*time.Millisecond; got != want {
				t.Errorf("%s: the latency is %v, want %v", tape.store.Mode, got, want)
			}
		}
	})
}

func TestBrokenResponsesAreNotStored(t *testing.T) {
	const chunk = `data: {"choices":[{"delta":{"content":"a"},"finish_reason":null}]}` + "\n\n"
	for _, test := range []struct{ contentType, body string }{
		{"application/json", ""},
		{"application/json", `{"choices":[`},
		{"application/json", `{"error":{"message":"no"}}`},
		{"text/event-stream", chunk},
		{"text/event-stream", chunk + `data: {"error":{"message":"no"}}` + "\n\ndata: [DONE]\n\n"},
		{"text/event-stream", "event: message_start\ndata: {\"type\":\"message_start\"}\n\n"},
	} {
		root := t.TempDir()
		tape := newTape(root, Update, respond(200, test.contentType, test.body))
		got, err := post(tape, "", "x")
		if closeTape(t, tape); err != nil || got != test.body || tape.AppErr() == nil || len(testkit.ReadDir(t, root)) > 0 {
			t.Errorf("%q: the app got %q, %v; the case got %v", test.body, got, err, tape.AppErr())
		}
	}
}

func TestAnyBytesReplayUnchanged(t *testing.T) {
	root := t.TempDir()
	testkit.Check(t, func(rt *rapid.T) {
		anything := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a\n\r\t "\\]*`), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
		request, response := anything.Draw(rt, "request"), "x"+anything.Draw(rt, "response")
		tape := newTape(root, Refresh, respond(200, "application/octet-stream", response))
		_, _ = post(tape, "", request)
		_, _ = tape.Model(cost.Judge, llm.Config{}, judgefake.Reply("ok"), 0).Complete(t.Context(), llm.Request{System: request})
		closeTape(t, tape)

		tape = newTape(root, Replay, nil)
		if got, err := post(tape, "", request); err != nil || got != response {
			rt.Fatalf("replay gives %q, %v", got, err)
		}
		if _, err := tape.Model(cost.Judge, llm.Config{}, nil, 0).Complete(t.Context(), llm.Request{System: request}); err != nil {
			rt.Fatal(err)
		}
	})
}

func TestRealBodiesPassUnchanged(t *testing.T) {
	type row struct {
		Kind, Body, Source string
		Status             int
	}
	for _, r := range testkit.RealRows[row](t, "http-bodies/bodies.jsonl") {
		root, contentType := t.TempDir(), "application/json"
		if strings.HasSuffix(r.Kind, "_sse") {
			contentType = "text/event-stream"
		}
		tape := newTape(root, Update, respond(r.Status, contentType, r.Body))
		if got, err := post(tape, "", "{}"); err != nil || got != r.Body {
			t.Errorf("%s: the app got %q, %v", r.Source, got, err)
		}
		closeTape(t, tape)
		if spent := tape.log.Usage.App.Spent; r.Status == 200 && spent.Input == 0 && strings.Contains(r.Body, `"usage`) && strings.Contains(strings.ToLower(r.Body), "tokens\":") {
			t.Errorf("%s: no usage was found", r.Source)
		}
		got, err := post(newTape(root, Replay, nil), "", "{}")
		if ok := r.Status == 200; ok != (err == nil) || ok && got != r.Body {
			t.Errorf("%s: replay gives %q, %v (recording: %v)", r.Source, got, err, tape.AppErr())
		}
	}
}

func TestToolCallsKeepTheOrderOfTheRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := t.TempDir()
		provider := transportFunc(func(r *http.Request) (*http.Response, error) {
			time.Sleep(time.Second)
			name, _ := io.ReadAll(r.Body)
			if strings.HasSuffix(r.URL.Path, "/embeddings") {
				return respond(200, "application/json", `{"data":[]}`)(r)
			}
			return respond(200, "application/json", fmt.Sprintf(`{"choices":[{"message":{"tool_calls":[{"function":{"name":%q,"arguments":"{}"}}]}}]}`, name))(r)
		})
		// Each name is asked for after a gap, with two embeddings at once beside them.
		order := func(mode Mode, gap time.Duration, names ...string) (got string) {
			tape := newTape(root, mode, provider)
			defer closeTape(t, tape)
			list := tape.WatchTools()
			var wg sync.WaitGroup
			for _, name := range names {
				wg.Go(func() { _, _ = post(tape, "http://host/v1/embeddings", name) })
				wg.Go(func() { _, _ = post(tape, "", name) })
				time.Sleep(gap)
			}
			wg.Wait()
			for _, call := range list(true) {
				got += call.Name + " "
			}
			return got
		}
		order(Refresh, time.Millisecond, "refund_it", "verify")
		if got := order(Replay, time.Millisecond, "verify", "refund_it"); got != "refund_it verify " {
			t.Errorf("made at once, they replay as %q", got)
		}
		order(Refresh, time.Minute, "refund_it", "verify")
		if got := order(Replay, time.Minute, "verify", "refund_it"); got != "verify refund_it " {
			t.Errorf("made in turn, and then the other way round, they replay as %q", got)
		}
	})
}
