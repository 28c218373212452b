package batch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/testkit"
)

// A file of replies is refused by name, or has every line accounted for.
func FuzzReplies(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		path := filepath.Join(testkit.Files{"replies.jsonl": input}.Dir(t), "replies.jsonl")
		b, err := Open(Files{Replies: path}, "pkg")
		if err != nil {
			testkit.Contains(t, err.Error(), "replies.jsonl")
			return
		}
		lines := strings.Split(input, "\n")
		for _, id := range slices.Sorted(maps.Keys(b.byID)) {
			for _, r := range b.RepliesTo(id) {
				_, body, err := b.Response(r)
				testkit.Must(t, err)
				cause, failed := strings.CutPrefix(string(body), `{"error":`)
				if failed {
					cause = cause[:len(cause)-1]
				}
				testkit.Contains(t, lines[r.Line-1], cause)
				b.Settle(r, Recorded, cost.Tally{}, "")
			}
		}
		for _, r := range b.replies {
			lines[r.Line-1] = ""
		}
		if left := strings.Trim(strings.Join(lines, ""), " \t\r\uFEFF"); left != "" {
			t.Fatalf("%q was passed over", left)
		}
		_, err = b.Close()
		testkit.Must(t, err)
	}, `{"custom_id": "assay-run-0a", "response": {"status_code": 200, "body": {"choices": [{"message": {"content": "{\"score\": 1}"}}]}}, "error": null}
{"custom_id": "assay-run-0a", "response": {"status_code": 429, "body": {"error": {"message": "later"}}}}

{"custom_id": "assay-1f-0b", "response": null, "error": {"code": "batch_expired"}}
{"custom_id": "theirs", "response": {"body": {}}}`)
}
