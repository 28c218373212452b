package eval_test

import (
	"encoding/json"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

// A transcript that was read can be stored, and reads back the same.
func FuzzTranscript(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		var first, second eval.Transcript
		if first.UnmarshalJSON([]byte(input)) != nil || len(first) == 0 {
			return
		}
		stored, err := json.Marshal(first)
		testkit.Must(t, err)
		testkit.Must(t, json.Unmarshal(stored, &second))
		if again, _ := json.Marshal(second); string(again) != string(stored) {
			t.Fatalf("%s reads back as %s", stored, again)
		}
	},
		`[{"role":"user","content":[{"type":"text","text":"a"}]},{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"f","arguments":"{\"a\":1}"}}]},{"role":"tool","tool_call_id":"1","content":"b"}]`,
		`[{"type":"function_call","call_id":"1","name":"f","arguments":"{}"},{"type":"function_call_output","call_id":"1","output":"b"}]`,
		`[{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"f","input":{}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"b","is_error":true}]}]`,
		`[{"role":"model","parts":[{"functionCall":{"name":"f","args":{"a":[1]}}}]},{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"b":2}}}]}]`,
		`[{"type":"ai","data":{"content":["a"],"tool_calls":[{"id":"1","name":"f","args":{}}],"additional_kwargs":{"function_call":{"name":"f","arguments":"x"}}}}]`,
		`[{"role":"assistant","parts":[{"type":"step-start"},{"type":"tool-f","toolCallId":"1","state":"output-error","input":{"a":0},"errorText":"b"}]}]`,
		`[{"kind":"request","parts":[{"part_kind":"system-prompt","content":"a"},{"part_kind":"tool-return","tool_name":"f","content":[1]}]}]`,
		`[{"type":"computer_call","call_id":"1","action":{"OfString":"","type":"click","x":0,"url":""},"metadata":{"raw":"{\"a\":1}"}}]`)
}
