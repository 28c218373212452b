package mask_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/wire"
	"example.com/assay/internal/testkit"
)

// A protocol has an event for a piece of one text, and an event of another text that may come between.
type protocol struct{ open, piece, other, close string }

func sse(piece, other string) protocol {
	return protocol{piece: "data: " + piece + "\n\n", other: "data: " + other + "\n\n"}
}

var protocols = map[string]protocol{
	"chat": sse(`{"created":1736000000,"choices":[{"delta":{"content":%s},"index":0}]}`, `{"choices":[{"delta":{"content":"x"},"index":1}]}`),
	"chat arguments": sse(`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":1,"function":{"arguments":%s}}]}}]}`,
		`{"choices":[{"index":1,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"x"}}]}}]}`),
	"responses":    sse(`{"type":"response.output_text.delta","output_index":1,"delta":%s}`, `{"type":"response.refusal.delta","output_index":1,"delta":"x"}`),
	"anthropic":    sse(`{"index":1,"delta":{"type":"input_json_delta","partial_json":%s}}`, `{"index":2,"delta":{"partial_json":"x"}}`),
	"gemini":       sse(`{"candidates":[{"content":{"parts":[{"text":%s}]}}]}`, `{"candidates":[{"content":{"parts":[{"text":"x","thought":true}]}}]}`),
	"interactions": sse(`{"event_type":"step.delta","index":1,"delta":{"text":%s}}`, `{"event_type":"step.delta","index":0,"delta":{"content":{"text":"x"}}}`),
	"converse":     sse(`{"contentBlockIndex":1,"delta":{"toolUse":{"input":%s}},"p":"abc"}`, `{"contentBlockIndex":0,"delta":{"text":"x"}}`),
	"cohere":       sse(`{"type":"content-delta","index":0,"delta":{"message":{"content":{"text":%s}}}}`, `{"delta":{"message":{"tool_plan":"x"}}}`),
	"ollama": {
		piece: `{"message":{"content":%s},"total_duration":1234567890}` + "\n",
		other: `{"message":{"tool_calls":[{"function":{"arguments":{"content":"x"}}}]}}` + "\n",
	},
	"gemini as a list": {open: "[", piece: `{"candidates":[{"content":{"parts":[{"text":%s}]}}]},`, close: "{}]"},
}

func (p protocol) stream(pieces []string) string {
	body := p.open
	for _, piece := range pieces {
		quoted, _ := json.Marshal(piece)
		body += fmt.Sprintf(p.piece, quoted) + p.other
	}
	return body + p.close
}

// pieces is the inverse of stream. It finds only events that are unchanged but for their text.
func (p protocol) pieces(t rapid.TB, body string) (pieces []string) {
	event := regexp.MustCompile(strings.Replace(regexp.QuoteMeta(p.piece+p.other), "%s", `("(?:[^"\\]|\\.)*")`, 1))
	for _, m := range event.FindAllStringSubmatch(body, -1) {
		var piece string
		if err := json.Unmarshal([]byte(m[1]), &piece); err != nil {
			t.Fatal(err)
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func TestAStreamJoinsToTheMaskedText(t *testing.T) {
	redacting := maskerOf(`\w+@\w+|\d{3,}`)
	keysOnly := mask.Rules{Secrets: redacting.Secrets}.ForCase()
	words := rapid.SliceOfN(rapid.SampledFrom([]string{apiKey, "123", "4", "pat@example", " ", "\n", `"`, "é"}), 1, 8)
	testkit.Check(t, func(t *rapid.T) {
		m := rapid.SampledFrom([]*mask.Masker{redacting, keysOnly}).Draw(t, "masker")
		p := protocols[rapid.SampledFrom(slices.Sorted(maps.Keys(protocols))).Draw(t, "protocol")]
		text := strings.Join(words.Draw(t, "words"), "")
		if rapid.Bool().Draw(t, "as arguments") {
			args, _ := json.Marshal(map[string]any{"a": text, "n": 1234})
			text = string(args)
		}
		var pieces []string
		for rest := []rune(text); len(rest) > 0; {
			n := rapid.IntRange(0, min(6, len(rest))).Draw(t, "length")
			pieces, rest = append(pieces, string(rest[:max(n, 1)])), rest[max(n, 1):]
			if n == 0 {
				pieces = append(pieces, "")
			}
		}
		stored, masked := m.Reply(p.stream(pieces), "")
		got, want := p.pieces(t, stored), m.Text(text)
		if len(got) != len(pieces) || strings.Join(got, "") != want || masked != (want != text) {
			t.Fatalf("got %q and %v, want %q in\n%s", got, masked, want, stored)
		}
	})
}

func TestPiecesAwayFromAMatchStay(t *testing.T) {
	p := protocols["chat"]
	stored, _ := numberMasker().Reply(p.stream([]string{"It", " is 4", "11", "1.", " Bye"}), "")
	if got, want := p.pieces(t, stored), []string{"It", " is [redacted].", "", "", " Bye"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWholeTextsInAStreamAreNotJoined(t *testing.T) {
	for _, p := range []protocol{
		sse(`{"type":"response.completed","response":{"output":[{"text":%s}]}}`, `{}`),
		sse(`{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":%s}}]}}]}`, `{}`),
	} {
		stored, _ := numberMasker().Reply(p.stream([]string{`{"a":123}`, `{"b":456}`}), "")
		if got, want := p.pieces(t, stored), []string{`{"a":"[redacted]"}`, `{"b":"[redacted]"}`}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestRealRepliesStayUsable(t *testing.T) {
	type row struct {
		Body, Source string
		Status       int
	}
	m := maskerOf(`\d{2,}|[A-Z][a-z]+ [a-z]+`)
	for _, r := range testkit.RealRows[row](t, "http-bodies/bodies.jsonl") {
		if stored, masked := maskerOf(`no such text`).Reply(r.Body, ""); stored != r.Body || masked {
			t.Errorf("%s changed with nothing to mask", r.Source)
		}
		if r.Status != http.StatusOK {
			continue
		}
		stored, _ := m.Reply(r.Body, "")
		if err := wire.Whole(r.Status, nil, []byte(stored), true); err != nil || wire.Usage([]byte(stored)) != wire.Usage([]byte(r.Body)) {
			t.Errorf("%s lost its end or its usage: %v", r.Source, err)
		}
		want, _, _ := wire.ToolCalls([]byte(r.Body))
		got, _, err := wire.ToolCalls([]byte(stored))
		if err != nil || len(got) != len(want) {
			t.Fatalf("%s has the calls %v, %v; want %v", r.Source, got, err, want)
		}
		for i := range want {
			if args := m.Text(string(want[i].Args)); string(got[i].Args) != args {
				t.Errorf("%s has the arguments %s, want %s", r.Source, got[i].Args, args)
			}
		}
	}
}

func FuzzReply(f *testing.F) {
	m := numberMasker()
	testkit.Fuzz(f, func(t *testing.T, reply string) {
		stored, _ := m.Reply(reply, "")
		if strings.Contains(stored, apiKey) || strings.HasPrefix(reply, "{") && json.Valid([]byte(reply)) && !json.Valid([]byte(stored)) {
			t.Errorf("%q became %q", reply, stored)
		}
	}, protocols["chat arguments"].stream([]string{`{"a":1`, `23}`}), protocols["ollama"].stream([]string{apiKey, "123"}),
		`{"input":{"123":456},"logprobs":[{"token":"123"}],"text":"`+apiKey+`"}`)
}

func BenchmarkReply(b *testing.B) {
	stream := protocols["chat"].stream(slices.Repeat([]string{" word"}, 75))
	for name, m := range map[string]*mask.Masker{
		"nothing": mask.Rules{Secrets: new(mask.Secrets)}.ForCase(),
		"a key":   mask.Rules{Secrets: numberMasker().Secrets}.ForCase(),
		"redact":  numberMasker(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, masked := m.Reply(stream, ""); masked {
					b.Fatal("it was masked")
				}
			}
		})
	}
}
