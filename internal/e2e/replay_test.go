package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func (p *project) wantGolden(want files) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.golden()); diff != "" {
		p.t.Errorf("the recordings differ (-want +got):\n%s", diff)
	}
}

// echo is an app's model that says its prompt back.
var echo = llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
	return llm.Reply{Text: "right, you said " + req.Messages[0].Content}, nil
})

func (p *project) appModel(steps ...llm.Model) (*project, *judgefake.Scripted) {
	url, script := serve(p.t, steps...)
	return p.with("APP_URL=" + url), script
}

// raw returns the base URL of a server that always gives the same response.
func raw(t *testing.T, status int, body string, header ...string) string {
	server := httptest.NewServer(respond(status, body, append(header, "Content-Type", "application/json")...))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func TestModes(t *testing.T) {
	t.Parallel()
	offline := newProject(t, many(2, judged))
	p, script := offline.judgedBy(judgefake.Score(1), judgefake.Score(1), judgefake.Score(0))

	r := p.test().fails("is not recorded in golden/TestSuite/c1.golden.json").outcomes("c1=invalid", "c2=invalid")
	wantRequests(t, script, 0)
	record := r.report().Suites[0].Cases[0].Record
	if want := "go test app.test/app -run '^TestSuite$/^c1$' -update"; record != want {
		t.Fatalf("the command is %q, want %q", record, want)
	}
	p.exec("sh", "-c", record).exits(0).outcomes("c1=pass")
	p.with("ASSAY_MODE=update").test().passes("1 replayed, 1 live")
	recorded := p.golden()

	offline.test().passes("2 replayed, 0 live")
	p.test("-update").passes("0 live")
	wantRequests(t, script, 2)
	p.with("ASSAY_MODE=live").test().fails("2 live")
	p.wantGolden(recorded)

	p.with("ASSAY_MODE=Refresh").test().fails("2 live")
	offline.test().fails().outcomes("c1=miss", "c2=miss")
	p.with("ASSAY_MODE=record").test().fails(`ASSAY_MODE: unknown mode "record"`)
}

func TestWhatChangesTheKey(t *testing.T) {
	t.Parallel()
	const dataset = `judge: {model: "openai:mock", temperature: 0}
cases:
  - id: a
    input: What is the window?
    evaluators: [{type: llm_judge, prompt: 'Is it right?', threshold: 0.5}]
    output:
      answer: |
        It is 30 days.
        Ask us.
      passages: [Refunds take a month.]
  - {id: b, ` + judged + "}\n"
	p, script := newProject(t, files{"cases/c.yaml": dataset}).judgedBy(judgefake.Score(0.7), judgefake.Score(0.7))
	p.write(files{"policy.yaml": "pass_rate: 0.5"})
	p.with("OPENAI_API_KEY=first-key-1111").test("-update").passes()
	edit := func(from, to string) *result {
		t.Helper()
		p.write(files{"cases/c.yaml": strings.Replace(dataset, from, to, 1)})
		return p.test()
	}
	edit("Is it right?", "Is it kind?").fails(`- "Is it right?"`, `+ "Is it kind?"`)
	edit("30 days", "31 days").fails(`- "It is 30 days."`, `+ "It is 31 days."`, "at messages[0].content[")
	edit("a month", "a week").fails(`+ "text: Refunds take a week."`)
	edit("openai:mock", "openai:other").fails("at model", `+ "openai:other"`)
	edit("temperature: 0", "temperature: 1").fails("at temperature", "- 0", "+ 1")
	edit("threshold: 0.5", "threshold: 0.9").fails("0.7 is below 0.9").outcomes("a=miss", "b=miss")

	crlf := files{"cases/c.yaml": "\ufeff" + strings.ReplaceAll(dataset, "\n", "\r\n")}
	for name, content := range p.golden() {
		crlf["golden/"+name] = strings.ReplaceAll(content, "\n", "\r\n")
	}
	p.write(crlf)
	p.with("OPENAI_API_KEY=other-key-2222", "OPENAI_BASE_URL=http://127.0.0.1:1/elsewhere").test().passes()
	wantRequests(t, script, 2)
}

func TestVolatileText(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(1, "metadata: {do: clock}, "+judged)).judgedBy(byAnswer)
	p.test("-update").passes()
	p.test().fails(`- "It is now `, `+ "It is now `, "Normalize")
	p = p.with(`APP_NORMALIZE=\d\d:\d\d:[\d.]+`)
	p.test("-update").passes()
	p.test().passes()
}

func TestFailedCallLeavesTheRecording(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"error in a 200": `{"error":{"message":"upstream died","code":400}}`,
		"cut JSON":       `{"choices":[{"message":{"content":"rig`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := newProject(t, many(1, "metadata: {do: ask}, "+judged)).judgedBy(byAnswer)
			p, _ = p.appModel(echo)
			p.write(files{"policy.yaml": "max_retries: 0"})
			p.test("-update").passes()
			recorded := p.golden()
			broken := raw(t, http.StatusOK, body)
			p.with("ASSAY_MODE=refresh", "APP_URL="+broken).test().fails().outcomes("c1=invalid")
			p.with("APP_SUFFIX=!", "OPENAI_BASE_URL="+broken).test("-update").fails().outcomes("c1=invalid")
			p.wantGolden(recorded)
		})
	}
}

func TestPruning(t *testing.T) {
	t.Parallel()
	const two = "evaluators: [{type: llm_judge, prompt: 'Right?'}, {type: llm_judge, prompt: 'Kind?'}]"
	p, _ := newProject(t, many(3, two)).judgedBy(byAnswer)
	p.test("-update").passes()
	p.write(files{"golden/TestSuite/notes.golden.json": `{"mine": true}`, "golden/TestSuite/README": "keep", "golden/Other/c1.golden.json": "{}"})
	recorded := p.golden()

	// c3 has left and c1 has lost a judge, but none of these runs may act on that.
	smaller := cases("id: c1, input: q1, evaluators: [{type: llm_judge, prompt: 'Right?'}]", "id: c2, input: q2, "+two)
	p.write(smaller)
	p.test().passes()
	p.test("-update", "-run=TestSuite/c2").passes()
	p.with("ASSAY_JUDGE=openai:mock").test("-update").passes()
	p.write(files{"cases/broken.yaml": "- {id: z, critcal: true}"})
	p.test("-update").fails()
	p.write(files{"cases/broken.yaml": "- {id: z, " + checked + "}"})
	p.write(cases("id: c1, input: q1, rubric: {mustMention: [absent]}, "+judged, "id: c2, input: q2, metadata: {do: error}, "+judged, "id: c3, input: q3, "+two))
	p.test("-update").fails()
	p.wantGolden(recorded)

	p.write(smaller)
	p.test("-update").passes("removed the recordings of cases that have left the suite: c3.golden.json")
	golden := p.golden()
	testkit.Lacks(t, golden["TestSuite/c1.golden.json"], "Kind?")
	delete(recorded, "TestSuite/c3.golden.json")
	recorded["TestSuite/c1.golden.json"] = golden["TestSuite/c1.golden.json"]
	p.wantGolden(recorded)
	p.test().passes()
}

func TestDamagedRecordingIsLeftAlone(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"{\n\"version\": 1,\n<<<<<<< HEAD\n":       "golden/TestSuite/c1.golden.json:3: not valid JSON",
		`{"version": 2, "case": "c1", "calls": 5}`: "upgrade Assay",
	} {
		p, script := newProject(t, many(1, judged)).judgedBy(byAnswer)
		p.write(files{"golden/TestSuite/c1.golden.json": content})
		p.test("-update").fails(want)
		p.wantGolden(files{"TestSuite/c1.golden.json": content})
		wantRequests(t, script, 0)
	}
}

func TestAppCalls(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, cases(
		"id: plain, input: one, metadata: {do: ask}, rubric: {mustMention: [said one], mustNotMention: [forever]}",
		"id: streamed, input: two words, metadata: {do: stream}, rubric: {mustMention: [said two words]}",
		`id: several, input: q, metadata: {do: fan-out}, rubric: {mustMention: ["said q 0|right, you said q 1|right, you said q 2"]}`,
	)).appModel(judgefake.Delay(300*time.Millisecond, echo))
	p.write(files{"policy.yaml": "concurrency: 8"})
	p.with("APP_KEY=first-key-1111").test("-update").passes("5 live")
	wantRequests(t, script, 5)

	offline := p.with("APP_URL=http://127.0.0.1:1/gateway/v1", "APP_KEY=other-key-2222")
	for _, c := range offline.test().passes("5 replayed, 0 live").report().Suites[0].Cases {
		if c.Output.LatencyMS < 300 {
			t.Errorf("%s replays with a latency of %v ms, want the recorded 300 or more", c.ID, c.Output.LatencyMS)
		}
	}
	// The app itself runs on replay, so a change to its code shows.
	offline.with("APP_SUFFIX= forever").test().fails().outcomes("plain=mechanical", "streamed=pass", "several=pass")
}

func TestAppCannotSwallowAFailedCall(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(1, "metadata: {do: swallow}, "+checked)).appModel(judgefake.Fault(llm.Unavailable))
	p.test().fails("the app's request is not recorded").outcomes("c1=invalid")
	p.test("-update").fails("a call of the app failed", "HTTP 500").outcomes("c1=invalid")
}

func TestSecretsStayOut(t *testing.T) {
	t.Parallel()
	const key, cookie = "test-key-0000", "c00kie-value-42"
	leak := "bad key " + key + " with " + cookie
	for name, url := range map[string]string{
		"401": raw(t, 401, `{"error":{"message":"`+leak+`"}}`, "Set-Cookie", "session="+cookie+"; Path=/"),
		"400": raw(t, 400, `{"error":{"message":"`+leak+`"}}`, "Set-Cookie", "session="+cookie),
		"200": raw(t, 200, `{"choices":[{"finish_reason":"stop","message":{"content":"{\"score\":0,\"reason\":\"`+leak+`\"}"}}]}`, "Set-Cookie", "session="+cookie),
	} {
		for caller, keys := range map[string]string{"app": "metadata: {do: ask}, " + checked, "judge": judged} {
			t.Run(name+" to the "+caller, func(t *testing.T) {
				t.Parallel()
				p := newProject(t, many(1, keys)).with("APP_URL="+url, "APP_KEY="+key)
				if caller == "judge" {
					p = p.with("OPENAI_BASE_URL="+url+"?key="+key, "OPENAI_API_KEY="+key)
				}
				r := p.test("-update", "-v").fails("[redacted]")
				testkit.Lacks(t, r.out+p.reportText()+fmt.Sprint(p.golden()), key, cookie)
			})
		}
	}
}

func TestRedact(t *testing.T) {
	t.Parallel()
	const address = "pat@example.com"
	p, judge := newProject(t, cases("id: a, input: mail "+address+", metadata: {do: ask}, "+judged,
		"id: b, output: to "+address+", "+checked)).with(`APP_REDACT=\w+@[\w.]+`).judgedBy(byAnswer)
	p, app := p.appModel(echo)
	r := p.test("-update").fails("<private>").outcomes("a=pass", "b=mechanical")
	testkit.Lacks(t, r.out+p.reportText()+fmt.Sprint(p.golden()), address)
	testkit.Contains(t, app.Requests()[0].Messages[0].Content, address)
	p.test().outcomes("a=pass", "b=mechanical")
	wantRequests(t, judge, 1)
}

func TestConcurrencyIsBoundedAndReached(t *testing.T) {
	t.Parallel()
	const limit = 6 // more than the cores, which would cap t.Parallel
	var now, most atomic.Int32
	full := make(chan struct{})
	counting := llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		n := now.Add(1)
		defer now.Add(-1)
		if n > most.Load() && most.Swap(n) < limit && n == limit {
			close(full)
		}
		select {
		case <-full:
		case <-ctx.Done():
		}
		return judgefake.Delay(5*time.Millisecond, byAnswer).Complete(ctx, req)
	})
	p, _ := newProject(t, many(25, "evaluators: [{type: llm_judge, prompt: 'Right?'}, {type: llm_judge, prompt: 'Kind?'}]")).judgedBy(counting)
	p.write(files{"policy.yaml": fmt.Sprint("request_timeout: 20s\nconcurrency: ", limit)})
	p.test("-update").passes()
	if most.Load() != limit {
		t.Errorf("%d calls ran at once, want %d", most.Load(), limit)
	}
}

func TestRaceDetector(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(50, "metadata: {do: fan-out}, evaluators: [{type: llm_judge, prompt: 'Right?'}, {type: llm_judge, prompt: 'Kind?'}]")).judgedBy(byAnswer)
	p, _ = p.appModel(echo)
	if !strings.Contains(p.exec("go", "env", "CGO_ENABLED").out, "1") {
		t.Skip("the race detector needs cgo")
	}
	p.write(files{"policy.yaml": "concurrency: 50"})
	p.goTest("-race", "-update").passes("250 live")
	if names := slices.Collect(maps.Keys(p.golden())); len(names) != 50 {
		t.Errorf("the recordings are %v, want 50", names)
	}
	p.goTest("-race").passes("250 replayed")
}
