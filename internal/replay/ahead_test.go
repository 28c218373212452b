package replay

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

// The file is removed once it has been read ahead, so a reply can only come from that reading.
func TestReadAhead(t *testing.T) {
	const asked, changed = `{"model":"m","messages":["a"]}`, `{"model":"m","messages":["b"]}`
	for name, test := range map[string]struct {
		mode    Mode
		then    int // how many more groups are read before the case begins
		request string
		want    string // the reply, or "" for a miss
	}{
		"a recorded request":  {Replay, 1, asked, `{"recorded":1}`},
		"a changed request":   {Replay, 0, changed, ""},
		"a case that is late": {Replay, 2, asked, ""},
		"a run that records":  {Update, 0, asked, `{"live":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			tape := newTape(root, Update, respond(200, "application/json", `{"recorded":1}`))
			_, err := post(tape, "", asked)
			testkit.Must(t, err)
			closeTape(t, tape)

			store := newTape(root, test.mode, respond(200, "application/json", `{"live":1}`)).store
			store.ReadAhead([]string{"c"})
			for range test.then {
				store.ReadAhead(nil)
			}
			testkit.Must(t, os.RemoveAll(filepath.Join(root, "golden")))
			tape = store.Tape("c")
			got, err := post(tape, "", test.request)
			if miss := test.want == ""; got != test.want || (err != nil) != miss || tape.Missed() != miss {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
