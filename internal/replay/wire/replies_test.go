package wire_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/wire"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// A stream is a reply as a list of events, whose last is the one that ends it.
type stream struct {
	events []string
	body   func(events ...string) string
	calls  string
	usage  llm.Usage
}

// sse takes events as "DATA" or "NAME DATA".
func sse(events ...string) (body string) {
	for _, e := range events {
		if name, data, _ := strings.Cut(e, " "); !strings.ContainsAny(name, "{[") {
			body, e = body+"event: "+name+"\n", data
		}
		body += "data: " + e + "\n\n"
	}
	return body
}

func lines(events ...string) string { return strings.Join(events, "\n") + "\n" }
func list(events ...string) string  { return "[" + strings.Join(events, ",\r\n") + "]" }

func chunks(events ...string) (body string) {
	for _, e := range events {
		body += sse("chunk " + e)
	}
	return body
}

const find = `find{"q":1}`

var (
	anthropicEvents = []string{
		`{"type":"message_start","message":{"role":"assistant","content":[],"usage":{"input_tokens":2,"cache_read_input_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s","name":"web_search","input":{}}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"web_search_tool_result","tool_use_id":"s","content":[]}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"t","name":"find","input":{}}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"q\""}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":": 1}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":5}}`,
		`{"type":"message_stop"}`,
	}
	geminiEvents = []string{
		`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"find","args":{"q":1}}}]}}]}`,
		`{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":2,"toolUsePromptTokenCount":1,"candidatesTokenCount":5}}`,
	}
	plain  = llm.Usage{Input: 3, Output: 5}
	cached = llm.Usage{Input: 3, Cached: 1, Output: 5}
)

var streams = map[string]stream{
	"chat": {body: sse, calls: find + " stop{}", usage: plain, events: []string{
		`{"choices":[{"delta":{"role":"assistant","function_call":null,"tool_calls":[{"index":0,"id":"a","type":"function","function":{"name":"find","arguments":""}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{\"q\""}},{"index":1,"id":"b","function":{"name":"stop"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"find","arguments":":1}"}}]},"finish_reason":null}]}`,
		`{"choices":[{"delta":{},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":3,"completion_tokens":5}}`,
	}},
	"chat with one index": {body: sse, calls: find + " " + find, events: []string{
		`{"choices":[{"delta":{"tool_calls":[{"id":"","function":{"name":"find","arguments":"{\"q\":1}"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"id":"","function":{"name":"find","arguments":{"q":1}}}]}}]}`,
		`[DONE]`,
	}},
	"chat with two choices": {body: sse, calls: find, events: []string{
		`{"choices":[{"index":1,"delta":{"function_call":{"name":"find","arguments":"{\"q\""}}}]}`,
		`{"choices":[{"index":0,"delta":{"content":"No."},"finish_reason":"stop"}]}`,
		`{"choices":[{"index":1,"delta":{"function_call":{"arguments":":1}"}},"finish_reason":"function_call"}]}`,
	}},
	"responses": {body: sse, calls: find, usage: plain, events: []string{
		`{"type":"response.created","response":{"error":null,"output":[]}}`,
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"function_call","call_id":"c","name":"find","arguments":""}}`,
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"function_call","call_id":"c","name":"find","arguments":"{\"q\":1}"}}`,
		`{"type":"response.completed","response":{"output":[],"usage":{"input_tokens":3,"output_tokens":5}}}`,
	}},
	"anthropic":            {body: sse, calls: "web_search{} " + find, usage: cached, events: anthropicEvents},
	"anthropic on bedrock": {body: chunks, calls: "web_search{} " + find, usage: cached, events: anthropicEvents},
	"gemini":               {body: sse, calls: find, usage: plain, events: geminiEvents},
	"gemini as a list":     {body: list, calls: find, usage: plain, events: geminiEvents},
	"interactions": {body: sse, calls: `google_search{"queries":["x"]} ` + find, usage: cached, events: []string{
		`{"interaction":{"id":"i"},"event_type":"interaction.created"}`,
		`{"event_type":"step.start","index":0,"step":{"type":"google_search_call","id":"g"}}`,
		`{"event_type":"step.delta","index":0,"delta":{"type":"google_search_call","arguments":{"queries":["x"]}}}`,
		`{"event_type":"step.start","index":1,"step":{"type":"function_call","id":"c","name":"find","arguments":{}}}`,
		`{"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":"{\"q\":1}"}}`,
		`{"event_type":"interaction.completed","interaction":{"usage":{"total_input_tokens":3,"total_cached_tokens":1,"total_output_tokens":4,"total_thought_tokens":1}}}`,
	}},
	"converse": {body: sse, calls: find, usage: cached, events: []string{
		`messageStart {"role":"assistant","p":"abc"}`,
		`contentBlockStart {"contentBlockIndex":1,"start":{"toolUse":{"toolUseId":"t","name":"find","type":"tool_use"}}}`,
		`contentBlockDelta {"contentBlockIndex":1,"delta":{"toolUse":{"input":"{\"q\":1}"}}}`,
		`metadata {"usage":{"inputTokens":2,"cacheReadInputTokens":1,"cacheReadInputTokenCount":1,"outputTokens":5}}`,
		`messageStop {"stopReason":"tool_use"}`,
	}},
	"nova": {body: chunks, calls: find, events: []string{
		`{"contentBlockStart":{"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"t","name":"find"}}}}`,
		`{"contentBlockDelta":{"contentBlockIndex":0,"delta":{"toolUse":{"input":"{\"q\":1}"}}}}`,
		`{"messageStop":{"stopReason":"tool_use"}}`,
	}},
	"llama on bedrock": {body: chunks, usage: plain, events: []string{
		`{"generation":"Hi","stop_reason":null}`,
		`{"generation":"","amazon-bedrock-invocationMetrics":{"inputTokenCount":3,"outputTokenCount":5}}`,
	}},
	"ollama chat": {body: lines, calls: find, usage: plain, events: []string{
		`{"model":"m","message":{"role":"assistant","content":"","tool_calls":[{"function":{"index":0,"name":"find","arguments":{"q":1}}}]},"done":false}`,
		`{"model":"m","message":{"role":"assistant","content":""},"done":true,"prompt_eval_count":3,"eval_count":5}`,
	}},
	"ollama generate": {body: lines, usage: plain, events: []string{
		`{"model":"m","response":"H","done":false}`,
		`{"model":"m","response":"i","done":false}`,
		`{"model":"m","response":"","done":true,"prompt_eval_count":3,"eval_count":5}`,
	}},
	"cohere": {body: sse, calls: find, usage: plain, events: []string{
		`{"type":"message-start","delta":{"message":{"role":"assistant","tool_calls":[]}}}`,
		`{"type":"tool-call-start","index":0,"delta":{"message":{"tool_calls":{"id":"c","type":"function","function":{"name":"find","arguments":""}}}}}`,
		`{"type":"tool-call-delta","index":0,"delta":{"message":{"tool_calls":{"function":{"arguments":"{\"q\":1}"}}}}}`,
		`{"type":"message-end","delta":{"finish_reason":"TOOL_CALL","usage":{"billed_units":{"input_tokens":3.0,"output_tokens":5}}}}`,
	}},
	"cohere v1": {body: lines, calls: find, usage: plain, events: []string{
		`{"is_finished":false,"event_type":"stream-start"}`,
		`{"event_type":"stream-end","response":{"tool_calls":[{"name":"find","parameters":{"q":1}}],"meta":{"billed_units":{"input_tokens":3,"output_tokens":5}}}}`,
	}},
}

func whole(body string) error { return wire.Whole(http.StatusOK, http.Header{}, []byte(body), true) }

// callsIn returns a reply's calls as text, or "silent" or "error".
func callsIn(body string) string {
	calls, said, err := wire.ToolCalls([]byte(body))
	switch {
	case err != nil:
		return "error: " + err.Error()
	case !said:
		return "silent"
	}
	var list []string
	for _, c := range calls {
		list = append(list, c.Name+string(c.Args))
	}
	return strings.Join(list, " ")
}

func TestStreams(t *testing.T) {
	for name, s := range streams {
		t.Run(name, func(t *testing.T) {
			body := s.body(s.events...)
			testkit.Must(t, whole(body))
			if got := callsIn(body); got != s.calls {
				t.Errorf("the calls are %s, want %s", got, s.calls)
			}
			if got := wire.Usage([]byte(body)); got != s.usage {
				t.Errorf("the usage is %+v, want %+v", got, s.usage)
			}
			for n := 1; n < len(s.events); n++ {
				testkit.ErrorContains(t, whole(s.body(s.events[:n]...)), "broke off")
			}
			testkit.ErrorContains(t, whole(s.body(s.events[0], `{"error":"out of memory"}`, s.events[len(s.events)-1])), "out of memory")
		})
	}
}

func TestAStreamCutAnywhereIsNotWhole(t *testing.T) {
	for name, s := range streams {
		body := strings.TrimSpace(s.body(s.events...))
		for n := strings.Index(body, `{"`) + 2; n < len(body); n++ {
			if whole(body[:n]) == nil {
				t.Errorf("%s passes as %q", name, body[:n])
			}
		}
	}
}

func TestWhole(t *testing.T) {
	const chat = `{"choices":[{"delta":{"content":"an error"},"finish_reason":"stop"}]}`
	for body, want := range map[string]string{
		"\uFEFF: waiting\r\n\r\nid: 1\r\ndata:" + chat + "\r\n\r\n":                     "",
		"data: {\"choices\":\ndata: [{\"finish_reason\":\"stop\"}]}\n\n":                "",
		"data: {\"choices\":[{}]}\ndata: [DONE]\n":                                      "",
		sse(`{"token":"an API of its own"}`):                                            "",
		sse(`{"promptFeedback":{"blockReason":"SAFETY"}}`):                              "",
		`{"choices":[{"message":{"content":"no reason given"}}]}`:                       "",
		`{"name":"operations/1","done":false}`:                                          "",
		lines(`{"custom_id":"a","error":null}`, `{"custom_id":"b","error":"no"}`):       "",
		": waiting\n\n" + sse(`{"choices":[{}]}`):                                       "broke off",
		sse(`{"type":"response.created"}`, `[DONE]`):                                    "broke off",
		sse(`{"type":"response.failed","response":{"error":{"message":"busy"}}}`):       "busy",
		sse(`{"type":"error","message":"busy"}`):                                        "busy",
		sse(`messageStop {}`, `error {"message":"busy"}`):                               "busy",
		sse(`{"choices":[{"finish_reason":"error"}]}`, `[DONE]`):                        "failed",
		sse(`{"type":"message-end","delta":{"finish_reason":"ERROR"}}`):                 "failed",
		sse(`{"event_type":"interaction.completed","interaction":{"status":"failed"}}`): "failed",
		`{"object":"response","status":"failed","error":null}`:                          "failed",
		`{"object":"interaction","status":"failed"}`:                                    "failed",
		lines(`{"error":"busy"}`, `{"error":"busy"}`):                                   "busy",
		" ": "empty",
	} {
		if err := whole(body); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", body, err, want)
		}
	}
}

func TestToolCalls(t *testing.T) {
	const call = `{"function":{"name":"find","arguments":"{\"q\": 1}"}}`
	for body, want := range map[string]string{
		`{"choices":[{"message":{"tool_calls":[` + call + `]}}]}`:                                                    find,
		`{"choices":[{"message":{"role":"assistant","function_call":{"name":"find","arguments":"{\"q\":1}"}}}]}`:     find,
		`{"output":{"message":{"role":"assistant","content":[{"toolUse":{"name":"find","input":{"q":1}}}]}}}`:        find,
		`{"message":{"role":"assistant","tool_plan":"I will look.","tool_calls":[` + call + `]}}`:                    find,
		`{"text":"","generation_id":"g","tool_calls":[{"name":"find","parameters":{"q":1}}]}`:                        find,
		`{"steps":[{"type":"thought"},{"type":"function_call","name":"find","arguments":{"q":1}}]}`:                  find,
		`{"output":[{"type":"mcp_approval_request","name":"find","arguments":"{\"q\":1}"}]}`:                         find,
		`{"output":[{"type":"shell_call","action":{"commands":["ls"]}},{"type":"apply_patch_call","operation":{}}]}`: `shell{"commands":["ls"]} apply_patch{}`,
		`{"candidates":[{"content":{"parts":[{"executableCode":{"code":"1"}}]}}]}`:                                   `code_execution{"code":"1"}`,
		`{"choices":[{"message":{"content":"\"tool_calls\": [{}]","tool_calls":[],"function_call":null}}]}`:          "",
		`{"choices":[{"text":"Hi"}]}`:                                    "",
		`{"results":[{"outputText":"Hi"}]}`:                              "",
		`[{"generated_text":"Hi"}]`:                                      "",
		`{"object":"list","data":[{"embedding":[0.1]}]}`:                 "silent",
		`{"id":"r","results":[{"index":0,"relevance_score":1}]}`:         "silent",
		`{"input_tokens":3}`:                                             "silent",
		`{"text":"What was heard."}`:                                     "silent",
		`[[0.1]]`:                                                        "silent",
		"ID3\x00\xff":                                                    "silent",
		sse(`{"type":"speech.audio.done"}`):                              "silent",
		`{"answer":"Hi"}`:                                                "error",
		`{"data":[{"tool_calls":[` + call + `]}]}`:                       "error",
		`{"output":[{"type":"teleport","to":"Mars"}]}`:                   "error",
		`{"choices":[{"message":{},"finish_reason":"tool_calls"}]}`:      "error",
		sse(`{"token":"Hi"}`):                                            "error",
		sse(`{"choices":[{"delta":{"executed_tools":[{"name":"x"}]}}]}`): "error",
		sse(`contentBlockDelta {"delta":{"toolUse":{"input":"{}"}}}`):    "error",
		sse(`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","partialArgs":[]}}]}}]}`): "error",
	} {
		if got := callsIn(body); got != want && (want != "error" || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestArgumentsMayBeSplitAnywhere(t *testing.T) {
	const args = `{"b":"é \"x\"\n","a":[1.50,{"type":"tool_use"}]}`
	testkit.Check(t, func(t *rapid.T) {
		events := []string{`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"find"}}]}}]}`}
		for rest := []rune(args); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "length")
			events = append(events, fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":%q}}]}}]}`, string(rest[:n])))
			rest = rest[n:]
		}
		if got := callsIn(sse(events...)); got != "find"+args {
			t.Fatalf("got %s", got)
		}
	})
}

func TestRealBodies(t *testing.T) {
	type row struct {
		Kind, Body, Source string
		Status             int
	}
	for _, r := range testkit.RealRows[row](t, "http-bodies/bodies.jsonl") {
		if err := wire.Whole(r.Status, http.Header{}, []byte(r.Body), true); (err == nil) != (r.Status == http.StatusOK) {
			t.Errorf("%s: status %d, but %v", r.Source, r.Status, err)
		}
		if r.Status != http.StatusOK {
			continue
		}
		calls, said, err := wire.ToolCalls([]byte(r.Body))
		if err != nil || said == strings.Contains(r.Body, `"name": "batches/`) || strings.HasPrefix(r.Kind, "tool_call") && calls == nil {
			t.Errorf("%s (%s): got %v, %v, %v", r.Source, r.Kind, calls, said, err)
		}
		for _, c := range calls {
			if c.Name == "" || c.Args[0] != '{' {
				t.Errorf("%s: got the call %s %s", r.Source, c.Name, c.Args)
			}
		}
		if whole(r.Body[:len(r.Body)/2]) == nil && strings.HasSuffix(r.Kind, "_sse") {
			t.Errorf("%s: its first half passes as whole", r.Source)
		}
	}
}

func FuzzReplies(f *testing.F) {
	var samples []string
	for _, name := range []string{"chat", "anthropic", "interactions", "converse", "ollama chat", "cohere v1", "gemini as a list"} {
		samples = append(samples, streams[name].body(streams[name].events...))
	}
	testkit.Fuzz(f, func(t *testing.T, input string) {
		body := []byte(input)
		_, _ = wire.Whole(http.StatusOK, nil, body, true), wire.Usage(body)
		if calls, said, err := wire.ToolCalls(body); calls != nil && (!said || err != nil) || string(body) != input {
			t.Errorf("got %v, %v, %v, and the body is now %q", calls, said, err, body)
		}
	}, samples...)
}

func BenchmarkReplies(b *testing.B) {
	const delta = `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","service_tier":"default","system_fingerprint":"fp_1",` +
		`"choices":[{"index":0,"delta":{"content":" word"},"logprobs":null,"finish_reason":null}],"usage":null,"obfuscation":"abc"}`
	for name, text := range map[string]string{
		"stream":    strings.Repeat(sse(delta), 150) + sse("[DONE]"),
		"embedding": `{"object":"list","data":[{"embedding":[` + strings.Repeat("-0.0123456789012345,", 1536) + `0]}]}`,
	} {
		body := []byte(text)
		b.Run("ToolCalls/"+name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := wire.ToolCalls(body)
				testkit.Must(b, err)
			}
		})
		b.Run("Whole/"+name, func(b *testing.B) {
			for b.Loop() {
				testkit.Must(b, wire.Whole(http.StatusOK, nil, body, true))
			}
		})
	}
}
