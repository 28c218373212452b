package eval_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func read(t *testing.T, messages string) eval.Transcript {
	t.Helper()
	got, err := eval.NewTranscript(json.RawMessage(messages))
	testkit.Must(t, err)
	return got
}

func TestProvidersAgree(t *testing.T) {
	want := eval.Transcript{
		{Role: "user", Text: "Hi"},
		{Role: "assistant", Calls: []eval.ToolCall{{ID: "1", Name: "ping", Args: json.RawMessage(`{"n":2}`)}}},
		{Role: "tool", Results: []eval.ToolResult{{ID: "1", Name: "ping", Content: `{"ok":true}`}}},
		{Role: "assistant", Text: "Done"},
	}
	own, err := json.Marshal(want)
	testkit.Must(t, err)
	for name, messages := range map[string]string{
		"own": string(own),
		"chat": `[{"role":"user","content":"Hi"},
			{"role":"assistant","content":null,"tool_calls":[{"id":"1","type":"function","function":{"name":"ping","arguments":"{\"n\": 2}"}}]},
			{"role":"tool","tool_call_id":"1","content":"{\"ok\":true}"},{"role":"assistant","content":"Done"}]`,
		"responses": `[{"role":"user","content":[{"type":"input_text","text":"Hi"}]},
			{"type":"function_call","id":"fc","call_id":"1","name":"ping","arguments":"{\"n\":2}"},
			{"type":"function_call_output","call_id":"1","output":"{\"ok\":true}"},
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done"}]}]`,
		"anthropic": `[{"role":"user","content":"Hi"},
			{"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"tool_use","id":"1","name":"ping","input":{"n":2}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":[{"type":"text","text":"{\"ok\":true}"}]}]},
			{"role":"assistant","content":[{"type":"text","text":"Done"}]}]`,
		"gemini": `[{"parts":[{"text":"Hi"}]},
			{"role":"model","parts":[{"text":"hm","thought":true},{"function_call":{"id":"1","name":"ping","args":{"n":2}}}]},
			{"role":"user","parts":[{"functionResponse":{"id":"1","name":"ping","response":{"ok":true}}}]},{"role":"model","parts":[{"text":"Done"}]}]`,
	} {
		if diff := cmp.Diff(want, read(t, messages)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestReusedIDsPairByPosition(t *testing.T) {
	got := read(t, `[
		{"role":"assistant","tool_calls":[{"id":"x","name":"a"},{"id":"x","name":"b"},{"id":"x","name":"unanswered"}]},
		{"role":"tool","tool_call_id":"x","content":"1"},{"role":"tool","tool_call_id":"x","content":"2"},
		{"role":"assistant","tool_calls":[{"id":"x","name":"c"}]},{"role":"tool","tool_call_id":"x","content":"3"}]`)
	if names := got[1].Results[0].Name + got[2].Results[0].Name + got[4].Results[0].Name; names != "abc" {
		t.Errorf("the results answer %s, want abc", names)
	}
}

func TestMisreadTranscriptsAreErrors(t *testing.T) {
	for messages, want := range map[string]string{
		`{"role":"user"}`:    "want a list",
		`[{"content":"Hi"}]`: "message 1: it has no role",
		`[{"role":"user","content":""},{"role":"bot"}]`:    `message 2: the role "bot"`,
		`[{"role":"assistant","tool_cals":[]}]`:            `unknown key "tool_cals"`,
		`[{"role":"assistant","content":"Hi","calls":[]}]`: `unknown key "calls"`,
		`[{"role":"assistant","tool_calls":[{}]}]`:         "has no name",
		`[{"role":"assistant","tool_calls":"x"}]`:          "not of the kind",
	} {
		_, err := eval.NewTranscript(json.RawMessage(messages))
		testkit.ErrorContains(t, err, want)
	}
}

func TestRealTranscripts(t *testing.T) {
	type call struct {
		Name      string
		Arguments any
	}
	type row struct {
		Messages eval.Transcript
		Source   string
		Expected struct {
			Calls   []call  `json:"tool_calls"`
			Results int     `json:"tool_results"`
			Final   *string `json:"final_text"`
		}
	}
	// The expectations list only the app's own tools. The one built-in tool in these runs is the search for tools.
	isBuiltIn := func(name string) bool { return strings.HasPrefix(name, "tool_search") }
	builtIn, builtInResults := 0, 0
	for _, api := range []string{"openai-chat", "openai-responses", "anthropic", "gemini"} {
		for _, r := range testkit.RealRows[row](t, "transcripts/"+api+".jsonl") {
			calls, results := []call{}, 0
			for _, c := range r.Messages.ToolCalls() {
				if isBuiltIn(c.Name) {
					builtIn++
					continue
				}
				calls = append(calls, call{Name: c.Name})
				testkit.Must(t, json.Unmarshal(c.Args, &calls[len(calls)-1].Arguments))
			}
			for _, m := range r.Messages {
				for _, result := range m.Results {
					if isBuiltIn(result.Name) {
						builtInResults++
					} else {
						results++
					}
				}
			}
			want := r.Expected
			if !reflect.DeepEqual(calls, want.Calls) || results != want.Results || want.Final != nil && r.Messages.FinalText() != *want.Final {
				t.Errorf("%s: got %v, %d results and %q; want %+v", r.Source, calls, results, r.Messages.FinalText(), want)
			}
		}
	}
	if builtIn != 3 || builtInResults != 3 {
		t.Errorf("got %d calls to built-in tools and %d results, want 3 of each", builtIn, builtInResults)
	}
}

func BenchmarkTranscript(b *testing.B) {
	text := strings.Repeat("Some words of the talk. ", 10)
	for _, shape := range []struct{ name, turn string }{
		{"chat", `{"role":"user","content":"TEXT"},
			{"role":"assistant","content":null,"refusal":null,"tool_calls":[{"id":"call_1","type":"function","function":{"name":"find","arguments":"{\"id\": 7}"}}]},
			{"role":"tool","tool_call_id":"call_1","content":"TEXT"},{"role":"assistant","content":"TEXT","annotations":[]}`},
		{"responses", `{"role":"user","content":[{"type":"input_text","text":"TEXT"}]},
			{"type":"function_call","id":"fc_1","call_id":"call_1","status":"completed","name":"find","arguments":"{\"id\": 7}"},
			{"type":"function_call_output","call_id":"call_1","output":"TEXT"},
			{"type":"message","id":"m_1","role":"assistant","status":"completed","content":[{"type":"output_text","text":"TEXT","annotations":[]}]}`},
	} {
		for _, turns := range []int{1, 10, 1000} {
			data := []byte("[" + strings.Join(slices.Repeat([]string{strings.ReplaceAll(shape.turn, "TEXT", text)}, turns), ",") + "]")
			b.Run(fmt.Sprint(shape.name, "/", turns), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if err := new(eval.Transcript).UnmarshalJSON(data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func ExampleNewTranscript() {
	t, err := eval.NewTranscript([]map[string]any{
		{"role": "user", "content": "Is it raining in Oslo?"},
		{"type": "function_call", "name": "weather", "arguments": `{"city": "Oslo"}`},
	})
	call := t.ToolCalls()[0]
	fmt.Println(call.Name, string(call.Args), err)
	// Output: weather {"city":"Oslo"} <nil>
}
