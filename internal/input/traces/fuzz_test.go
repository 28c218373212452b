package traces

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/testkit"
)

// checkRead checks that every trace is accounted for, and that every case loads as it was.
func checkRead(t interface{ Fatalf(string, ...any) }, dir, input string) {
	x := new(Index)
	cases, summary, err := convert(x, input, Options{})
	if err != nil {
		if !strings.HasPrefix(err.Error(), "in.json") {
			t.Fatalf("the error names no file: %v", err)
		}
		return
	}
	counted := len(cases)
	for _, s := range summary.Skipped {
		counted += s.Count
	}
	if counted != x.Len() {
		t.Fatalf("%d of %d traces are counted", counted, x.Len())
	} else if len(cases) == 0 {
		return
	}
	var b bytes.Buffer
	w := casefile.NewWriter(&b, casefile.YAML, casefile.Header{})
	for _, c := range cases {
		err = errors.Join(err, w.Add(c))
	}
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "out.yaml"), b.Bytes(), 0o600)); err != nil {
		t.Fatalf("%v", err)
	}
	set, err := dataset.Load(dir, "out.yaml", dataset.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, &b)
	}
	for i, c := range cases {
		if got := set.Cases[i]; got.Input != c.Input || strings.TrimSpace(c.Input) == "" || got.Output.Answer != c.Output.Answer ||
			len(got.Output.Transcript.ToolCalls()) != len(c.Output.Transcript.ToolCalls()) {
			t.Fatalf("case %d loads as %+v\n%s", i, got.Case, &b)
		}
	}
}

func FuzzRead(f *testing.F) {
	dir := f.TempDir()
	testkit.Fuzz(f, func(t *testing.T, input string) { checkRead(t, dir, input) }, slices.Sorted(maps.Values(samples(f)))...)
}

// Damaged bytes are seldom JSON, so this moves whole values and keys about, also inside strings of JSON.
func TestValuesInTheWrongPlace(t *testing.T) {
	dir := t.TempDir()
	var files, pool []*value
	var collect func(v *value)
	collect = func(v *value) {
		if len(v.raw) < 400 {
			pool = append(pool, v)
		}
		for _, item := range v.decoded().items {
			collect(item)
		}
	}
	for _, content := range slices.Sorted(maps.Values(samples(t))) {
		v := parse([]byte(content))
		if v == nil {
			v = parse([]byte("[" + strings.ReplaceAll(strings.TrimSpace(content), "\n", ",") + "]"))
		}
		files = append(files, v)
		collect(v)
	}
	collect(parse([]byte(`[null, true, -1, 1e999, "", " ", "\ud800", {}, [], {"$file": "x"}, {"a": 1, "a": 2}]`)))
	odd := pool[len(pool)-15:]
	testkit.Check(t, func(t *rapid.T) {
		var damage func(v *value) *value
		damage = func(v *value) *value {
			inner := v.decoded()
			if len(inner.items) == 0 || len(v.raw) < 400 && rapid.IntRange(0, 3).Draw(t, "stop") == 3 {
				other := rapid.OneOf(rapid.SampledFrom(pool), rapid.SampledFrom(odd)).Draw(t, "other")
				return rapid.SampledFrom([]*value{other.named(v.key), v.named(other.key), textValue(other.text()).named(v.key), nil}).Draw(t, "how")
			}
			items := slices.Clone(inner.items)
			at := int(rapid.Uint32().Draw(t, "at")) % len(items)
			items[at] = damage(items[at])
			changed := either(inner.isList(), listOf, objectOf)(items...)
			return either(v.isText(), textValue(string(changed.raw)), changed).named(v.key)
		}
		v := rapid.SampledFrom(files).Draw(t, "file")
		for range rapid.IntRange(1, 8).Draw(t, "times") {
			v = listOf(damage(v))
		}
		checkRead(t, dir, string(v.raw))
	})
}
