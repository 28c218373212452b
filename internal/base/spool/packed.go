package spool

// A Packed is an [Extent] in half the space, for an index of millions. Those of one file
// sort in the order in which they were stored.
type Packed uint64

const sizeBits = 26

// Pack returns e packed, or false if it is of 64 MiB or more, or starts beyond 256 GiB.
func (e Extent) Pack() (Packed, bool) {
	return Packed(e.offset)<<sizeBits | Packed(e.size), e.size < 1<<sizeBits && e.offset < 1<<(64-sizeBits)
}

// Size returns the number of bytes at p.
func (p Packed) Size() int { return int(p & (1<<sizeBits - 1)) }

// Extent returns p unpacked.
func (p Packed) Extent() Extent { return Extent{int64(p >> sizeBits), p.Size()} }
