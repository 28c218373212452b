package golden

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/internal/testkit"
)

// A recording that is accepted can be written and read again without loss.
func FuzzRecording(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		folder := Open(testkit.Files{"golden/s/a.golden.json": input}.Dir(t), "s")
		wantSkimAsRead(t, folder)
		first, err := folder.Read("a", true)
		if err != nil {
			testkit.Contains(t, err.Error(), "a.golden.json")
			return
		}
		first.Case = "a"
		testkit.Must(t, first.Write())
		testkit.Must(t, folder.Share(true))
		wantSkimAsRead(t, folder)
		second, err := folder.Read("a", false)
		testkit.Must(t, err)
		replies := map[string]int{}
		for i, c := range first.Calls {
			replies[c.By+c.Key+string(c.Reply.Body)]++
			again := second.Calls[i]
			replies[again.By+again.Key+string(again.Reply.Body)]--
		}
		for reply, n := range replies {
			if n != 0 {
				t.Fatalf("%q does not read back", reply)
			}
		}
	}, `{"version": 1, "case": "a", "calls": [
{"by": "app", "trial": 1, "request": {"method": "POST", "body": {"n": 1.50, "s": "\u00e9"}}, "reply": {"status": 200, "base64": "AAE="}, "duration_ms": 5},
{"by": "judge", "sample": 2, "request": {"model": "m", "messages": [{"content": ["a", "b"]}]}, "reply": {"text": ["x", ""]}, "usage": {"input_tokens": 1}, "duration_ms": 1}]}`,
		`{"version": 2, "case": "a", "dataset": "d", "calls": [
{"by": "app", "key": "01-ab", "request": {"m": ["a", "b", {"$shared": "0123456789abcdef"}]}, "reply": {"status": 200, "parts": ["[",
  {"float32": "AAAAAA==", "printed_as": 32, "between": ",", "except": "0=0.0"}, {"events": ["data: ", "\n"], "values": [{"text": "abc", "cuts": "1 2"}]}]}},
<<<<<<< ours
{"by": "app", "key": "02-cd", "extends": "01", "request": {"m": [{"$earlier": 1}, {"$earlier": 1, "then": "c"}]}, "reply": {"text": "x"}}
=======
{"by": "app", "key": "03", "extends": "01", "request": {"m": {"$earlier": true}}, "reply": {"text": "y"}}
>>>>>>> theirs
]}`)
}

func wantSkimAsRead(t *testing.T, folder *Folder) {
	t.Helper()
	describe := func(f *File, err error) string {
		if err != nil {
			return err.Error()
		}
		s := fmt.Sprintln(f.Case, f.Datasets, f.JudgedWithoutTools)
		for _, c := range f.Calls {
			s += fmt.Sprintln(string(compactJSON(c)), c.Key, c.Reply, string(compactJSON(c.Outcome)), string(f.Request(c).JSON()))
		}
		return s
	}
	if diff := cmp.Diff(describe(folder.Read("a", false)), describe(folder.Skim("a"))); diff != "" {
		t.Fatalf("(-Read +Skim)\n%s", diff)
	}
}
