package casefile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/testkit"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"a", " ", "\n", "\n\n", "\r\n", "\t", "{{input}}", "file://x", "$file", "{$file: x}", "#42", ": ", "- ", "---", "...", "<<", "<<<<<<< HEAD",
		"null", "no", "1.10", "0x1f", "~", "*a", "&a", "!x", "|", ">", "?", "'", `"`, `\`, "[", "%", "\x00", "\u0085", "\u2028", "\ufeff", "é", "😀", strings.Repeat("long ", 40)}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
})

func TestWhatIsWrittenLoadsTheSame(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, func(t *rapid.T) {
		text := func() string { return awkward.Draw(t, "text") }
		key := rapid.OneOf(awkward, rapid.Just("$file")).Draw(t, "key")
		number := json.Number(rapid.SampledFrom([]string{"1", "-0", "1.50", "1e999", "123456789012345678901234567890"}).Draw(t, "number"))
		args, _ := json.Marshal(map[string]any{"a": map[string]string{key: text()}, "n": number})
		run := eval.Transcript{
			{Role: "user", Text: text()},
			{Role: "assistant", Calls: []eval.ToolCall{{ID: "1", Name: "find", Args: args}}},
			{Role: "tool", Results: []eval.ToolResult{{ID: "1", Name: "find", Content: text()}}},
		}
		want := eval.Case{ID: "a", Input: text(), Expected: text(), History: run, Metadata: map[string]string{"note": text()},
			Output: &eval.Output{Answer: text(), Transcript: run, Passages: []eval.Passage{{ID: text(), Text: text()}}}}
		for name, format := range map[string]casefile.Format{"a.yaml": casefile.YAML, "a.jsonl": casefile.JSONLines} {
			var b bytes.Buffer
			w := casefile.NewWriter(&b, format, casefile.Header{Comments: []string{text()}})
			if err := errors.Join(w.Add(want), w.Add(want), os.WriteFile(filepath.Join(dir, name), b.Bytes(), 0o600)); err != nil {
				t.Fatal(err)
			}
			set, err := dataset.Load(dir, name, dataset.Options{})
			if err != nil || len(set.Cases) != 2 {
				t.Fatalf("%v\n%s", err, &b)
			}
			sameJSON := cmp.Transformer("json", func(raw json.RawMessage) (v any) {
				d := json.NewDecoder(bytes.NewReader(raw))
				d.UseNumber()
				_ = d.Decode(&v)
				return v
			})
			if diff := cmp.Diff(want, set.Cases[0].Case, sameJSON); diff != "" {
				t.Fatalf("%s\n%s", diff, &b)
			}
		}
	})
}

func TestAppend(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("- id: a\r\n")
	utf16Tail, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("- id: é\r\n")
	for _, test := range []struct{ name, old, added, problem string }{
		{"list.yaml", "# mine\n-   {id: a}  # keep\n", "- id: é\n", ""},
		{"header.yaml", "name: x\ncases:\n    - id: a\n\n# the end", "\n    - id: é\n", ""},
		{"level.yaml", "tags: &t\n  - x\ncases:\n- id: a\n", "- id: é\n", ""},
		{"none.yaml", "name: x\ncases:\n", "  - id: é\n", ""},
		{"blank.yaml", "# soon\n", "- id: é\n", ""},
		{"flow.yaml", "cases: [{id: a}]\n", "---\n- id: é\n", ""},
		{"later.yaml", "cases:\n  - id: a\nevaluators:\n  - {type: is_json}\n", "---\n- id: é\n", ""},
		{"drawn.yaml", "cases: more.jsonl\n", "---\n- id: é\n", ""},
		{"ended.yaml", "- id: a\n...\n", "---\n- id: é\n", ""},
		{"windows.yaml", "\ufeff- id: a\r\n", "- id: é\r\n", ""},
		{"wide.yaml", utf16, utf16Tail, ""},
		{"lines.jsonl", `{"id": "a"}`, "\n{\"id\":\"é\"}\n", ""},
		{"block.yaml", "- input: |\n    a", "", "end it with a line break"},
		{"conflict.yaml", "<<<<<<< ours\n- id: a\n=======\n- id: b\n>>>>>>> theirs\n", "", "conflict.yaml:"},
		{"list.jsonl", `[{"id": "a"}]`, "", "one JSON list"},
		{"table.csv", "id\na\n", "", ".yaml or .jsonl"},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(testkit.Files{test.name: test.old}.Dir(t), test.name)
			err := casefile.Append(path, func(w *casefile.Writer) error { return w.Add(eval.Case{ID: "é"}) })
			if test.problem != "" {
				testkit.ErrorContains(t, err, test.problem)
			} else {
				testkit.Must(t, err)
			}
			if got := testkit.ReadFile(t, path); got != test.old+test.added {
				t.Errorf("got %q, want %q", got, test.old+test.added)
			}
		})
	}
}

func TestAppendKeepsLinkAndModeAndSurvivesFailure(t *testing.T) {
	dir := testkit.Files{"real.yaml": "- id: a\n"}.Dir(t)
	target, link := filepath.Join(dir, "real.yaml"), filepath.Join(dir, "link.yaml")
	if os.Symlink(target, link) != nil {
		t.Skip("no symbolic links here")
	}
	testkit.Must(t, os.Chmod(target, 0o600))
	err := casefile.Append(link, func(w *casefile.Writer) error { return errors.Join(w.Add(eval.Case{ID: "lost"}), errors.New("broke")) })
	testkit.ErrorContains(t, err, "broke")
	testkit.Must(t, casefile.Append(link, func(w *casefile.Writer) error { return w.Add(eval.Case{ID: "b"}) }))
	info, err := os.Stat(target)
	testkit.Must(t, err)
	if got := testkit.ReadFile(t, target); got != "- id: a\n- id: b\n" || info.Mode().Perm() != 0o600 {
		t.Errorf("got %q with mode %v", got, info.Mode())
	}
}
