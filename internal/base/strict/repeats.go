package strict

import "errors"

// An alias, an include and a workbook's shared text each let a few bytes stand for
// many values. These bound how many, as [Node.Size] counts them.
const (
	// FreeRepeats is what they may stand for however little is written out, and
	// the most that they may add to one case.
	FreeRepeats = 250_000
	// RepeatsPerValue is how many more each value that is written out allows.
	RepeatsPerValue = 250

	maxRepeats    = 50_000_000
	bytesPerValue = 64
)

// Repeats counts the values of one file, as it is read.
type Repeats struct {
	// Written are in the file, and Repeated only referred to.
	Written, Repeated int
}

// Check returns an error if the file stands for too much. It reads on from what
// the repeats are, as in "aliases expand to…".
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

// height counts the lists and mappings on the longest way into n.
func (n *Node) height() (height int) {
	for i := range n.Items {
		height = max(height, n.Items[i].height()+1)
	}
	return height
}
