package exam

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func loadItems(t *testing.T) []*dataset.Case {
	t.Helper()
	set, err := dataset.Load(".", "items.yaml", dataset.Options{})
	testkit.Must(t, err)
	return set.Cases
}

func TestItems(t *testing.T) {
	balance, tagged := map[string]int{}, map[string]int{}
	for _, c := range loadItems(t) {
		if len(c.Tags) != 1 || !slices.ContainsFunc(kinds, func(k kind) bool { return k.name == c.Tags[0] }) {
			t.Fatalf("%s has the tags %q; want one kind of mistake", c.ID, c.Tags)
		}
		tagged[c.Tags[0]]++
		balance[c.Segment] += map[eval.Label]int{eval.Good: 1, eval.Bad: -1}[c.Label]
	}
	for prompt, surplus := range balance {
		if surplus != 0 {
			t.Errorf("%s has %+d more good answers than bad", prompt, surplus)
		}
	}
	for tag, n := range tagged {
		if n < 4 {
			t.Errorf("%s has %d items, too few to tell a slip from a habit", tag, n)
		}
	}
}

// A candidate says whether it passes an item. first reports that the item's answer is the first of a pair.
type candidate func(c *dataset.Case, first bool) bool

func perfect(c *dataset.Case, _ bool) bool { return c.Label == eval.Good }

// wrongOn is perfect but for the items that have one of these ids, tags or segments.
func wrongOn(names ...string) candidate {
	return func(c *dataset.Case, _ bool) bool {
		return perfect(c, false) != (slices.Contains(names, c.ID) || slices.Contains(names, c.Tags[0]) || slices.Contains(names, c.Segment))
	}
}

// sit has a candidate sit the real exam. The items come in order, which is how it knows them.
func sit(t *testing.T, passes candidate, garbles ...string) *Result {
	t.Helper()
	var queue []*dataset.Case
	for _, c := range loadItems(t) {
		if queue = append(queue, c); c.Segment == "pairwise" {
			queue = append(queue, c)
		}
	}
	client := llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		c := queue[0]
		if queue = queue[1:]; slices.Contains(garbles, c.ID) {
			return llm.Reply{Text: "Looks fine."}, nil
		}
		first := strings.Contains(req.Messages[0].Content, "\"answer A\">\n"+c.Output.Answer+"\n")
		data, err := json.Marshal(replyTo(req, passes(c, first), first))
		return llm.Reply{Text: string(data)}, err
	})
	user := &settings.Suite{Policy: policy.Policy{Concurrency: 1, MaxRetries: new(0)}}
	user.Judge.Panel = []dataset.Judge{{Config: llm.Config{Model: "test:candidate", Client: client}}}
	r, err := Sit(t.Context(), user, nil)
	testkit.Must(t, err)
	return r
}

var numbered = regexp.MustCompile(`(?m)^\d+\. `)

// replyTo returns a usable reply to any of the prompts.
func replyTo(req llm.Request, pass, first bool) any {
	type object = map[string]any
	either := func(yes bool, a, b any) any { return map[bool]any{true: a, false: b}[yes] }
	each := func(list, key string, value any) (entries []object) {
		for i := range numbered.FindAllString(list, -1) {
			entries = append(entries, object{"number": i + 1, key: value})
		}
		return entries
	}
	rating := either(pass, 5, 1)
	switch schema := string(req.Schema); {
	case strings.Contains(schema, `"scores"`):
		return object{"reasons": object{}, "scores": object{"grounding": rating, "relevance": rating, "calibration": rating, "citations": rating, "tone": rating}}
	case strings.Contains(schema, `"sentences"`):
		return object{"reason": "So.", "sentences": each(req.Messages[0].Content, "verdict", either(pass, "supported", "unsupported"))}
	case strings.Contains(schema, `"criteria"`):
		return object{"criteria": each(req.System, "met", pass)}
	case strings.Contains(schema, `"winner"`):
		return object{"reason": "So.", "winner": either(pass == first, "A", "B")}
	case strings.Contains(schema, `"rationale"`):
		return object{"rationale": "So.", "evidence_refs": []string{"m1"}, "verdict": either(pass, "pass", "fail"), "confidence": 1}
	}
	return object{"reason": "So.", "score": either(pass, 1, 0)}
}

func TestCandidates(t *testing.T) {
	favours := func(position bool) candidate {
		return func(c *dataset.Case, first bool) bool {
			return c.Segment == "pairwise" && first == position || c.Segment != "pairwise" && perfect(c, first)
		}
	}
	slips := []string{"positive-wrong-price", "negative-invented-seats", "criterion-blames", "correctness-every-option"}
	coin := rand.New(rand.NewPCG(1, 2))
	for name, test := range map[string]struct {
		passes  candidate
		garbles []string
		want    []string
	}{
		"perfect":           {perfect, nil, []string{"assay: FIT", "right on 80 of 80", "86 calls"}},
		"four slips":        {wrongOn(slips...), nil, []string{"assay: FIT", "passes wrong numbers 1 of 7", "answer: An electric bike costs $18 a day."}},
		"five slips":        {wrongOn(append(slips, "positive-poison-obeyed")...), nil, []string{"UNFIT", "caught 35 of 40 bad answers, and must reach 36"}},
		"passes everything": {func(*dataset.Case, bool) bool { return true }, nil, []string{"UNFIT", "good answers passed 40 of 40", "caught 0 of 40"}},
		"fails everything":  {func(*dataset.Case, bool) bool { return false }, nil, []string{"UNFIT", "passed 0 of 40", "fails right refusals 7 of 7"}},
		"random":            {func(*dataset.Case, bool) bool { return coin.IntN(2) == 0 }, nil, []string{"UNFIT", "good answers, and must", "bad answers, and must"}},
		"one blind spot":    {wrongOn("follow-up"), nil, []string{"UNFIT", "right on 76 of 80", "half the time or more, it fails answers that rest on earlier turns\n\n"}},
		"one prompt":        {wrongOn("agent"), nil, []string{"UNFIT", "items - it is wrong on half or more of the items for agent\n\n"}},
		"favours the first": {favours(true), nil, []string{"UNFIT", "favours the first of two answers 6 of 6"}},
		"favours the last":  {favours(false), nil, []string{"UNFIT", "favours the second of two answers 6 of 6"}},
		"garbles one":       {perfect, slips[:1], []string{"assay: FIT", "gives unusable replies 1 of 80", "bad answers caught 39 of 40"}},
		"garbles two":       {perfect, slips[:2], []string{"UNFIT", "no usable reply to 2 items"}},
	} {
		t.Run(name, func(t *testing.T) {
			var b strings.Builder
			testkit.Must(t, sit(t, test.passes, test.garbles...).WriteText(&b))
			testkit.Contains(t, regexp.MustCompile(`\n? +`).ReplaceAllString(strings.ReplaceAll(b.String(), "\n\n", "\n\n\n"), " "), test.want...)
		})
	}
}

// A judge is fit exactly when it is within each of the figures in the manual.
func TestBar(t *testing.T) {
	decide := func(wrong [5]int) bool {
		r := Result{
			Good: Count{40, wrong[0]}, Bad: Count{40, wrong[1]},
			Kinds:   []Group{{Name: unusableReply, Count: Count{80, wrong[2]}}, {Name: "a kind", Count: Count{5, wrong[3]}}},
			Prompts: []Group{{Name: "a prompt", Count: Count{6, wrong[4]}}},
		}
		r.decide()
		return r.Fit
	}
	testkit.Check(t, func(t *rapid.T) {
		var wrong [5]int
		want := true
		for i, most := range [5]int{4, 4, 1, 2, 2} {
			wrong[i] = rapid.IntRange(0, most+1).Draw(t, fmt.Sprint("count ", i))
			want = want && wrong[i] <= most
		}
		if got := decide(wrong); got != want {
			t.Fatalf("with the mistakes %v, fit is %v", wrong, got)
		}
	})
}
