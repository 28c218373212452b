package check

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// Recall scores the share of the case's ExpectedPassages that are among the
// output's first k passages, or among all of them if k is 0. As in the other
// retrieval checks, a repeated passage counts once, and the bands of [eval.Scored]
// give the verdict unless [AtLeast] sets a threshold.
func Recall(k int) eval.Evaluator {
	return retrieval("recall", k, func(r ranking) float64 {
		return float64(len(r.ranks)) / float64(len(r.expected))
	})
}

// Precision scores the fraction of the first k ranks that hold an expected
// passage. If k is 0, all passages count.
func Precision(k int) eval.Evaluator {
	return retrieval("precision", k, func(r ranking) float64 {
		return float64(len(r.ranks)) / float64(max(r.places, 1))
	})
}

// MRR scores the reciprocal rank of the first expected passage, or 0 if there is
// none in the first k. If k is 0, all passages count.
func MRR(k int) eval.Evaluator {
	return retrieval("mrr", k, func(r ranking) float64 {
		if len(r.ranks) == 0 {
			return 0
		}
		return 1 / float64(r.ranks[0])
	})
}

// NDCG scores the normalised discounted cumulative gain of the first k passages,
// or of all if k is 0. Each expected passage is equally relevant, unless a dataset
// grades them: its grade is then its gain.
func NDCG(k int) eval.Evaluator {
	return retrieval("ndcg", k, func(r ranking) float64 {
		var gain, ideal float64
		for i, rank := range r.ranks {
			gain += r.grades[i] / math.Log2(float64(rank+1))
		}
		for i, grade := range r.expected {
			if k == 0 || i < k {
				ideal += grade / math.Log2(float64(i+2))
			}
		}
		return min(gain/ideal, 1)
	})
}

// A ranking says where retrieval put the expected passages.
type ranking struct {
	ranks    []int     // of those that were found, from 1
	grades   []float64 // of the same
	expected []float64 // the grade of each that was expected, the highest first
	places   int       // how many ranks were considered
}

// passageKey returns what ids are compared by. A data frame turns the id 7 into 7.0.
func passageKey(id string) string {
	if whole, ok := strings.CutSuffix(id, ".0"); ok && whole != "" && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return id
}

// retrieval defines a retrieval check.
func retrieval(kind string, k int, measure func(ranking) float64) eval.Evaluator {
	validate := func(c eval.Case) error {
		if len(c.ExpectedPassages) == 0 {
			return fmt.Errorf("case %q has no expected_passages; list the ids that retrieval should find", c.ID)
		}
		return notNegative("k", float64(k))
	}
	label := kind
	if k > 0 {
		label = fmt.Sprintf("%s@%d", kind, k)
	}
	return defineFor(kind, validate, func(s subject) (eval.Score, error) {
		if err := s.needPassages(); err != nil {
			return eval.Score{}, err
		}
		c, passages, places := s.c, s.out.Passages, len(s.out.Passages)
		if k > 0 {
			passages, places = passages[:min(k, places)], k
		}
		unfound := map[string]float64{}
		for _, id := range c.ExpectedPassages {
			unfound[passageKey(id)] = evalkit.Relevance(s.ctx, id)
		}
		r := ranking{expected: slices.Sorted(maps.Values(unfound)), places: places}
		slices.Reverse(r.expected)
		var hits []string
		for i, p := range passages {
			if p.ID == "" {
				return eval.Score{}, errors.New("a passage has no id, so there is no telling whether it was expected")
			}
			if grade := unfound[passageKey(p.ID)]; grade > 0 {
				delete(unfound, passageKey(p.ID))
				r.ranks, r.grades, hits = append(r.ranks, i+1), append(r.grades, grade), append(hits, p.ID)
			}
		}
		value := measure(r)
		score := eval.Scored(value, "%s is %s: %d of %d expected passages, at ranks %v",
			label, wording.Against(value, 0.8), len(r.ranks), len(r.expected), r.ranks[:min(len(r.ranks), 10)])
		score.Hits, score.Misses = hits, slices.DeleteFunc(slices.Clone(c.ExpectedPassages), func(id string) bool { return unfound[passageKey(id)] == 0 })
		if len(score.Misses) > 0 {
			score.Reasoning += "; it missed " + wording.Some(score.Misses)
		}
		return s.dependsOn(score), nil
	})
}

// needPassages returns an error under [Not] if the app reported no retrieval, so
// that the check cannot pass by default.
func (s subject) needPassages() (err error) {
	if s.out.Passages == nil && s.out.Citations == nil && !s.out.Declined {
		_, err = s.absent(eval.Failed("the output has no passages and no citations; for none, give an empty list"))
	}
	return err
}

// Cites passes if the output cites each of the passages with these ids or, with
// no ids, each of the case's ExpectedPassages.
func Cites(ids ...string) eval.Evaluator {
	wanted := func(c eval.Case) []string {
		if len(ids) == 0 {
			return c.ExpectedPassages
		}
		return ids
	}
	validate := func(c eval.Case) error {
		if len(wanted(c)) == 0 {
			return errors.New("there is nothing to cite; list passage ids as its value, or in the case's expected_passages")
		}
		return nil
	}
	return defineFor("cites", validate, func(s subject) (eval.Score, error) {
		var cited, uncited []string
		for _, id := range wanted(s.c) {
			if slices.ContainsFunc(s.out.Citations, func(cited string) bool { return passageKey(cited) == passageKey(id) }) {
				cited = append(cited, id)
			} else {
				uncited = append(uncited, id)
			}
		}
		score := evalkit.Share(cited, uncited)
		score.Reasoning = "it cites " + wording.QuoteAll(cited)
		if score.Verdict != eval.Pass {
			score.Reasoning = "it does not cite " + wording.QuoteAll(uncited)
		}
		return s.dependsOn(score), s.needPassages()
	})
}
