package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// SampleOrder returns the indexes of the cases that people's random sample draws on, in the
// order in which to label them. The order comes from a hash of each id, so nobody chooses
// it, and it survives filters, shards and new cases.
func (r Results) SampleOrder() (order []int) {
	keys := make([]uint64, len(r.Cases))
	for i, c := range r.Cases {
		if c.Reviewable {
			sum := sha256.Sum256([]byte("sample\n" + c.ID)) // changing it would discard users' samples
			order, keys[i] = append(order, i), binary.BigEndian.Uint64(sum[:])
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}
