package replay

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// Users' recordings are found by these bytes, so they must stay as an encoder writes them.
func TestModelKeyIsWhatAnEncoderWrites(t *testing.T) {
	type message struct {
		Role        string       `json:"role"`
		Content     any          `json:"content"`
		Attachments []attachment `json:"attachments,omitzero"`
	}
	lines := func(s string) any {
		if list := strings.Split(s, "\n"); len(list) > 1 {
			return list
		}
		return s
	}
	text := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.OneOf(rapid.StringN(0, 12, -1), rapid.SampledFrom([]string{"\n", `"`, "\xff"}))
		return strings.ReplaceAll(strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "pieces"), ""), "\r", "")
	})
	same := func(s string) string { return s }
	testkit.Check(t, func(t *rapid.T) {
		req, answer := llm.Request{System: text.Draw(t, "system"), Schema: []byte(text.Draw(t, "schema"))}, text.Draw(t, "answer")
		want := struct {
			Model     string    `json:"model"`
			MaxTokens int       `json:"max_tokens,omitzero"`
			System    any       `json:"system,omitempty"`
			Messages  []message `json:"messages"`
			Schema    string    `json:"schema,omitempty"`
			Answer    any       `json:"answer,omitempty"`
		}{"openai:" + text.Draw(t, "model"), rapid.IntRange(0, 1).Draw(t, "max tokens"), lines(req.System), nil, string(req.Schema), lines(answer)}
		for i, content := range rapid.SliceOfN(text, 0, 3).Draw(t, "messages") {
			req.Messages = append(req.Messages, llm.Message{Role: "user", Content: content})
			want.Messages = append(want.Messages, message{Role: "user", Content: lines(content)})
			for n := range byte(rapid.IntRange(0, 2).Draw(t, "attachments")) {
				req.Attachments = append(req.Attachments, llm.Attachment{Message: i, MediaType: "image/png", Data: []byte{n}})
				want.Messages[i].Attachments = append(want.Messages[i].Attachments, attachment{"image/png", attach.Digest([]byte{n})})
			}
		}
		m := model{cfg: llm.Config{Model: want.Model, MaxTokens: want.MaxTokens}}
		got, err := m.key(req, keyText{same, same}, golden.Lines(answer))
		if encoded, _ := json.Marshal(want, jsontext.AllowInvalidUTF8(true)); err != nil || string(got) != string(encoded) {
			t.Fatalf("got %s, %v; want %s", got, err, encoded)
		}
	})
}
