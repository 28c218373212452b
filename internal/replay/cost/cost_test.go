package cost_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

var prices = cost.Prices{
	"openai:a": {Input: 2, Output: 10, CachedInput: new(0.2)},
	"openai:b": {Input: 1, Output: 1}, "gemini:b": {Input: 3, Output: 3},
	"local": {},
}

func TestPrices(t *testing.T) {
	usage := llm.Usage{Input: 1000, Cached: 500, Output: 100}
	for model, want := range map[string]float64{"openai:a": 0.0021, "a": 0.0021, "openai:local": 0} {
		if got := prices.Call(model, usage).USD; got == nil || *got != want {
			t.Errorf("%s costs %v, want %v", model, got, want)
		}
	}
	known := prices.Call("a", usage)
	for _, unknown := range []cost.Tally{prices.Call("openai:c", usage), prices.Call("b", usage), prices.Call("a", llm.Usage{})} {
		if unknown.USD != nil || known.Plus(unknown).USD != nil || unknown.Plus(known).USD != nil {
			t.Errorf("%+v has a cost, alone or in a sum", unknown)
		}
	}
}

func TestSumsDoNotDependOnOrder(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.IntRange(1, 1e6), 1, 30).Draw(t, "tokens")
		sum := func(tokens []int) (total cost.Tally) {
			for _, n := range tokens {
				total = total.Plus(prices.Call("a", llm.Usage{Input: n, Cached: n / 3}))
			}
			return total
		}
		if a, b := sum(tokens), sum(rapid.Permutation(tokens).Draw(t, "order")); *a.USD != *b.USD {
			t.Fatalf("%v and %v", *a.USD, *b.USD)
		}
	})
}
