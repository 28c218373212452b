package reply

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// What is accepted is an object that is really in the reply, and one that says
// otherwise after it is never passed over.
func FuzzReply(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, reply string) {
		_, _ = parse[struct {
			Criteria []struct{ Met *bool } `json:"criteria"`
		}](reply, reply)
		got, err := parse[scoreReply](reply, "")
		if err != nil {
			return
		}
		object, _ := extract(reply, []string{"reason", "score"})
		if !strings.Contains(reply, string(object)) || !json.Valid(object) {
			t.Fatalf("it accepted %q", object)
		}
		if _, err := parse[scoreReply](reply+`\n{"score": 0.123456}`, ""); err == nil && (got.Score == nil || *got.Score != 0.123456) {
			t.Fatal("it passed over a conflicting object")
		}
	}, `{"reason": "a } b", "score": 0.5}`, "<think>{\"score\": 1}</think>```json\n{\"score\": 0}\n```",
		`It wrote {"x": {"score": 5}} {and so on}. {"score": 1, "reason": "\u00e9"}`, `{"criteria": [{"number": 1, "met": true}]}`)
}
