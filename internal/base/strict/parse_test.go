package strict_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

func TestExtensionPicksTheParser(t *testing.T) {
	for _, test := range []struct{ file, content, want string }{
		{"a.JSON", `{"b": 1.10, "a": 12345678901234567890}`, `{"b":1.10,"a":12345678901234567890}`},
		{"a.jsonl", "1\n\n{}\r\n", "[1,{}]"},
		{"a.yml", "- a\n- b\n---\n---\nk: v", `["a","b",{"k":"v"}]`},
		{"a.yaml", "[+1, -.5, 2., 2.e3, 007, 0x1F, 1_000, .nan, TRUE, y, ~]", `[1,-0.5,2,2e3,"007","0x1F","1_000",".nan",true,"y",null]`},
		{"a.txt", "k: v\r\nmore\r\n\r\n", `"k: v\nmore"`},
	} {
		n, err := strict.Parse(test.file, []byte(test.content))
		if got := string(n.JSON()); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.file, got, err, test.want)
		}
	}
}

func TestSyntaxErrorsGiveTheirLine(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{"{\n\"a\": 1,\n\"a\": 2}", `a.json:3: not valid JSON: the key "a" is given twice`},
		{"[\n1,\n// two\n2]", "a.json:3: not valid JSON: invalid character"},
		{"[\n1\n\n", "a.json:2: not valid JSON: it ends too early"},
		{"{}\n{}", "a.json:2: not valid JSON: a second value follows the first"},
		{"\n" + strings.Repeat("[", 201), "a.json:2: it nests more than 200 levels deep"},
		{"{}\n\n{\n{}", "a.jsonl:3: not valid JSON"},
		{"a: 1\nb: 2\nc: d: e\nf: 3", "a.yaml:3: not valid YAML"},
		{"a: 1\nb: {c: d [e]}", "a.yaml:2: not valid YAML: did not find expected ',' or '}'; inside { } or [ ]"},
		{"a: 1\na: 2", `a.yaml:2: the key "a" is given twice`},
		{"a: 1\nb: !important", "a.yaml:2: YAML takes !important for a tag"},
		{"a: 1\nb: {{name}}", "a.yaml:2: a key must be text"},
		{"a: &a\n- *a", "a.yaml:2: the alias *a is inside its own anchor"},
		{"<<: text", "a.yaml:1: << needs a mapping, not text"},
		{"a: 1\nb: caf\xe9", "a.yaml:2: not UTF-8 text"},
		{"a\nb\x00", "a.txt:2: it has a NUL byte"},
	} {
		t.Run(test.want, func(t *testing.T) {
			file, _, _ := strings.Cut(test.want, ":")
			_, err := strict.Parse(file, []byte(test.content))
			testkit.ErrorContains(t, err, test.want)
		})
	}
}

func jsonValues(depth int) *rapid.Generator[any] {
	words := rapid.StringOf(rapid.RuneFrom([]rune("ab1 ?#:,\"\\\n{[é")))
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Float64Range(-1e6, 1e6).AsAny(), words.AsAny()}
	if depth > 0 {
		inner := jsonValues(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(words, inner, 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// Any JSON is YAML too, so both parsers must give back what they were given.
func TestParsersKeepAnyValue(t *testing.T) {
	values := rapid.SliceOfN(jsonValues(2), 1, 4)
	testkit.Check(t, func(rt *rapid.T) {
		want := values.Draw(rt, "values")
		data, err := json.MarshalIndent(want, "", " ")
		testkit.Must(t, err)
		for _, file := range []string{"a.json", "a.yaml"} {
			var got []any
			n, err := strict.Parse(file, data)
			if err = errors.Join(err, json.Unmarshal(n.JSON(), &got)); err != nil || !cmp.Equal(want, got) {
				rt.Fatalf("%s: %s became %s, %v", file, data, n.JSON(), err)
			}
		}
	})
}

func TestAMemberIsOnTheLineOfItsKey(t *testing.T) {
	for _, file := range []string{"a.json", "a.yaml"} {
		n, err := strict.Parse(file, []byte("{\"a\": 1,\n\n\"b\":\n [\n  2]}"))
		testkit.Must(t, err)
		got := []int32{n.At("absent").Line, n.At("b").Line, n.Get("B").Items[0].Line}
		if want := []int32{1, 3, 5}; !slices.Equal(got, want) {
			t.Errorf("%s: the lines are %v, want %v", file, got, want)
		}
	}
}

func TestIdentityTellsValuesApart(t *testing.T) {
	seen := map[string]string{}
	for _, doc := range []string{"1", "'1'", "[1]", "[a, b]", "[ab]", "[[a], b]", "[[a, b]]", "a: bc", "ab: c", "ab: c #1"} {
		n, err := strict.Parse("a.yaml", []byte(doc))
		testkit.Must(t, err)
		id := string(n.AppendIdentity(nil))
		if other, taken := seen[id]; taken {
			t.Errorf("%q and %q have one identity", doc, other)
		}
		seen[id] = doc
	}
}

func TestJoinDropsRepeatsAndBoundsTheRest(t *testing.T) {
	testkit.Must(t, strict.Join([]error{nil, nil}))
	var errs []error
	for i := range 120 {
		errs = append(errs, nil, fmt.Errorf("mistake %d", i/2))
	}
	lines := strings.Split(strict.Join(errs).Error(), "\n")
	if len(lines) != 51 || lines[49] != "mistake 49" || lines[50] != "and 10 more" {
		t.Errorf("got %q", lines)
	}
}
