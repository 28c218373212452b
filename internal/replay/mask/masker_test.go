package mask_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

const apiKey = "test/key-ABCDEF"

// numberMasker hides apiKey, and any number of three digits or more.
func numberMasker() *mask.Masker { return maskerOf(`\d{3,}`) }

// maskerOf hides apiKey, and the matches of a pattern.
func maskerOf(pattern string) *mask.Masker {
	matches := regexp.MustCompile(pattern)
	return mask.Rules{
		Secrets: mask.FromEnv([]string{"A_API_KEY=" + apiKey}),
		Redact:  func(s string) string { return matches.ReplaceAllLiteralString(s, mask.Marker) },
	}.ForCase()
}

func TestACaseKeepsWhatItLearnsToItself(t *testing.T) {
	rules := mask.Rules{Secrets: mask.FromEnv([]string{"A_AUTH_TOKEN=" + apiKey})}
	first := rules.ForCase()
	first.Secrets.AddHeader(http.Header{"Set-Cookie": {`session="cookie-0001"; Path=/help/refunds`}})
	const text = apiKey + " cookie-0001 /help/refunds"
	if got := first.Text(text); got != "[redacted] [redacted] /help/refunds" {
		t.Errorf("the case that saw the cookie gives %q", got)
	}
	if got := rules.ForCase().Text(text); got != "[redacted] cookie-0001 /help/refunds" {
		t.Errorf("the next case gives %q", got)
	}
}

func TestNoMaskLeavesPartOfASecret(t *testing.T) {
	m := numberMasker()
	m.Secrets.Add("short-0001")
	m.Secrets.Add("short-0001-and-longer")
	if got := m.Text("short-0001-and-longer"); got != mask.Marker {
		t.Errorf("got %q", got)
	}
}

func TestTextDoesNotNormalize(t *testing.T) {
	m := mask.Rules{Secrets: new(mask.Secrets), Normalize: strings.ToUpper}.ForCase()
	if normalized, stored, plain := m.Normalized("a"), m.Text("a"), numberMasker().Normalized("123"); normalized != "A" || stored != "a" || plain != "123" {
		t.Errorf("got %q, %q and %q", normalized, stored, plain)
	}
}

func TestJSONKeepsItsStructure(t *testing.T) {
	for data, want := range map[string]string{
		`{ "123" : 456,  "a": ["789", "\u00e9"] }`:           `{ "123" : 456,  "a": ["[redacted]", "\u00e9"] }`,
		`{"a": "say \"123\"", "b": "\\"}`:                    `{"a": "say \"[redacted]\"", "b": "\\"}`,
		`{"a": "\u0074est\/key-ABCDEF"}`:                     `{"a": "[redacted]"}`,
		`{"id": "call_123", "a": "call_123"}`:                `{"id": "call_123", "a": "call_[redacted]"}`,
		`{"order_id": "123"}`:                                `{"order_id": "[redacted]"}`,
		"id: 123\ndata: {\"a\": \"123\"}\n\n":                "id: 123\ndata: {\"a\": \"[redacted]\"}\n\n",
		`,"args": {"123": [456, 7], "789": true}, "n": 456}`: `,"args": {"[redacted]": ["[redacted]", 7], "[redacted] 2": true}, "n": 456}`,
		`{"a": "123 \ud83d"}`:                                `{"a": "[redacted] �"}`,
		`["123", "cut short\`:                                `["[redacted]", "cut short\`,
	} {
		if got := string(numberMasker().JSON([]byte(data))); got != want {
			t.Errorf("%s became %s, want %s", data, got, want)
		}
	}
}

func TestJSONMasksAsTextDoes(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{apiKey, "123", "4", `"`, `\`, ":", " ", "\n", "<", "é", "…"}))
	texts := rapid.Map(pieces, func(p []string) string { return strings.Join(p, "") })
	redacting := numberMasker()
	keysOnly := mask.Rules{Secrets: redacting.Secrets}.ForCase()
	testkit.Check(t, func(rt *rapid.T) {
		m := rapid.SampledFrom([]*mask.Masker{redacting, keysOnly}).Draw(rt, "masker")
		given := rapid.MapOf(texts, texts).Draw(rt, "object")
		data, err := json.Marshal(given)
		testkit.Must(t, err)
		want := map[string]string{}
		for key, value := range given {
			want[key] = m.Text(value)
		}
		var got map[string]string
		if err := json.Unmarshal(m.JSON(data), &got); err != nil || !cmp.Equal(want, got) {
			rt.Fatalf("%s became %s, %v", data, m.JSON(data), err)
		}
	})
}

// A mask in the provider's own fields hides nothing that a check would read.
func TestReplySaysWhetherTheModelsWordsChanged(t *testing.T) {
	for _, test := range []struct {
		reply, stored string
		masked        bool
	}{
		{"Nothing to hide.", "Nothing to hide.", false},
		{"123", "[redacted]", true},
		{"Order 123.", "Order [redacted].", true},
		{`{"text": "123", "tokens": 456}`, `{"text": "[redacted]", "tokens": 456}`, true},
		{`{"id": "chatcmpl-123", "system_fingerprint": "fp_123"}`, `{"id": "chatcmpl-[redacted]", "system_fingerprint": "fp_[redacted]"}`, false},
		{`{"id": "order-123"}`, `{"id": "order-[redacted]"}`, true},
		{`{"model": "gpt-5-2025"}`, `{"model": "gpt-5-[redacted]"}`, false},
		{`{"model": "Peugeot 208"}`, `{"model": "Peugeot [redacted]"}`, true},
		{`{"signature": "Agent 007"}`, `{"signature": "Agent [redacted]"}`, true},
		{`{"created": 1736000000, "score": 0.8333333, "phone": 5550100123}`, `{"created": 1736000000, "score": 0.8333333, "phone": "[redacted]"}`, true},
		{`{"b64_json": "A123", "embedding": "AB123w==", "sha256": 1}`, `{"b64_json": "A123", "embedding": "AB123w==", "sha256": 1}`, false},
		{`{"b64_json": "call 123", "embedding": "AB=123"}`, `{"b64_json": "call [redacted]", "embedding": "AB=[redacted]"}`, true},
		{`{"4111": 1}`, `{"[redacted]": 1}`, true},
		{`{"input": {"a123": [456]}, "index": 456}`, `{"input": {"a[redacted]": ["[redacted]"]}, "index": 456}`, true},
		{`{"arguments": "{\"n\": 456}"}`, `{"arguments": "{\"n\": \"[redacted]\"}"}`, true},
		{`{"text": "123", "logprobs": {"content": [{"token": "12", "bytes": [49]}]}}`, `{"text": "[redacted]", "logprobs": {}}`, true},
		{`{"logprobs": [{"token": "12"}, {"token": "345"}], "text": "12345"}`, `{"logprobs": [], "text": "[redacted]"}`, true},
		{`{"text": "12", "logprobs": [{"token": "12", "bytes": [149]}]}`, `{"text": "12", "logprobs": [{"token": "12", "bytes": [149]}]}`, false},
		{"data: a 1\n\ndata: 23\n\ndata: b\n\ndata: [DONE]\n\n", "data: a [redacted]\n\ndata: \n\ndata: b\n\ndata: [DONE]\n\n", true},
		{"data: {\"text\": \"123\",\ndata: \"n\": 456}\n\n", "data: {\"text\": \"[redacted]\",\ndata: \"n\": 456}\n\n", true},
		{`[{"text": "12"}, {"text": "34"}]`, `[{"text": "12"}, {"text": "34"}]`, false},
		{"data: {\"text\": \"123\", \"n\": 456}\n\n", "data: {\"text\": \"[redacted]\", \"n\": 456}\n\n", true},
	} {
		stored, masked := numberMasker().Reply(test.reply, "gpt-5")
		if stored != test.stored || masked != test.masked {
			t.Errorf("%s: got %s, %v; want %s, %v", test.reply, stored, masked, test.stored, test.masked)
		}
		if got := mask.IsIn(stored, "gpt-5"); got != test.masked {
			t.Errorf("IsIn(%s) is %v", stored, got)
		}
	}
}

func TestReplyMasksASecretInAKey(t *testing.T) {
	if stored, masked := numberMasker().Reply(`{"`+apiKey+`": 1}`, "gpt-5"); stored != `{"[redacted]": 1}` || !masked {
		t.Errorf("got %s, %v", stored, masked)
	}
}

func TestTextKeepsJSONValid(t *testing.T) {
	m := maskerOf(`\w+@[\w.]+|\d{4,}|"pin": ?"\w+"`)
	for text, want := range map[string]string{
		`{"to": "Hi\npat@example.com"}`:      `{"to": "Hi\n[redacted]"}`,
		`{"to": "a \u2014 b\n@all"}`:         `{"to": "a \u2014 b\n@all"}`,
		`{"to": "\u0070at@example.com"}`:     `{"to": "[redacted]"}`,
		`1234 pay({"n": 1234}) {"cut": 1234`: `[redacted] pay({"n": "[redacted]"}) {"cut": [redacted]`,
		`{"a@b.c": 1, "[redacted]": 2}`:      `{"[redacted]": 1, "[redacted] 2": 2}`,
		`{"body": "{\"n\": 1234}"}`:          `{"body": "{\"n\": \"[redacted]\"}"}`,
		`{"pin": "abc"}`:                     `{[redacted]}`,
		"\xff " + `{"a": "\n"}`:              "\xff " + `{"a": "\n"}`,
	} {
		if got := m.Text(text); got != want || m.Text(got) != got {
			t.Errorf("%s became %s and then %s, want %s", text, got, m.Text(got), want)
		}
	}
}

// Otherwise a request that quotes a masked reply would miss its recording.
func TestArgumentsAreMaskedAlikeEverywhere(t *testing.T) {
	m := maskerOf(`\w+@\w+|\d{4,}`)
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{apiKey, "1234", "a", "@", `"`, `\`, "\n", "é", "{", " "}), 0, 5)
	texts := rapid.Map(pieces, func(p []string) string { return strings.Join(p, "") })
	values := rapid.OneOf(texts.AsAny(), rapid.IntRange(0, 20000).AsAny(), rapid.SliceOfN(texts, 0, 2).AsAny())
	testkit.Check(t, func(rt *rapid.T) {
		data, err := json.Marshal(rapid.MapOfN(texts, values, 1, 4).Draw(rt, "arguments"))
		testkit.Must(t, err)
		args := string(data)
		want := m.Text(args)
		if !jsontext.Value(want).IsValid() {
			rt.Fatalf("%s became %s", args, want)
		}
		reply, _ := m.Reply(`{"input":`+args+`}`, "")
		got := []string{reply, string(m.JSON([]byte(`{"args":` + args + `}`))), m.Text("It called f(" + args + ").")}
		if diff := cmp.Diff([]string{`{"input":` + want + `}`, `{"args":` + want + `}`, "It called f(" + want + ")."}, got); diff != "" {
			rt.Fatal(diff)
		}
	})
}
