package replay

import (
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

// A recording that is accepted can be compared with a request, and written again without loss.
func FuzzRecording(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		path := filepath.Join(testkit.Files{"a": input}.Dir(t), "a")
		first, err := readFile(path, "a.golden.json")
		if err != nil {
			testkit.Contains(t, err.Error(), "a.golden.json")
			return
		}
		tape := newTape(t.TempDir(), Replay, nil)
		tape.calls = first.Calls
		testkit.ErrorContains(t, tape.miss(&call{By: "judge", Request: []byte(`{"model":"other","messages":[]}`)}), "judge")

		testkit.Must(t, writeFile(path, first))
		second, err := readFile(path, "a")
		testkit.Must(t, err)
		for i, c := range first.Calls {
			if again := second.Calls[i]; !c.sameKey(again) || c.Reply.Text != again.Reply.Text || c.Usage != again.Usage {
				t.Fatalf("%+v reads back as %+v", c, again)
			}
		}
	}, `{"version": 1, "case": "a", "calls": [
{"by": "app", "trial": 1, "request": {"method": "POST", "body": {"n": 1.50, "s": "\u00e9"}}, "reply": {"status": 200, "base64": "AAE="}, "duration_ms": 5},
{"by": "judge", "sample": 2, "request": {"model": "m", "messages": [{"content": ["a", "b"]}]}, "reply": {"text": ["x", ""]}, "usage": {"input_tokens": 1}, "duration_ms": 1}]}`)
}
