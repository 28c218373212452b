package strict

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestQuestionsLoadBesideAnyText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"fdd0", "FDD0", "\ufdd0", "\U000f0000", "\U000f0001", "\U000f0002", "\U00100000", `\U000f0003`, "?", " ?", " ", "a"})
	testkit.Check(t, func(rt *rapid.T) {
		plain := "x" + strings.Join(rapid.SliceOf(piece).Draw(rt, "plain"), "") + "?"
		escaped := strings.Join(rapid.SliceOf(piece).Draw(rt, "escaped"), "")
		n, err := Parse("a.yaml", fmt.Appendf(nil, "? k\n: {query: Why?, %s: %[1]s, escaped: %+q}", plain, escaped))
		if err != nil {
			rt.Fatal(err)
		}
		got := n.Get("k").Items
		if got[0].Value != "Why?" || got[1].Key != plain || got[1].Value != plain || got[2].Value != escaped {
			rt.Fatalf("got %s", n.JSON())
		}
	})
}

func TestFoldedText(t *testing.T) {
	for content, want := range map[string]bool{
		"k: >\n  one\n  two\n":                       true,
		"k:\n  one\n  two\n":                         true,
		"a: &a >-\n  one\n  two\nk: *a":              true,
		"k: >\n  one line?\n":                        false,
		"k:\n  one line # and a comment\n":           false,
		"k: a long text that\n  a tool wrapped\n":    false,
		"a: \"x\u2028y\"\r\nk: >\r\n  one line\r\n":  false,
		"a: >\n  x\n  y\nk:\n\n  one line\nz: >\n x": false,
	} {
		n, err := Parse("a.yaml", []byte(content))
		testkit.Must(t, err)
		if got := n.Get("k").Folded; got != want {
			t.Errorf("%q: Folded is %v", content, got)
		}
	}
}

// levels returns anchors a0 to a(n-1), each of which is format with the one before for its %s.
func levels(n int, first, format string) string {
	list := "- &a0 " + first + "\n"
	for i := 1; i < n; i++ {
		list += fmt.Sprintf("- &a%d %s\n", i, strings.ReplaceAll(format, "%s", fmt.Sprint("*a", i-1)))
	}
	return list
}

func TestAliasLimits(t *testing.T) {
	ten := "[" + strings.Repeat("%s,", 10) + "]"
	long := "- &long " + strings.Repeat("x", 100_000) + "\n"
	honest := strings.Repeat("- {id: a, input: b}\n", 20_000)
	for name, test := range map[string]struct{ content, want string }{
		"ten to a level":    {levels(8, "x", ten), "a.yaml:7: aliases expand to more than 250 times"},
		"merge keys":        {levels(8, "{k: v}", "{a: %s, b: %s, <<: [{c: %s}, {d: %s}, {e: %s}, {f: %s}]}"), "aliases expand"},
		"long text":         {long + "- [" + strings.Repeat("*long,", 1000) + "]", "aliases expand"},
		"long keys":         {"- &long\n  ? " + strings.Repeat("x", 100_000) + "\n  : v\n- [" + strings.Repeat("*long,", 1000) + "]", "aliases expand"},
		"over many cases":   {levels(6, "x", ten) + strings.Repeat("- {expected: *a5}\n", 100), "aliases expand"},
		"among many cases":  {honest + levels(7, "x", ten) + "- {expected: *a6}", "a.yaml:20008: aliases expand to more than 250,000 values in one case"},
		"nesting":           {levels(250, "x", "[%s]"), "a.yaml:201: with the alias *a199, it nests more than 200 levels deep"},
		"nesting, no alias": {"a: b\nc: " + strings.Repeat("[", 20_000), "a.yaml:2: it nests more than 200 levels deep; flatten it"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse("a.yaml", []byte(test.content))
			testkit.ErrorContains(t, err, test.want)
		})
	}
	for name, content := range map[string]string{
		"a small alias in each of many cases": "- &d {tags: [" + strings.Repeat("x,", 100) + "]}\n" + strings.Repeat("- {<<: *d, id: a}\n", 100_000),
		"a long passage in each case":         long + strings.Repeat("- {id: a, input: b, output: {passages: *long}}\n", 2000),
		"a long chain of merges":              levels(250, "{k: v}", "{<<: %s}"),
	} {
		if _, err := Parse("a.yaml", []byte(content)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
