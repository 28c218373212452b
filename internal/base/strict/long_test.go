package strict

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

// rejoined returns the file that l's documents add up to, or false if it has to be parsed whole.
func rejoined(l *Long) (root Node, ok bool) {
	if l == nil {
		return root, false
	}
	defer l.Close()
	var items []Node
	for doc, ok := range l.Documents() {
		switch {
		case !ok:
			return root, false
		case l.key == "":
			items = append(items, doc.Items...)
		case root.Kind == Null:
			root = doc
		default:
			items = append(items, doc.Items[0].Items...)
		}
	}
	list := &root
	if l.key != "" {
		list = root.Get(l.key)
	}
	list.Kind, list.Value, list.Items = List, "", items
	return root, true
}

// sameCut fails if the file can be cut and then reads otherwise, and reports whether it could be cut.
func sameCut(t rapid.TB, name, content string, size int) bool {
	cut := map[string]func([]byte, string, int) *Long{"a.yaml": CutYAML, "a.json": CutJSON}[name]
	got, ok := rejoined(cut([]byte(content), "cases", size))
	if want, err := Parse(name, []byte(content)); ok && (err != nil || !reflect.DeepEqual(got.Items, want.Items)) {
		t.Fatalf("%q\nin runs is %+v\nand whole is %+v, %v", content, got, want, err)
	}
	return ok
}

func TestUsualFilesAreCut(t *testing.T) {
	for content, name := range map[string]string{
		"# Cases\n---\n- a: 1\n\n# more\n- b:\n  - 2\n-\n  c: |+\n    - 3\n\n- d": "a.yaml",
		"redact:\n- x\ncases: # all\r\n  - a\r\n  - b\r\njudge: fake\r\n":         "a.yaml",
		"cases:\n- a\n- b\njudge: &j fake\nagain: *j":                             "a.yaml",
		"[\n{\"a\": 1},\n\n[2], 3\n]":                                             "a.json",
		"{\"a\": {\"cases\": [1]},\n\"cases\": [1,\n2],\n\"z\": 3}":               "a.json",
	} {
		if !sameCut(t, name, content, 1) {
			t.Errorf("%q was not cut", content)
		}
	}
}

func TestCuttingYAMLChangesNothing(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"cases:", "other:", "judge: x", "- a", "- a", "- b: 1", "- c:", "-", "d: Why?", "text", "", "# note", "---", "...",
		`- "open`, `- shut"`, "- [open,", "- shut]", "- |+", "- >", "- &x e", "- *x", "k: &x f", "j: *x", "<<: {cases: }", "\t- g",
	})
	indent := rapid.SampledFrom([]string{"", "", "", "  ", "    "})
	testkit.Check(t, func(rt *rapid.T) {
		stray := func(margin string) (text string) {
			for range rapid.IntRange(0, 2).Draw(rt, "lines") {
				text += margin + indent.Draw(rt, "indent") + line.Draw(rt, "line") + "\n"
			}
			return text
		}
		margin := indent.Draw(rt, "margin")
		content := stray("") + rapid.SampledFrom([]string{"", "cases:\n"}).Draw(rt, "key") + margin + "- first\n" + stray(margin) + margin + "- last\n" + stray(margin) + stray("")
		sameCut(rt, "a.yaml", content, rapid.IntRange(1, 20).Draw(rt, "size"))
	})
}

func FuzzCut(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		sameCut(t, "a.json", input, 4)
		if !strings.ContainsAny(input, "\r\u0085\u2028\u2029") { // YAML counts these as lines, which only moves line numbers
			sameCut(t, "a.yaml", input, 4)
		}
	}, "name: a\ncases:\n  - id: a\n    input: \"b\n  c\"\n  - {id: b}\n  - |\n    c\njudge: x\n", "- a\n- b: [1]\n- c\n", `{"a": 1, "cases": [{"id": "a"}, {"id": "b"}, 3], "z": []}`)
}
