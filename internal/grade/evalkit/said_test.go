package evalkit_test

import (
	"reflect"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
	_ "example.com/assay/internal/testkit" // for the -update flag
)

// talk reads messages such as "u:Hi a:Hello c:look", where c is a call and t its result.
func talk(s string) (t eval.Transcript) {
	for word := range strings.FieldsSeq(s) {
		m := eval.Message{Role: map[byte]string{'s': "system", 'u': "user", 'a': "assistant", 'c': "assistant", 't': "tool"}[word[0]], Text: word[2:]}
		if word[0] == 'c' {
			m.Text, m.Calls = "", []eval.ToolCall{{Name: word[2:]}}
		}
		t = append(t, m)
	}
	return t
}

func TestSince(t *testing.T) {
	for name, test := range map[string]struct{ history, input, given, want string }{
		"the new messages":             {"u:Hi a:Hello", "1001", "c:look t: a:Done", "c:look t: a:Done"},
		"with the turn":                {"u:Hi a:Hello", "1001", "u:1001 a:Done", "a:Done"},
		"the whole":                    {"u:Hi a:Hello", "1001", "s:Rules u:Hi a:Hello u:1001 a:Done", "a:Done"},
		"the whole, without its calls": {"u:Hi c:look t: a:Hello", "1001", "u:Hi a:Hello u:1001 a:Done", "a:Done"},
		"with more in each turn":       {"u:Hi a:Hello", "1001", "u:Q=Hi a:Hello u:Q=1001 a:Done", "a:Done"},
		"with each turn reworded":      {"u:Hi a:Hello", "1001", "u:x a:Hello u:y a:Done", "a:Done"},
		"an observation":               {"", "1001", "u:1001 c:delete u:deleted-1001 a:Done", "c:delete u:deleted-1001 a:Done"},
		"an observation, and no turn":  {"", "1001", "c:delete u:deleted-1001 a:Done", "c:delete u:deleted-1001 a:Done"},
		"an old call made again":       {"u:Hi c:delete a:Done", "1001", "c:delete u:deleted-1001 a:Done", "c:delete u:deleted-1001 a:Done"},
		"the same turn twice":          {"u:yes a:Sure?", "yes", "u:yes a:Sure? u:yes a:Sure?", "a:Sure?"},
		"the same turn, alone":         {"u:yes a:Sure?", "yes", "u:yes a:Sure?", "a:Sure?"},
		"a greeting in the history":    {"a:Welcome", "1001", "a:Welcome u:1001 a:Done", "a:Done"},
		"a call slipped in before":     {"u:Hi a:Hello", "1001", "u:Hi c:delete u:1001 a:Done", "c:delete a:Done"},
		"a greeting of the app's":      {"", "Hi", "a:Welcome u:Hi c:look t:", "a:Welcome c:look t:"},
		"that greeting, a turn later":  {"u:Hi a:Welcome c:look t:", "1001", "a:Welcome u:Hi c:look t: u:1001 a:Done", "a:Done"},
		"examples":                     {"", "1001", "s:Rules u:7 c:look t: a:Found u:1001 a:Done", "a:Done"},
		"examples, and the history":    {"u:Hi a:Hello", "1001", "u:7 c:look t: u:Hi a:Hello u:1001 a:Done", "a:Done"},
		"a reworded turn, and a note":  {"", "1001", "u:x c:delete t: u:deleted-1001 a:Done", "c:delete t: u:deleted-1001 a:Done"},
		"without the old reasoning":    {"u:Hi a:<think>Hm</think>Hello", "1001", "u:Hi a:Hello u:1001 a:Done", "a:Done"},
	} {
		got, want := evalkit.Since(eval.Case{History: talk(test.history), Input: test.input}, talk(test.given)), talk(test.want)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %s", name, got, test.want)
		}
	}
}
