package golden

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// ErrConflict is wrapped by the error for a file that recording would mend.
var ErrConflict = errors.New("git has left conflict markers in it; recording the case again mends it, and keeps the calls of either side that still match")

// A conflict is a file as it would be if each side had won.
type conflict struct {
	line  int // of the first marker
	sides [2][]byte
}

// findConflict returns nil if data has no conflict markers.
func findConflict(data []byte) *conflict {
	var (
		c      conflict
		number int
	)
	keep := [2]bool{true, true}
	for line := range bytes.Lines(data) {
		number++
		switch string(line[:min(len(line), 7)]) {
		case "<<<<<<<":
			if keep = [2]bool{true, false}; c.line == 0 {
				c.line = number
			}
		case "|||||||":
			keep = [2]bool{}
		case "=======":
			keep = [2]bool{false, true}
		case ">>>>>>>":
			keep = [2]bool{true, true}
		default:
			for i, kept := range keep {
				if kept {
					c.sides[i] = append(c.sides[i], line...)
				}
			}
		}
	}
	if c.line == 0 {
		return nil
	}
	return &c
}

// mend joins the calls of both sides, if allowed to.
func (d *Folder) mend(pos strict.Pos, c *conflict, allowed bool) (*File, error) {
	var f *File
	for _, side := range c.sides {
		stored, err := parse(pos, side)
		if err != nil {
			continue
		}
		own := d.open(stored)
		own.expand()
		if f == nil {
			f = &File{Case: own.Case, Mended: true, folder: d}
		}
		f.Calls, f.JudgedWithoutTools = append(f.Calls, own.Calls...), f.JudgedWithoutTools || own.JudgedWithoutTools
		f.Datasets = text.Distinct(append(f.Datasets, own.Datasets...))
	}
	switch pos.Line = c.line; {
	case f == nil:
		return nil, pos.Errorf("git has left conflict markers in it, and neither side can be read; %s", remedy)
	case !allowed:
		return nil, pos.Errorf("%w", ErrConflict)
	}
	f.Calls = genuine(f.Calls)
	return f, nil
}

// genuine returns each call once, without those that git may have put together from
// one side's request and the other's reply. Format 1 has no checksum to tell by, so
// there a request that has two replies loses both.
func genuine(calls []*Call) (kept []*Call) {
	type identity struct {
		key           string
		trial, sample int
	}
	first, disputed := map[identity]*Call{}, map[*Call]bool{}
	for _, c := range calls {
		if c.Reply.sum != "" && (c.Reply.Err != nil || c.Reply.sum != c.Reply.checksum()) {
			continue
		}
		id := identity{strings.Join([]string{c.By, c.Host, c.Key}, " "), c.Trial, c.Sample}
		if twin := first[id]; twin == nil {
			first[id], kept = c, append(kept, c)
		} else if twin.Reply.sum == "" && twin.Reply.checksum() != c.Reply.checksum() {
			disputed[twin] = true
		}
	}
	return slices.DeleteFunc(kept, func(c *Call) bool { return disputed[c] })
}
