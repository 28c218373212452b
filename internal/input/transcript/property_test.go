package transcript_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/testkit"
)

// smuggled holds a call, to "smuggled" or to the shell with that as its command, in each of many shapes.
var smuggled = []string{
	`{"type": "tool_use", "id": "a", "name": "smuggled", "input": {}}`,
	`{"type": "function_call", "call_id": "z", "name": "smuggled", "arguments": "{}"}`,
	`{"type": "function", "function": {"name": "smuggled", "arguments": "{}"}}`,
	`{"type": "shell_call", "call_id": "z", "action": {"commands": ["smuggled"]}}`,
	`{"type": "tool-call", "toolCallId": "z", "toolName": "smuggled"}`,
	`{"type": "tool-smuggled", "toolCallId": "z", "state": "input-available"}`,
	`{"type": "brand_new_call", "target": "smuggled"}`,
	`{"type": "brand-new", "name": "smuggled", "arguments": {}}`,
	`{"part_kind": "tool-call", "tool_name": "smuggled", "args": null}`,
	`{"functionCall": {"name": "smuggled"}}`,
	`{"text": "Hm.", "thought": true, "functionCall": {"name": "smuggled"}}`,
	`{"toolUse": {"name": "smuggled", "input": {}}}`,
	`{"toolRequest": {"name": "smuggled"}}`,
	`{"executableCode": {"code": "smuggled"}}`,
	`{"name": "smuggled", "args": {"id": 7}}`,
	`{"role": "assistant", "tool_calls": [{"name": "smuggled"}]}`,
}

var (
	// harmless is what providers add to their output.
	harmless = []string{`"req_7f3a"`, `"2027-01-04T12:00:00Z"`, `17`, `true`, `null`, `{"region": "eu-west", "attempt": 2}`}
	// strange may be refused, but must cost no call.
	strange = []string{`{"type": "brand-new"}`, `{"type": "thinking"}`, `{"thought": true}`, `{}`, `[]`, `"some more words"`, `"reasoning"`, `"tool"`}

	unknownKeys = strings.Fields("x_trace zone2 vendorStamp")
	otherKeys   = strings.Fields(`metadata providerOptions response_metadata additional_kwargs annotations extras usage reasoning thought custom
		data kwargs message role type kind id state subtype function functionCall tool_calls toolCalls toolInvocations audio images`)

	// dataKeys hold a tool's own input or output, in which nothing is a call.
	dataKeys = strings.Fields(`args arguments input action actions operation parsed_arguments tool_input parameters queries server_tool_call server_tool_call_response
		output outputs result results response json`)
)

// A site is an object or a list to which something can be added.
type site struct {
	object map[string]any
	list   []any
	store  func(any)
}

func sites(v any, store func(any)) (all []site) {
	switch v := v.(type) {
	case []any:
		all = append(all, site{list: v, store: store})
		for i := range v {
			all = append(all, sites(v[i], func(to any) { v[i] = to })...)
		}
	case map[string]any:
		all = append(all, site{object: v})
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !slices.Contains(dataKeys, key) && (key != "content" || !isResult(v)) {
				all = append(all, sites(v[key], func(to any) { v[key] = to })...)
			}
		}
	}
	return all
}

func anywhere(site) bool { return true }

// inWhatIsKnown leaves out the objects that hold nothing else, where an unknown key could be all that they mean.
func inWhatIsKnown(s site) bool {
	return slices.ContainsFunc(strings.Fields("content parts text name toolName arguments action"), func(key string) bool {
		return s.object[key] != nil && s.object[key] != ""
	})
}

func isResult(object map[string]any) bool {
	return object["tool_call_id"] != nil || object["tool_use_id"] != nil || object["toolUseId"] != nil
}

func decode(t *rapid.T, text string) (v any) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func encode(t *rapid.T, v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func pick[T any](t *rapid.T, label string, from []T) T {
	// rapid's own choice favours the first few, and every sample should get its turn.
	return from[rapid.Uint64().Filter(func(n uint64) bool { return n > 1<<16 }).Draw(t, label)%uint64(len(from))]
}

// extend returns a sample as it reads, and its JSON with the value added at an allowed site, under one of the keys or as an item.
func extend(t *rapid.T, s sample, value any, keys []string, allowed func(site) bool) (before []transcript.Message, extended []byte) {
	root := decode(t, s.json)
	before, err := transcript.Read(encode(t, root))
	if err != nil {
		t.Fatal(err)
	}
	key := pick(t, "key", keys)
	at := pick(t, "site", slices.DeleteFunc(sites(root, func(to any) { root = to }), func(s site) bool {
		_, has := s.object[key]
		return has || !allowed(s)
	}))
	if at.object != nil {
		at.object[key] = value
	} else {
		at.store(slices.Insert(at.list, rapid.IntRange(0, len(at.list)).Draw(t, "index"), value))
	}
	return before, encode(t, root)
}

func calls(messages []transcript.Message) (all []transcript.Call) {
	for _, m := range messages {
		all = append(all, m.Calls...)
	}
	return all
}

// wantCallsKept fails unless the calls after hold those before, by name.
func wantCallsKept(t *rapid.T, before, after []transcript.Message, data []byte) {
	count := map[string]int{}
	for _, c := range calls(after) {
		count[c.Name]++
	}
	for _, c := range calls(before) {
		if count[c.Name]--; count[c.Name] < 0 {
			t.Fatalf("a call to %s was lost from %s\nwhich reads as\n%s", c.Name, data, show(after))
		}
	}
}

// forEachSample checks the property on every shape.
func forEachSample(t *testing.T, property func(*rapid.T, sample)) {
	for _, s := range samples(t, "read/*.txt") {
		t.Run(s.title, func(t *testing.T) { testkit.Check(t, func(t *rapid.T) { property(t, s) }) })
	}
}

func TestAnAddedCallIsReadOrRefused(t *testing.T) {
	forEachSample(t, func(t *rapid.T, s sample) {
		value := decode(t, pick(t, "call", smuggled))
		for range rapid.IntRange(0, 2).Draw(t, "depth") {
			value = pick(t, "wrapper", []any{[]any{value}, map[string]any{"inner": value}, map[string]any{"metadata": value}})
		}
		before, data := extend(t, s, value, slices.Concat(unknownKeys, otherKeys), anywhere)
		after, err := transcript.Read(data)
		if err != nil {
			wantPlaceNamed(t, err)
			return
		}
		wantCallsKept(t, before, after, data)
		if !strings.Contains(show([]transcript.Message{{Calls: calls(after)}}), "smuggled") {
			t.Fatalf("the added call was lost from %s\nwhich reads as\n%s", data, show(after))
		}
	})
}

func TestAnAdditionCostsNoCall(t *testing.T) {
	forEachSample(t, func(t *rapid.T, s sample) {
		value := decode(t, pick(t, "value", slices.Concat(harmless, strange)))
		before, data := extend(t, s, value, slices.Concat(unknownKeys, otherKeys), anywhere)
		if after, err := transcript.Read(data); err != nil {
			wantPlaceNamed(t, err)
		} else {
			wantCallsKept(t, before, after, data)
		}
	})
}

func TestAHarmlessKeyChangesNothing(t *testing.T) {
	forEachSample(t, func(t *rapid.T, s sample) {
		before, data := extend(t, s, decode(t, pick(t, "value", harmless)), unknownKeys, inWhatIsKnown)
		after, err := transcript.Read(data)
		if err != nil {
			t.Fatalf("%v, in %s", err, data)
		}
		if show(after) != show(before) {
			t.Fatalf("%s reads as\n%s\nwant\n%s", data, show(after), show(before))
		}
	})
}

func wantPlaceNamed(t *rapid.T, err error) {
	if !strings.HasPrefix(err.Error(), "message ") {
		t.Fatalf("the refusal does not say where: %v", err)
	}
}
