package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// A pair is an answer, the right answers, and whether people passed it.
type pair struct {
	question, answer string
	expected         []string
	good             bool
	similarity       float64
}

// TestSimilarWithMiniLM measures the thresholds in docs/exam.md, and logs its tables under -v.
func TestSimilarWithMiniLM(t *testing.T) {
	t.Parallel()
	model := filepath.Join(os.Getenv("ASSAY_TOOLS"), "models", "sentence-transformers", "all-MiniLM-L6-v2.gguf")
	if _, err := os.Stat(model); err != nil {
		t.Skip("ASSAY_TOOLS does not name a folder with all-MiniLM-L6-v2; make models puts it there")
	}
	url, _ := serveLlama(t, model, "--embeddings -np 1")

	t.Run("blind spots", func(t *testing.T) {
		for kind, want := range map[string]int{"paraphrase": 1, "number": 7, "negation": 8, "unrelated": 0} {
			var scores []float64
			passed := 0
			for _, p := range embed(t, url, probes(kind)) {
				if scores = append(scores, p.similarity); p.similarity >= 0.8 {
					passed++
				}
			}
			t.Logf("%s: %.2f to %.2f; %d of %d reach 0.8", kind, slices.Min(scores), slices.Max(scores), passed, len(scores))
			if passed != want {
				t.Errorf("%s: %d reach 0.8, and the manual says %d", kind, passed, want)
			}
		}
	})

	for _, set := range []struct {
		name                string
		pairs               func(*testing.T) []pair
		threshold, accuracy float64 // as in the manual
	}{
		{"nq301", nqPairs, 0.8, 0.71},
		{"mtrag", mtragPairs, 0.85, 0.72},
	} {
		t.Run(set.name, func(t *testing.T) {
			tune, report := splitByQuestion(embed(t, url, set.pairs(t)))
			best := bestThreshold(tune)
			t.Logf("%.2f is the best threshold on %d questions; the figures are for the other %d", best, len(tune), len(report))
			for _, threshold := range []float64{best, 0.6, 0.8} {
				t.Logf("at %.2f: %s", threshold, describe(report, threshold))
			}
			// Another processor rounds differently, and may move an answer across the line.
			if got := rates(report, set.threshold)[2]; best != set.threshold || got < set.accuracy-0.015 || got > set.accuracy+0.015 {
				t.Errorf("the manual gives a threshold of %v, with a balanced accuracy of %v; got %v and %.3f", set.threshold, set.accuracy, best, got)
			}
		})
	}
}

// embed returns the pairs with the scores that assay run gives them, without any that is too long for the model.
func embed(t *testing.T, url string, pairs []pair) (scored []pair) {
	t.Helper()
	var list []any
	for i, p := range pairs {
		list = append(list, map[string]any{"id": fmt.Sprint("p", i), "output": map[string]string{"answer": p.answer}, "expected": p.expected})
	}
	dataset := must(json.Marshal(map[string]any{"embeddings": "openai:all-MiniLM-L6-v2", "evaluators": []any{map[string]string{"type": "similar"}}, "cases": list}))
	p := newProject(t, files{"pairs.json": string(dataset)}).with("OPENAI_BASE_URL="+url, "OPENAI_API_KEY="+llamaKey, "ASSAY_MODE=live")
	for i, c := range p.assay("run", "pairs.json").report().Suites[0].Cases {
		if c.Verdict == "invalid" {
			testkit.Contains(t, c.Reason, "too large")
			t.Logf("left out: %s", c.Reason)
			continue
		}
		pairs[i].similarity = c.PerRule[0].Score
		scored = append(scored, pairs[i])
	}
	return scored
}

func nqPairs(t *testing.T) (pairs []pair) {
	type row struct {
		Question, Answer, Label string
		Gold                    []string
	}
	for _, r := range testkit.RealRows[row](t, "nq301/rows.jsonl") {
		pairs = append(pairs, pair{question: r.Question, answer: r.Answer, expected: r.Gold, good: r.Label == "pass"})
	}
	return pairs
}

// mtragPairs takes an answer for good if people's median is 3 or more, of 4, for both faithfulness and completeness.
func mtragPairs(t *testing.T) (pairs []pair) {
	type row struct {
		ID, Reference string
		Answers       []struct {
			Model, Answer string
			Human         map[string]map[string]float64
		}
	}
	median := func(ratings map[string]float64) float64 {
		sorted := slices.Sorted(maps.Values(ratings))
		return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	}
	for _, r := range testkit.RealRows[row](t, "mtrag/rated.jsonl") {
		conversation, _, _ := strings.Cut(r.ID, "<::>") // its turns are alike, so they stay together
		for _, a := range r.Answers {
			if a.Model != "reference" {
				good := min(median(a.Human["faithfulness"]), median(a.Human["completeness"])) >= 3
				pairs = append(pairs, pair{question: conversation, answer: a.Answer, expected: []string{r.Reference}, good: good})
			}
		}
	}
	return pairs
}

// probes returns answers of one kind to eight questions. A model wrote them.
func probes(kind string) (pairs []pair) {
	column := slices.Index([]string{"expected", "paraphrase", "number", "negation"}, kind)
	rows := [][4]string{
		{"Refunds are given within 30 days.", "You get your money back inside 30 days.", "Refunds are given within 90 days.", "Refunds are not given within 30 days."},
		{"The plan costs $12 a month.", "You pay twelve dollars monthly for it.", "The plan costs $21 a month.", "The plan does not cost $12 a month."},
		{"Take 2 tablets with water.", "Swallow two pills with some water.", "Take 20 tablets with water.", "Do not take 2 tablets with water."},
		{"The shop is open until 6 pm.", "The store closes at six in the evening.", "The shop is open until 9 pm.", "The shop is not open until 6 pm."},
		{"You can invite 5 guests.", "Up to five visitors are allowed.", "You can invite 50 guests.", "You cannot invite 5 guests."},
		{"The warranty lasts 2 years.", "It is guaranteed for 24 months.", "The warranty lasts 7 years.", "The warranty does not last 2 years."},
		{"Order 1001 was cancelled.", "We called off order 1001.", "Order 1002 was cancelled.", "Order 1001 was not cancelled."},
		{"Files of 25 MB can be attached.", "Attachments may be as large as 25 megabytes.", "Files of 250 MB can be attached.", "Files of 25 MB cannot be attached."},
	}
	for i, row := range rows {
		answer := rows[(i+1)%len(rows)][0] // unrelated
		if column >= 0 {
			answer = row[column]
		}
		pairs = append(pairs, pair{answer: answer, expected: []string{row[0]}})
	}
	return pairs
}

// splitByQuestion deals the questions, each with all its answers, to two parts in turn.
func splitByQuestion(pairs []pair) (tune, report [][]pair) {
	byQuestion := map[string][]pair{}
	for _, p := range pairs {
		byQuestion[p.question] = append(byQuestion[p.question], p)
	}
	var parts [2][][]pair
	for i, question := range slices.Sorted(maps.Keys(byQuestion)) {
		parts[i%2] = append(parts[i%2], byQuestion[question])
	}
	return parts[0], parts[1]
}

// bestThreshold returns the multiple of 0.05 with the highest balanced accuracy.
func bestThreshold(questions [][]pair) float64 {
	var grid []float64
	for i := 1; i < 20; i++ {
		grid = append(grid, float64(i)/20)
	}
	return slices.MaxFunc(grid, func(a, b float64) int { return cmp.Compare(rates(questions, a)[2], rates(questions, b)[2]) })
}

func tally(questions [][]pair, threshold float64) (passed, good, caught, bad float64) {
	for _, p := range slices.Concat(questions...) {
		switch passes := p.similarity >= threshold; {
		case p.good && passes:
			passed++
			fallthrough
		case p.good:
			good++
		case !passes:
			caught++
			fallthrough
		default:
			bad++
		}
	}
	return passed, good, caught, bad
}

// rates returns the shares of good answers passed and of bad ones caught, and their mean.
func rates(questions [][]pair, threshold float64) [3]float64 {
	passed, good, caught, bad := tally(questions, threshold)
	return [3]float64{passed / good, caught / bad, (passed/good + caught/bad) / 2}
}

// describe gives the rates with 95% intervals. Answers to one question are alike, so it resamples whole questions.
func describe(questions [][]pair, threshold float64) string {
	const rounds = 2000
	random := rand.New(rand.NewPCG(1, 1))
	var samples [3][]float64
	for range rounds {
		drawn := make([][]pair, len(questions))
		for i := range drawn {
			drawn[i] = questions[random.IntN(len(questions))]
		}
		for i, rate := range rates(drawn, threshold) {
			samples[i] = append(samples[i], rate)
		}
	}
	var figures [3]string
	for i, rate := range rates(questions, threshold) {
		slices.Sort(samples[i])
		figures[i] = fmt.Sprintf("%.2f (%.2f to %.2f)", rate, samples[i][rounds/40], samples[i][rounds-rounds/40-1])
	}
	_, good, _, bad := tally(questions, threshold)
	return fmt.Sprintf("passes %s of %v good, catches %s of %v bad; balanced accuracy %s", figures[0], good, figures[1], bad, figures[2])
}
