package transcript_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/testkit"
)

// Each of these takes a fraction of a second, and would take minutes if its items were compared in pairs.
func TestLongTranscriptsAreQuick(t *testing.T) {
	const n = 50_000
	many := func(item string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
		}
		return strings.Join(items, ",")
	}
	someCalls := many(`{"id":"#","name":"f","args":{}}`)
	for name, items := range map[string]string{
		"results that answer no call": `{"role":"assistant","tool_calls":[` + someCalls + `]},` + many(`{"role":"tool","tool_call_id":"x#","content":"a"}`),
		"copies":                      `{"type":"ai","tool_calls":[` + someCalls + `],"additional_kwargs":{"tool_calls":[` + many(`{"name":"f"}`) + `]}}`,
		"mentions":                    `{"type":"ai","tool_calls":[` + someCalls + `],"metadata":[` + someCalls + `]}`,
		"keys that repeat the text":   `{"type":"ai","tool_calls":[` + someCalls + `],"content":[` + many(`"a #"`) + `],` + many(`"#_text":"a #"`) + `}`,
	} {
		start := time.Now()
		messages, err := transcript.Read([]byte("[" + items + "]"))
		testkit.Must(t, err)
		if got, took := len(calls(messages)), time.Since(start); got != n || took > 20*time.Second {
			t.Errorf("%s: read %d of %d calls in %v", name, got, n, took)
		}
	}
}
