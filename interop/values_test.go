package interop

import (
	"encoding/json"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3/responses"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

// An SDK's own values, with their unions and zero fields, read as the JSON that they came from does.
func TestSDKValuesReadAsSent(t *testing.T) {
	for file, values := range map[string]any{
		"openai-items":     new([]responses.ResponseOutputItemUnion),
		"anthropic-blocks": new([]anthropic.BetaMessage),
	} {
		t.Run(file, func(t *testing.T) {
			sent := json.RawMessage(testkit.ReadFile(t, "testdata/"+file+".json"))
			testkit.Must(t, json.Unmarshal(sent, values))
			wantEqual(t, "the transcript", unordered(t, sent), unordered(t, values))
		})
	}
}

// unordered returns the transcript of the messages, with the keys of its arguments and results sorted.
func unordered(t *testing.T, messages any) eval.Transcript {
	transcript, err := eval.NewTranscript(messages)
	testkit.Must(t, err)
	for _, m := range transcript {
		for i, c := range m.Calls {
			m.Calls[i].Args = sortKeys(c.Args)
		}
		for i, r := range m.Results {
			m.Results[i].Content = string(sortKeys([]byte(r.Content)))
		}
	}
	return transcript
}

func sortKeys(text []byte) []byte {
	var v any
	if json.Unmarshal(text, &v) == nil {
		text, _ = json.Marshal(v) // it was just decoded
	}
	return text
}
