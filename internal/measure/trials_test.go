package measure

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func TestCombine(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		trials := rapid.SliceOfN(rapid.SampledFrom([]policy.Outcome{
			policy.Pass, policy.Pass, policy.Pass, policy.Miss, policy.Miss, policy.Mechanical, policy.Critical, policy.Invalid,
		}), 1, 6).Draw(t, "trials")
		quorum := eval.Quorum(rapid.IntRange(int(eval.All), len(trials)).Draw(t, "quorum"))
		passed := len(slices.DeleteFunc(slices.Clone(trials), func(o policy.Outcome) bool { return o != policy.Pass }))
		want := slices.Min(trials)
		if want == policy.Miss && quorum > 0 && passed >= int(quorum) {
			want = policy.Pass
		}
		if got := combine(trials, quorum); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
