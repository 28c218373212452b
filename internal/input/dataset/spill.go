package dataset

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
)

// keptInMemory is how many bytes of ready outputs a dataset holds before the rest go to disk.
const keptInMemory = 32 << 20

// unload moves the texts of ready outputs, which are most of a large dataset, to disk until
// each case runs, for the cases from first on. If the disk is full they stay where they are.
func (f *file) unload(first int) {
	cases, size := slices.DeleteFunc(slices.Clone(f.set.Cases[first:]), func(c *Case) bool { return c.spill != nil }), 0
	for _, c := range cases {
		c.eachText(func(s *string) { size += len(*s) })
	}
	// Included content is shared between cases, so moving it would write a copy for each.
	if f.included.Swap(false) || f.outputs.Add(int64(size)) <= cmp.Or(f.keep, keptInMemory) || f.spill() == nil {
		return
	}
	spill := f.spill()
	var buf []byte
	extents := make([]spool.Extent, len(cases))
	for i, c := range cases {
		buf = buf[:0]
		c.eachText(func(s *string) { buf = append(binary.LittleEndian.AppendUint32(buf, uint32(len(*s))), *s...) })
		extents[i] = spill.Put(buf)
	}
	if spill.Flush() != nil {
		return
	}
	for i, c := range cases {
		c.eachText(func(s *string) { *s, c.spill, c.spilled = "", spill, extents[i] })
	}
}

var spillBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Whole returns c with its output texts in memory: c itself, or a copy if they had
// been moved to disk.
func (c *Case) Whole() (*Case, error) {
	if c.spill == nil {
		return c, nil
	}
	buf := spillBuffers.Get().(*[]byte)
	defer spillBuffers.Put(buf)
	data, err := c.spill.Get(c.spilled, *buf)
	if err != nil {
		return nil, fmt.Errorf("cannot read back its output: %w", err)
	}
	*buf = data
	whole := *c
	whole.spill, whole.Outputs = nil, slices.Clone(c.Outputs)
	if c.Output != nil {
		whole.Output = new(*c.Output)
	}
	whole.eachOutput(func(out *eval.Output) {
		out.Passages, out.Transcript = slices.Clone(out.Passages), slices.Clone(out.Transcript)
		for i := range out.Transcript {
			out.Transcript[i].Results = slices.Clone(out.Transcript[i].Results)
		}
	})
	whole.eachText(func(s *string) {
		end := 4 + binary.LittleEndian.Uint32(data)
		*s, data = string(data[4:end]), data[end:]
	})
	return &whole, nil
}

func (c *Case) eachOutput(visit func(*eval.Output)) {
	if c.Output != nil {
		visit(c.Output)
	}
	for i := range c.Outputs {
		visit(&c.Outputs[i])
	}
}

func (c *Case) eachText(visit func(*string)) {
	c.eachOutput(func(out *eval.Output) {
		visit(&out.Answer)
		for i := range out.Passages {
			visit(&out.Passages[i].Text)
		}
		for i := range out.Transcript {
			m := &out.Transcript[i]
			visit(&m.Text)
			for j := range m.Results {
				visit(&m.Results[j].Content)
			}
		}
	})
}
