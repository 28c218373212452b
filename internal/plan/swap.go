package plan

import (
	"cmp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/input/dataset"
)

type hashed struct {
	hash uint64
	*dataset.Case
}

// listSwaps lists the cases whose answers can be used in other cases' swap
// mutants. Sorting by the hash of the id keeps similar cases apart, and means that
// adding or removing a case affects only its neighbours.
func (s *Suite) listSwaps() {
	for c := range s.casesOfApp() {
		if c.Category != eval.Negative && c.Category != eval.Adversarial && drive.For(&c.Case, nil, nil).OneShot() {
			s.swaps = append(s.swaps, hashed{swapHash(c), c})
		}
	}
	slices.SortFunc(s.swaps, func(a, b hashed) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.ID, b.ID)) })
}

// SwapFor returns the case whose answer replaces c's in the swap mutant: the next
// in the list with a different input, or nil if there is none within 20.
func (s *Suite) SwapFor(c *dataset.Case) *dataset.Case {
	at, _ := slices.BinarySearchFunc(s.swaps, swapHash(c), func(h hashed, hash uint64) int { return cmp.Compare(h.hash, hash) })
	for i := range min(len(s.swaps), 20) {
		if other := s.swaps[(at+i)%len(s.swaps)]; other.ID != c.ID && (other.Input != c.Input || c.Input == "") {
			return other.Case
		}
	}
	return nil
}

// swapHash does not change when a generated id is masked, as the recordings of mutants depend on it.
func swapHash(c *dataset.Case) uint64 { return hashOf(cmp.Or(c.FormerID, c.ID)) }
