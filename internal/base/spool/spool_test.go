package spool

import (
	"bytes"
	"io"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestGetGivesWhatWasPutInAnyOrder(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		f, err := New(t.TempDir())
		testkit.Must(t, err)
		defer f.Close()
		var (
			items   [][]byte
			extents []Extent
		)
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, chunk+9), 1, 30).Draw(rt, "sizes") {
			items = append(items, bytes.Repeat([]byte{byte(i), 'x', 'y'}, size/3))
			extents = append(extents, f.Put(items[i]))
			for _, n := range rapid.SliceOfN(rapid.IntRange(0, i), 0, 3).Draw(rt, "reads") {
				if got, err := f.Get(extents[n], nil); err != nil || !bytes.Equal(got, items[n]) {
					rt.Fatalf("item %d came back changed (%v)", n, err)
				}
			}
		}
	})
}

func TestAFullDiskLosesOnlyWhatCameAfter(t *testing.T) {
	f, err := New(t.TempDir())
	testkit.Must(t, err)
	defer f.Close()
	before := f.Put([]byte("before"))
	testkit.Must(t, f.Flush())
	r, full := io.Pipe()
	testkit.Must(t, r.Close())
	f.w.Reset(full)

	if _, err := f.Get(f.Put([]byte("after")), nil); err == nil {
		t.Error("got what was never written")
	}
	if got, err := f.Get(before, nil); string(got) != "before" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
