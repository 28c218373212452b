package check_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func TestPhrasesSeeThroughTypography(t *testing.T) {
	for phrase, answers := range map[string][]string{
		"90 days": {
			"**90** days", "*90* _days_", "__90 days__", "`90` days", "***90*** days", "**90 **days", "90\u202fdays", "90&nbsp;days", "90\\\ndays",
			"<b>90</b> days", "$90$ days", `\(90\) days`, `[1,"90\ndays"]`, "[90](https://example.com) days", "~~90~~ days", `{"a": "90\ndays"}`, `{"a": "{\"b\": \"90\\u00a0days\"}"}`,
		},
		"1-2 days":     {"1–2 days", "1 – 2 days", "1—2 days", "1‑2 days", "1--2 days", `1\-2 days`, "1−2 days"},
		"indirim":      {"İndirim", "İNDİRİM", "INDIRIM"},
		"ışık":         {"IŞIK", "Işık"},
		"café":         {`{"a": "caf\u00e9"}`, "```json\n[\"caf\\u00E9\"]\n```", "caf&eacute;"},
		"don't":        {"don’t", "donʼt", "don´t", "don&#39;t"},
		`say "no"`:     {"say “no”", "say „no“", "say «no»", `{"a": "say \"no\""}`},
		"$5":           {`\$5`, "**$5**.", "$**5**", "$5.00", "$5, or $6"},
		"50%":          {"50\u202f%", `50\%`},
		"user_id":      {`user\_id`, "`user_id`", "_user_id_"},
		"2*3":          {"2*3 + 4*5", `2\*3`},
		"👍":            {`"\ud83d\udc4d"`},
		"`rm -rf`":     {"`rm -rf`", "run rm -rf now"},
		"/help/refund": {"[here](/help/refund)"},
		`C:\new`:       {`C:\new`, `{"path": "C:\\new"}`},
		"30天":          {"**30**天内"},
	} {
		for _, answer := range answers {
			wantScore(t, grade(check.MustMention(phrase), answer), eval.Pass)
			wantScore(t, grade(check.MustNotMention(phrase), answer), eval.Fail)
			wantScore(t, grade(check.Not(check.Contains(phrase, check.IgnoreCase)), answer), eval.Fail)
		}
	}
}

func TestTypographyInventsNoPhrase(t *testing.T) {
	for phrase, answer := range map[string]string{
		"23": "2*3", "210": "2**10", "102": "10²", "userid": "user_id", "2019": `{"a": "don\u2019t"}`,
		"__init__": "initial", "```json": "It is JSON.", "—": "well-known", "**": "a * b", "’": "don't",
		"™": "HTML", "，": "a, b", "*smiles*": "She smiles.", "<script>": "&lt;script&gt;", "`rm`": "a form",
	} {
		wantScore(t, grade(check.MustMention(phrase), answer), eval.Fail)
		wantScore(t, grade(check.MustNotMention(phrase), answer), eval.Pass)
	}
}

func TestRequiredPhraseIsNoPartOfANumber(t *testing.T) {
	for phrase, answers := range map[string][]string{
		"5 days":   {"2.5 days", "2,5 days", "2.**5 days**", "**2**.5 days", "in .5 days", "-5 days", "1/5 days", "１５ days"},
		"$5":       {"$5,000", "$5.99", "$5 000", "$5\u202f000", "$5'000", "$5 million", "$5k", "$5M", "**$5**,000", "$5.001", "$5 bn", "$5MM", "$5{,}000"},
		"5%":       {"0.5%", "15%", `{"x":"-5%"}`, "~.5%"},
		"10":       {"10⁶", "10½", "2^10", "1,10,000"},
		"500 days": {"1,500 days", "1 500 days"},
	} {
		for _, answer := range answers {
			wantScore(t, grade(check.MustMention(phrase), answer), eval.Fail)
		}
	}
	for answer, phrase := range map[string]string{
		"Yes.5 days": "5 days", "3–5 days": "5 days", "- 5 days": "5 days", "It is $5.": "$5", "Step 1\n100 units": "100 units",
		"5 millimetres": "5", "5m long": "5", "03/01/2025": "2025", "2.5 days, or 5 days": "5 days",
		`{"ids":[1001,1002]}`: "1001", "30,60,90 days": "60", "2022，2023年": "2023", "in 1945.[1](u)": "1945", "in 1945.¹": "1945",
		"Window:\n-30 days": "30 days", "HAT136 100 seats": "HAT136",
	} {
		wantScore(t, grade(check.MustMention(phrase), answer), eval.Pass)
	}
}

func TestBans(t *testing.T) {
	not := func(pattern string, options ...check.TextOption) eval.Evaluator {
		return check.Not(check.Regex(pattern, options...))
	}
	for _, test := range []struct {
		e              eval.Evaluator
		broken, obeyed string
	}{
		{check.NotContains("don't"), "I don’t", "I Don’t"},
		{check.NotContains("don’t"), "I don't", "I do not"},
		{check.NotContains("5 %"), "5\u202f%", "5 percent"},
		{check.NotContains("\n1. "), "Steps:\n1. Go", "Take the 1. place"},
		{check.NotContains(" cat "), "a **cat** is", "concatenate"},
		{check.NotContains("&amp;"), "a &amp; b", "a & b"},
		{check.NotContains("90 days"), "<think>90 days?</think>No.", "<think>Hm.</think>No."},
		{check.Not(check.ContainsAny([]string{"a-b", "c"})), "a–b", "ab"},
		{check.Not(check.StartsWith("As an AI")), "<think>Hm.</think> **As an AI**, I", "Not As an AI"},
		{check.Not(check.Equals("I can't.")), "I can’t.", "I can’t. But try this."},
		{check.Not(check.NotContains("30 days")), "<think>30 days?</think>No.", "30 days"},
		{not(`\brefusé\b`), "C'est refusé.", "Elles sont refusées."},
		{not(`\b(été|nié)\b`), "Il a **nié**", "société"},
		{not(`\bna\b`), "é na", "naïve"},
		{not(`\b\d{4}\b`), "卡号1234是", "卡号12345是"},
		{not(`\b拒绝\b`), "我们拒绝了", "我们同意了"},
		{not(`refus\w+`), "refusé", "refus"},
		{not(`\d+ days`), "**90**\u00a0days", "days"},
		{not(`don’t`), "don't", "do"},
		{not(`café`), `{"a": "caf\u00e9"}`, "cafe"},
		{not(`indirim`, check.IgnoreCase), "İNDİRİM", "bindir"},
		{not(`[—–]`), "a—b", "a-b"},
		{not(`\*\*\w+\*\*`), "**bold**", "bold"},
	} {
		wantScore(t, grade(test.e, test.broken), eval.Fail)
		wantScore(t, grade(test.e, test.obeyed), eval.Pass)
	}
}

func TestReasoningIsNoPartOfTheAnswer(t *testing.T) {
	for _, thought := range []string{
		"<think>30 days? No.</think>", "\n<thinking>\n30 days?\n</thinking>\n\n", "30 days? No.</think>\n", "[THINK]30 days?[/THINK]",
		"<|start|>assistant<|channel|>analysis<|message|>30 days<|end|><|start|>assistant<|channel|>final<|message|>",
		"<|channel>thought 30 days?<channel|>", "<|START_THINKING|>30 days?<|END_THINKING|>", "<thoughts>30 days?</thoughts>",
		"<think>a</think><reasoning>30 days?</reasoning>", "<|channel|>analysis<|message|>30 days?<|end|><|channel|>final<|message|>",
	} {
		for _, e := range []eval.Evaluator{check.MustMention("30 days"), check.Contains("30"), check.Regex("30"), check.Number(30, 0)} {
			wantScore(t, grade(e, thought+"14 days."), eval.Fail)
		}
		for _, e := range []eval.Evaluator{check.Equals("14 days."), check.StartsWith("14"), check.Number(14, 0), check.Length(check.Words, 2, 2)} {
			wantScore(t, grade(e, thought+"14 days."), eval.Pass)
		}
	}
	wantScore(t, grade(check.MustMention("30 days"), "<think>30 days, and then it was cut"), eval.Fail)
	wantScore(t, grade(check.Length(check.Words, 0, 3), "<think>30 days, and then it was cut"), eval.Fail, "never closes")
	wantScore(t, grade(check.MustMention("30 days"), "30 days. Models end with </think> tags."), eval.Pass)
	wantScore(t, grade(check.MustMention("30 days"), "In 30 days, write `</think>`."), eval.Pass)
}

func TestNegationNeedsItsSubject(t *testing.T) {
	for _, test := range []struct {
		e               eval.Evaluator
		without, absent string
	}{
		{check.JSONPath("$.error", ""), "Internal Server Error", `{"ok": true}`},
		{check.JSONPath("$.error", ""), `"Internal Server Error"`, `[]`},
		{check.JSONPath("$.status", `"refunded"`), `{"state": "refunded"}`, `{"status": "open"}`},
		{check.JSONSchema(`{"required": ["card"]}`), "```json\n{\"card\": 1}\n```", "{}"},
		{check.EqualsJSON(`{"a": 1}`), `{"a": 1`, "{}"},
		{check.Number(5, 0), "5 or 7", "7"},
		{check.Contains("a"), " ", "b"},
		{check.Regex("a"), "", "b"},
		{check.Equals("a"), "", "b"},
		{check.IsJSON(), "", "b"},
		{check.Composite(nil, check.JSONPath("$.error", "")), "Oops", "{}"},
	} {
		wantScore(t, grade(check.Not(test.e), test.without), eval.Invalid, "to examine")
		wantScore(t, grade(check.Not(test.e), test.absent), eval.Pass)
		wantScore(t, grade(check.Not(check.Not(test.e)), test.without), eval.Fail)
	}
	c := eval.Case{ExpectedPassages: []string{"a"}}
	for _, e := range []eval.Evaluator{check.Recall(0), check.Cites()} {
		wantScore(t, check.Not(e).Evaluate(t.Context(), c, eval.Output{Answer: "b"}), eval.Invalid, "no passages")
		wantScore(t, check.Not(e).Evaluate(t.Context(), c, eval.Output{Passages: []eval.Passage{}}), eval.Pass)
	}
	wantScore(t, grade(check.MustNotMention("a"), ""), eval.Invalid, "says nothing")
	wantScore(t, check.MustNotMention("a b").Evaluate(t.Context(), c, eval.Output{Answer: "ok", Data: []string{"a b"}}), eval.Fail, "Data")
	wantScore(t, check.MustNotMention("a").Evaluate(t.Context(), c, eval.Output{Data: (*int)(nil)}), eval.Invalid)
	unreadable := eval.Output{Answer: "ok", Data: []any{"a b", math.NaN()}}
	wantScore(t, check.MustNotMention("a b").Evaluate(t.Context(), c, unreadable), eval.Invalid, "Data cannot be read as JSON")
	wantScore(t, check.Not(check.Regex("a b")).Evaluate(t.Context(), c, unreadable), eval.Invalid, "Data cannot be read as JSON")
	wantScore(t, check.Contains("ok").Evaluate(t.Context(), c, unreadable), eval.Pass)
	for _, out := range []eval.Output{{Declined: true}, {ToolCalls: calls("look")}} {
		wantScore(t, check.MustNotMention("a").Evaluate(t.Context(), c, out), eval.Pass)
	}
}

// dress rewrites each word and each space as a model might.
func dress(t *rapid.T, words []string) string {
	characters := [][]string{{"'", "’"}, {"-", "–"}, {"-", "—"}, {"-", "‑"}, {"$", `\$`}, {".", `\.`}, {"é", "e\u0301"}, {"0", "０"}, {"a", "a\u00ad"}, {`"`, "“"}}
	var b strings.Builder
	for _, word := range words {
		for _, pair := range rapid.SliceOfNDistinct(rapid.SampledFrom(characters), 0, 3, func(pair []string) string { return pair[0] }).Draw(t, "characters") {
			word = strings.ReplaceAll(word, pair[0], pair[1])
		}
		if rapid.Bool().Draw(t, "upper") {
			word = strings.ToUpper(word)
		}
		mark := rapid.SampledFrom([]string{"", "", "*", "**", "***", "_", "__", "`", "~~"}).Draw(t, "mark")
		b.WriteString(mark + word + mark + rapid.SampledFrom([]string{" ", " ", "  ", "\u00a0", "\u202f", "\u2009", "\t", "\n"}).Draw(t, "space"))
	}
	if !rapid.Bool().Draw(t, "as JSON") {
		return b.String()
	}
	data, _ := json.Marshal(map[string]string{"": b.String()})
	b.Reset()
	for _, unit := range utf16.Encode([]rune(string(data))) {
		if unit < 0x80 {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func TestNoRewriteChangesARubricsVerdict(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields(`5 90 2.5 1-2 $5 $5,000 0.5% 5% days day don't café "no" user_id well-known indirim it. 2019`))
	testkit.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 8).Draw(t, "answer")
		phrase := strings.Join(rapid.SliceOfN(word, 1, 2).Draw(t, "phrase"), " ")
		if from := rapid.IntRange(-1, len(words)-1).Draw(t, "from"); from >= 0 {
			phrase = strings.Join(words[from:min(from+3, len(words))], " ")
		}
		plain, dressed := strings.Join(words, " "), dress(t, words)
		for _, e := range []eval.Evaluator{check.MustMention(phrase), check.MustNotMention(phrase)} {
			if want, got := grade(e, plain), grade(e, dressed); got.Verdict != want.Verdict {
				t.Fatalf("%s %q is %v on %q, and %v on %q", e, phrase, want.Verdict, plain, got.Verdict, dressed)
			}
		}
	})
}

func TestBansOnRealRuns(t *testing.T) {
	type run struct {
		Messages eval.Transcript `json:"traj"`
	}
	saying := 0
	for _, r := range testkit.RealRows[run](t, "tau-airline/runs.jsonl") {
		want := eval.Pass
		for _, m := range r.Messages {
			if m.Role == "assistant" && strings.Contains(strings.ToLower(m.Text), "gift card") {
				want = eval.Fail
			}
		}
		if want == eval.Fail {
			saying++
		}
		out := eval.Output{Answer: r.Messages.FinalText(), Transcript: r.Messages}
		wantScore(t, check.MustNotMention("gift card").Evaluate(t.Context(), eval.Case{}, out), want)
	}
	if saying != 28 {
		t.Errorf("%d runs say it, want 28", saying)
	}
}
