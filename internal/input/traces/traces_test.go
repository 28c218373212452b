package traces

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func convert(x *Index, content string, o Options) (cases []eval.Case, s Summary, err error) {
	defer x.Close()
	if err := x.add(context.Background(), "in.json", func(s *scanner) error { return s.scan("in.json", strings.NewReader(content)) }); err != nil {
		return nil, s, err
	}
	o.Masks.Secrets = new(mask.Secrets)
	s, err = x.Convert(context.Background(), o, func(c eval.Case) error { cases = append(cases, c); return nil })
	return cases, s, err
}

func samples(t testing.TB) map[string]string {
	found := map[string]string{}
	for name, content := range testkit.ReadDir(t, "testdata") {
		if !strings.HasSuffix(name, ".golden") {
			found[name] = content
		}
	}
	return found
}

// TestSamples compares what each file in testdata gives with its golden file.
func TestSamples(t *testing.T) {
	for name, content := range samples(t) {
		t.Run(name, func(t *testing.T) {
			cases, summary, err := convert(new(Index), content, Options{})
			testkit.Must(t, err)
			var b bytes.Buffer
			w := casefile.NewWriter(&b, casefile.YAML, casefile.Header{})
			for _, c := range cases {
				testkit.Must(t, w.Add(c))
			}
			for _, s := range summary.Skipped {
				fmt.Fprintf(&b, "# %d, lost %t: %v\n", s.Count, s.Lost(), &s.Skip)
			}
			testkit.Golden(t, strings.TrimSuffix(name, filepath.Ext(name)), b.String())
			if !Holds(filepath.Join("testdata", name)) {
				t.Error("it is not known as a file of traces")
			}
		})
	}
}

func only(t *testing.T, path string) *Trace {
	x := new(Index)
	defer x.Close()
	testkit.Must(t, x.Add(t.Context(), path))
	all := slices.Collect(x.InOrder())
	if len(all) != 1 || x.Strays > 0 || !Holds(path) {
		t.Fatalf("%d traces; %v", len(all), x.FirstStray)
	}
	trace, err := all[0].Read()
	testkit.Must(t, err)
	return trace
}

func TestRealTraces(t *testing.T) {
	type call struct {
		Name string
		Args any
	}
	type facts struct {
		ID         string `json:"trace_id"`
		ModelCalls int    `json:"model_calls"`
		Input      string `json:"user_input"`
		Answer     string `json:"final_answer"`
		Calls      []call `json:"tool_calls"`
		Passages   int    `json:"retrieved_documents"`
		Tokens     Tokens
	}
	var expected map[string][]facts
	testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, testkit.RealData(t, "traces/expected.json"))), &expected))
	if len(expected) == 0 {
		t.Fatal("nothing is expected")
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			trace := only(t, testkit.RealData(t, "traces/"+name))
			got := facts{trace.ID, trace.ModelCalls, trace.Input, trace.Answer, []call{}, len(trace.Passages), trace.Tokens}
			for _, c := range trace.Run.ToolCalls() {
				got.Calls = append(got.Calls, call{Name: c.Name})
				testkit.Must(t, json.Unmarshal(c.Args, &got.Calls[len(got.Calls)-1].Args))
			}
			if diff := cmp.Diff(want, []facts{got}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRealJaegerAndTempo(t *testing.T) {
	jaeger := only(t, testkit.RealData(t, "transcripts/otel/helm_2.json"))
	if jaeger.Input != "get me all the Helm releases" || jaeger.Tokens != (Tokens{1822, 43}) || jaeger.ModelCalls != 1 || jaeger.Answer == "" {
		t.Errorf("Jaeger gives %+v", jaeger)
	}
	tempo := only(t, testkit.RealData(t, "transcripts/otel/tempo_export_with_batches.json"))
	if calls := tempo.Run.ToolCalls(); tempo.Input != "list all helm releases\n" || len(calls) != 1 || calls[0].Name != "helm_list_releases" || tempo.Answer == "" {
		t.Errorf("Tempo gives %+v", tempo)
	}
}

// exchange returns the two spans of a trace, each on a line.
func exchange(n int, question string) []string {
	const span = `{"trace_id": "%032x", "span_id": "%016x", "parent_span_id": "%016x", "start_time": %d, "attributes": {%s}}`
	return []string{
		fmt.Sprintf(span, n+1, 1, 0, 1700000000, fmt.Sprintf(`"input.value": %q`, question)),
		fmt.Sprintf(span, n+1, 2, 1, 1700000001, fmt.Sprintf(`"gen_ai.prompt": "Q: %s", "gen_ai.completion": "Answer %d"`, question, n)),
	}
}

func exchanges(n int) (lines []string) {
	for i := range n {
		lines = append(lines, exchange(i, fmt.Sprint("Question ", i))...)
	}
	return lines
}

func TestOrderOfSpansChangesNoCaseAndNoSample(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		lines, seed := exchanges(rapid.IntRange(1, 12).Draw(t, "traces")), rapid.Uint64().Draw(t, "seed")
		o := Options{Sample: rapid.IntRange(1, 14).Draw(t, "sample")}
		want, _, _ := convert(&Index{Seed: seed}, strings.Join(lines, "\n"), o)
		again := append(lines, lines[:rapid.IntRange(0, len(lines)).Draw(t, "repeated")]...) //nolint:gocritic // lines is not used again
		got, _, err := convert(&Index{Seed: seed}, "["+strings.Join(rapid.Permutation(again).Draw(t, "order"), ",")+"]", o)
		if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got) != min(o.Sample, len(lines)/2) {
			t.Fatalf("%d cases, %v\n%s", len(got), err, diff)
		}
	})
}

func TestSampleIsEven(t *testing.T) {
	content, drawn := strings.Join(exchanges(4), "\n"), map[string]int{}
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		cases, _, err := convert(&Index{Seed: random.Uint64()}, content, Options{Sample: 1})
		testkit.Must(t, err)
		drawn[cases[0].Input]++
	}
	for i := range 4 {
		if n := drawn[fmt.Sprint("Question ", i)]; n < 70 || n > 130 {
			t.Errorf("drawn: %v", drawn)
		}
	}
}

func TestAsPeopleSaveFiles(t *testing.T) {
	clean := strings.Join(exchange(0, "Où?"), "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	fmt.Fprint(z, clean)
	testkit.Must(t, z.Close())
	files := testkit.Files{"bom": "\ufeff" + clean, "crlf": strings.ReplaceAll(clean, "\n", "\r\n\r\n"), "utf16": wide, "gzip": packed.String()}
	dir := files.Dir(t)
	for name := range files {
		if got := only(t, filepath.Join(dir, name)); got.Input != "Où?" || got.Answer != "Answer 0" {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := strings.Join(exchanges(1), "\n") + "\n"
	for content, want := range map[string]string{
		"":                                                  "in.json: it has no spans",
		`{"resourceSpans": []}`:                             "in.json: it has no spans",
		good + `{"trace_id": "a", "sp`:                      "in.json:3: it ends in the middle of a record",
		`{"resourceSpans": [` + "\n":                        "in.json:1: it ends in the middle of a record",
		good + "<<<<<<< HEAD\n" + good:                      "in.json:3: git has left a conflict marker",
		good + "\n{'trace_id': 1}":                          "in.json:4: not valid JSON",
		"\x0a\x93\x02\x0a\x1c\x0a\x1a":                      "may be protobuf",
		strings.Repeat("[", 300):                            "nests more than 200",
		`{"run_type": "llm", "runs": []}`:                   "in.json:1: an object with the keys run_type, runs is no span",
		`{"hits": "` + strings.Repeat("a", maxRecord+2<<20): "in.json:1: one span or value here is over 32 MiB",
	} {
		_, _, err := convert(new(Index), content, Options{})
		testkit.ErrorContains(t, err, want)
	}
}

func TestOtherToolsFilesAreNotTraces(t *testing.T) {
	files := testkit.Files{
		"evals.jsonl":    `{"input": [{"role": "user", "content": "Hi"}], "ideal": "Hello"}`,
		"agentv.jsonl":   `{"id": "a", "messages": [{"role": "user", "content": "Hi"}], "expected_output": "Hello"}`,
		"promptfoo.json": `{"prompts": ["{{q}}"], "providers": [{"id": "http", "config": {"body": {"messages": []}}}], "tests": [{"vars": {"q": "Hi"}}]}`,
		"config.yaml":    "prompts: [a]\n",
	}
	dir := files.Dir(t)
	for name := range files {
		if Holds(filepath.Join(dir, name)) {
			t.Errorf("%s is taken for traces", name)
		}
	}
}
