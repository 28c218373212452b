package draft

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

const refunds = "# Refunds\n\nA yearly plan can be refunded for **30 days**, less a fee of $5,000. Write to the Billing Desk.\n"

func corpusOf(t *testing.T, files testkit.Files) *Corpus {
	c, err := Read(files.Dir(t), func(s string) string { return s })
	testkit.Must(t, err)
	return c
}

// A script is a model that replies by a function of the request, and keeps the requests.
type script struct {
	reply    func(llm.Request) any
	mu       sync.Mutex
	requests []llm.Request
}

func (s *script) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests = append(s.requests, req); s.reply == nil {
		return judgefake.Offline().Complete(ctx, req)
	}
	data, err := json.Marshal(s.reply(req))
	return llm.Reply{Text: string(data)}, err
}

func write(t *testing.T, c *Corpus, n int, client llm.Model) *Result {
	s, err := settings.ForSetup(settings.ForRun(settings.Flags{Mode: replay.Update}), t.TempDir())
	testkit.Must(t, err)
	m, err := NewModel(s, llm.Config{Model: "scripted", Client: client})
	testkit.Must(t, err)
	r, err := Write(t.Context(), c, n, m)
	testkit.Must(t, err)
	return r
}

func TestChecksOnAPositiveCase(t *testing.T) {
	c := corpusOf(t, testkit.Files{"refunds.md": refunds})
	const question, answer = "How long is a yearly plan refundable?", "For 30 days, less $5 or $5,000, from the billing desk of the yearly plan."
	for _, test := range []struct {
		question      string
		phrases, kept []string
		want          Flaw
	}{
		{question, []string{"30  Days", "billing desk"}, []string{"30 Days", "billing desk"}, sound},
		{question, []string{"30 days", "yearly plan", "the", "fee"}, nil, notInAnswer},
		{question, []string{"30 days", "yearly plan", "the"}, []string{"30 days"}, sound},
		{question, []string{"30 days", "60 days"}, nil, notInSource},
		{question, []string{"$5"}, nil, notInSource},
		{question, nil, nil, weakPhrases},
		{question, []string{"the", " "}, nil, weakPhrases},
		{"Is it 30 days?", []string{"30 days"}, nil, givenAway},
		{"Which desk does billing?", []string{"billing desk"}, nil, givenAway},
		{"According to the section, how long?", []string{"30 days"}, nil, notStandalone},
		{"How long has [redacted]?", []string{"30 days"}, nil, masked},
	} {
		got := candidate{Question: test.question, Answer: answer, Phrases: test.phrases}
		if flaw := c.vet(&got, &task{category: eval.Positive, section: c.sections[0]}); flaw != test.want || flaw == sound && !slices.Equal(got.Phrases, test.kept) {
			t.Errorf("%q with %q: kept %q, and %q; want %q", test.question, test.phrases, got.Phrases, flaw, test.want)
		}
	}
}

func TestNearDuplicates(t *testing.T) {
	of := func(question string, phrases ...string) *drafted {
		return &drafted{candidate{Question: question, Phrases: phrases}, &task{section: new(section)}, subject(question)}
	}
	first := of("How long can I get a yearly plan refunded?", "30 days")
	for other, want := range map[*drafted]bool{
		of("For how long are yearly plans refunded?"):                true,
		of("What is the refund window of a yearly plan?", "30 days"): true,
		of("When does a trial end?", "30 days"):                      false,
		of("Who refunds a monthly plan?", "Billing Desk"):            false,
	} {
		if alike(first, other) != want {
			t.Errorf("%q: want %t", other.Question, want)
		}
	}
	if !alike(of("年度套餐可以退款多久？"), of("年度套餐可以退款多久呢")) || alike(of("年度套餐可以退款多久？"), of("如何重置我的密码？")) {
		t.Error("questions with no spaces are not told apart")
	}
}

func TestSplitLosesNothing(t *testing.T) {
	pieces := []string{"# Title\n", "\n", "word ", "```\n", "語", ". ", strings.Repeat("long ", 300), strings.Repeat("語", 900), "- item\n"}
	testkit.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		lines, joined := strings.Split(content, "\n"), ""
		for _, s := range split("a.md", content) {
			start, _, _ := strings.Cut(s.text, "\n")
			if joined += s.text; len(s.text) > sectionSize || !utf8.ValidString(s.text) || !strings.Contains(lines[s.line-1], start) {
				t.Fatalf("the section at line %d is %q", s.line, s.text)
			}
		}
		if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; squeeze(joined) != squeeze(content) {
			t.Fatal("text is lost")
		}
	})
}

func TestRead(t *testing.T) {
	c := corpusOf(t, testkit.Files{
		"a.md":        "\ufeff---\r\ntitle: Plans\r\n---\r\n<!-- not\r\nyet -->\r\n" + strings.ReplaceAll(refunds, "\n", "\r\n"),
		"copy/b.txt":  refunds,
		".git/c.md":   "Hidden.",
		"prices.pdf":  "%PDF",
		"picture.png": "",
	})
	want := []*section{{"a.md", 6, "Plans", strings.TrimSpace(refunds)}}
	if diff := cmp.Diff(want, c.sections, cmp.AllowUnexported(section{})); diff != "" || c.Documents != 2 || !slices.Equal(c.Unread, []string{"prices.pdf"}) {
		t.Errorf("%d documents, %q unread\n%s", c.Documents, c.Unread, diff)
	}
	for want, files := range map[string]testkit.Files{
		"a.md:2: git has left":          {"a.md": "x\n<<<<<<< HEAD\n"},
		"a.txt:1: not UTF-8":            {"a.txt": "caf\xe9"},
		"convert these to .md or .txt:": {"a.pdf": "x", "b.md": "Short."},
	} {
		_, err := Read(files.Dir(t), strings.Clone)
		testkit.ErrorContains(t, err, want)
	}
}

// manyFiles returns documents that are too large to be shown at once. Each has words of its own.
func manyFiles(n int) testkit.Files {
	files := testkit.Files{}
	for i := range n {
		own := strings.Repeat(string(rune('a'+i%26))+string(rune('a'+i/26)), 6)
		files[fmt.Sprintf("d%02d.md", i)] = fmt.Sprintf("Every %sone with a %stwo costs %d euros.\n\n%s", own, own, 100+i, strings.Repeat("Shop. ", 250))
	}
	return files
}

func TestCasesAreMixedAndSpread(t *testing.T) {
	r := write(t, corpusOf(t, manyFiles(40)), 40, new(script))
	got, tactics := map[eval.Category]int{}, map[string]bool{}
	for _, c := range r.Cases {
		got[c.Category]++
		tactics[strings.Join(c.Tags, "")] = true
	}
	if diff := cmp.Diff(map[eval.Category]int{eval.Positive: 28, eval.Negative: 8, eval.Adversarial: 4}, got); diff != "" || r.Sources != 40 || len(tactics) != 4 {
		t.Errorf("%d sources, tactics %v\n%s", r.Sources, tactics, diff)
	}
}

func TestMixAddsUp(t *testing.T) {
	for n := 1; n < 200; n++ {
		if m := Mix(n); m[eval.Positive] < 1 || n > 1 && 5*m[eval.Negative] < n || m[eval.Positive]+m[eval.Negative]+m[eval.Adversarial] != n {
			t.Errorf("%d: %v", n, m)
		}
	}
}

func TestNegativeCaseIsCheckedAgainstOtherDocuments(t *testing.T) {
	files := manyFiles(40)
	files["far/away.md"] = "Pupils get half off."
	model := &script{reply: func(req llm.Request) any {
		switch {
		case strings.Contains(string(req.Schema), "answerable"):
			return map[string]any{"reason": "", "answerable": strings.Contains(req.Messages[0].Content, "half off")}
		case strings.Contains(string(req.Schema), "names"):
			return map[string]any{"cases": []any{
				map[string]any{"question": "Is there a student discount?", "missing": "x", "names": []string{"student", "pupil"}},
				map[string]any{"question": "When does it open?", "missing": "x", "names": []string{"shop"}},
			}}
		}
		return map[string]any{"cases": []any{}}
	}}
	r := write(t, corpusOf(t, files), 2, model)
	if diff := cmp.Diff(map[Flaw]int{answerable: 3, uncheckable: 3, nothingToAsk: 3}, r.Rejected); diff != "" || len(r.Cases) > 0 || len(model.requests) > MostCalls(2) {
		t.Errorf("%d cases from %d calls\n%s", len(r.Cases), len(model.requests), diff)
	}
}

func TestPrompts(t *testing.T) {
	model := new(script)
	write(t, corpusOf(t, testkit.Files{"refunds.md": refunds}), 5, model)
	slices.SortFunc(model.requests, func(a, b llm.Request) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	testkit.Prompts(t, "prompts", slices.CompactFunc(model.requests, func(a, b llm.Request) bool { return a.System == b.System }))
}
