package transcript_test

import (
	"testing"

	"example.com/assay/internal/input/transcript"
)

func TestArguments(t *testing.T) {
	for raw, want := range map[string]string{
		``:                    `{}`,
		` null `:              `{}`,
		`""`:                  `{}`,
		`" \n"`:               `{}`,
		`{"b": 1, "a": 1.0}`:  `{"b":1,"a":1.0}`,
		`" {\"a\": \"é\"} "`:  `{"a":"é"}`,
		`"{\"a\": 1"`:         `"{\"a\": 1"`,
		`"{} {}"`:             `"{} {}"`,
		`"{\"a\":1,\"a\":2}"`: `"{\"a\":1,\"a\":2}"`,
		`"[1]"`:               `"[1]"`,
		`"null"`:              `"null"`,
		`"ls -l"`:             `"ls -l"`,
		`[1, 2]`:              `[1, 2]`,
		`0`:                   `0`,
		`"`:                   `"`,
	} {
		given := []byte(raw)
		got := transcript.Arguments(given)
		clear(given) // what it returns must be a copy
		if string(got) != want {
			t.Errorf("Arguments(%s) = %s, want %s", raw, got, want)
		}
	}
}
