package stats

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestInterval(t *testing.T) {
	for _, test := range []struct {
		passed, total int
		lo, hi        float64
	}{
		{45, 50, 0.781865, 0.966725}, {0, 10, 0, 1 - math.Pow(0.025, 0.1)}, {10, 10, math.Pow(0.025, 0.1), 1}, {0, 0, 0, 1},
	} {
		if got := Interval(test.passed, test.total); !near(got[0], test.lo) || !near(got[1], test.hi) {
			t.Errorf("%d of %d: got %v, want %v to %v", test.passed, test.total, got, test.lo, test.hi)
		}
	}
	testkit.Check(t, func(t *rapid.T) {
		total := rapid.IntRange(1, 1_000_000).Draw(t, "total")
		passed := rapid.IntRange(0, total).Draw(t, "passed")
		got, mirror, share := Interval(passed, total), Interval(total-passed, total), float64(passed)/float64(total)
		if !(0 <= got[0] && got[0] <= share && share <= got[1] && got[1] <= 1) || !near(got[0], 1-mirror[1]) {
			t.Fatalf("got %v around %v, and %v for the failures", got, share, mirror)
		}
	})
}

func successes(r *rand.Rand, n int, chance float64) (k int) {
	for range n {
		if r.Float64() < chance {
			k++
		}
	}
	return k
}

func TestIntervalsCover(t *testing.T) {
	r, lowest := rand.New(rand.NewPCG(1, 1)), 1.0
	for _, total := range []int{5, 20, 50, 200} {
		for _, truth := range []float64{0.05, 0.5, 0.8, 0.9, 0.99} {
			const runs = 10000
			covered := 0.0
			for range runs {
				if i := Interval(successes(r, total, truth), total); i[0] <= truth && truth <= i[1] {
					covered++
				}
			}
			if lowest = min(lowest, covered/runs); covered/runs < 0.95 {
				t.Errorf("%d cases at %v: the interval covers the truth in %v of runs", total, truth, covered/runs)
			}
		}
	}
	t.Logf("the lowest coverage is %v", lowest)
}

func TestMcNemarIsExact(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		broke, fixed := rapid.IntRange(0, 300).Draw(t, "broke"), rapid.IntRange(0, 300).Draw(t, "fixed")
		tail := new(big.Int)
		for k := range min(broke, fixed) + 1 {
			tail.Add(tail, new(big.Int).Binomial(int64(broke+fixed), int64(k)))
		}
		want, _ := new(big.Rat).SetFrac(tail, new(big.Int).Lsh(big.NewInt(1), uint(broke+fixed))).Float64()
		if got, want := McNemar(broke, fixed), min(1, 2*want); math.Abs(got-want) > 1e-9*want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// The estimators are the shares of all the ways to choose k of the trials.
func TestPassK(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 10).Draw(t, "trials")
		passed, k := rapid.IntRange(0, n).Draw(t, "passed"), rapid.IntRange(1, n).Draw(t, "k")
		var ways, all, some float64
		for chosen := range uint(1) << n {
			if passing := bits.OnesCount(chosen & (1<<passed - 1)); bits.OnesCount(chosen) == k {
				ways, all, some = ways+1, all+float64(passing/k), some+float64(min(passing, 1))
			}
		}
		if hat, at := PassHatK(n, passed, k), PassAtK(n, passed, k); !near(hat, all/ways) || !near(at, some/ways) {
			t.Fatalf("got %v and %v, want %v and %v", hat, at, all/ways, some/ways)
		}
	})
}

func TestAgreement(t *testing.T) {
	a := Confusion{{"y", "y"}: 4, {"n", "n"}: 4, {"y", "n"}: 1, {"n", "y"}: 1}.Agreement()
	if a.N != 10 || *a.Accuracy != 0.8 || *a.Kappa != 0.6 || !near(*a.MacroF1, 0.8) {
		t.Errorf("got n %d, accuracy %v, kappa %v and F1 %v", a.N, *a.Accuracy, *a.Kappa, *a.MacroF1)
	}
	if a := (Confusion{{"y", "y"}: 9}).Agreement(); a.Kappa != nil || *a.Accuracy != 1 {
		t.Errorf("with one class, got %+v; want no kappa", a)
	}
	if a := (Confusion{}).Agreement(); a != (Agreement{}) {
		t.Errorf("with no items, got %+v", a)
	}
}

func TestConstantHasNoCorrelation(t *testing.T) {
	c := Correlate([]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3})
	if c.Pearson != nil || c.Spearman != nil || c.KendallTauB != nil || c.RMSE == nil {
		t.Errorf("got %+v, want only an RMSE", c)
	}
}

func TestTauBCountsEveryPair(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 40).Draw(t, "n")
		ratings := rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 1, 2, 2.5, 4}), n, n)
		x, y := ratings.Draw(t, "x"), ratings.Draw(t, "y")
		var sum, untiedX, untiedY float64
		for i := range n {
			for j := range i {
				dx, dy := float64(cmp.Compare(x[i], x[j])), float64(cmp.Compare(y[i], y[j]))
				sum, untiedX, untiedY = sum+dx*dy, untiedX+dx*dx, untiedY+dy*dy
			}
		}
		got, want := Correlate(x, y).KendallTauB, Ratio(sum, math.Sqrt(untiedX*untiedY))
		if (got == nil) != (want == nil) || got != nil && !near(*got, *want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestHolm(t *testing.T) {
	if got, want := Holm([]float64{0.25, 0.0625, 0.125, 0.1875}), []float64{0.375, 0.25, 0.375, 0.375}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		p := rapid.SliceOf(rapid.Float64Range(0, 1)).Draw(t, "p")
		adjusted := Holm(p)
		for i := range p {
			for j := range p {
				if adjusted[i] < p[i] || adjusted[i] > min(1, p[i]*float64(len(p))) || p[i] <= p[j] && adjusted[i] > adjusted[j] {
					t.Fatalf("got %v", adjusted)
				}
			}
		}
	})
}
