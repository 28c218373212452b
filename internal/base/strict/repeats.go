package strict

import "errors"

// YAML aliases, includes and a workbook's shared strings let a small file expand to a huge
// number of values. These constants limit the expansion, in the units of [Node.Size].
const (
	// FreeRepeats is how many repeated values any file may have, however small it is.
	// It is also the most that one case may have.
	FreeRepeats = 250_000
	// RepeatsPerValue is how many more repeats are allowed for each value written in the file.
	RepeatsPerValue = 250

	maxRepeats    = 50_000_000
	bytesPerValue = 64
)

// Repeats counts the values of one file, as it is read.
type Repeats struct {
	// Written counts the values spelt out in the file, and Repeated those added by references.
	Written, Repeated int
}

// Check returns an error if the file expands too much. The message has no subject:
// the caller adds one, as in "aliases expand to…".
func (r Repeats) Check() error {
	switch {
	case r.Repeated > maxRepeats:
		return errors.New("expand to more than 50 million values; share less, or split the file")
	case r.Repeated-FreeRepeats > RepeatsPerValue*min(r.Written, maxRepeats/RepeatsPerValue):
		return errors.New("expand to more than 250 times what the file holds; share less, or include long text from a file of its own")
	}
	return nil
}

// TextSize returns how many values a text counts as.
func TextSize(s string) int { return 1 + len(s)/bytesPerValue }

// Size counts the values in n, with their keys.
func (n *Node) Size() int {
	size := TextSize(n.Value)
	for i := range n.Items {
		if size += n.Items[i].Size(); n.Kind == Map {
			size += TextSize(n.Items[i].Key)
		}
	}
	return size
}

// height returns how deeply lists and mappings nest in n.
func (n *Node) height() (height int) {
	for i := range n.Items {
		height = max(height, n.Items[i].height()+1)
	}
	return height
}
