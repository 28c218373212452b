package golden

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"sync"

	"example.com/assay/internal/base/endpoint"
)

// numbers is a long list of numbers, such as an embedding. Most providers compute in
// 32 bits, so that is how it is stored, with what is needed to print it as it came.
type numbers struct {
	// Float32 holds the numbers, little-endian.
	Float32 []byte `json:"float32,omitzero"`
	// PrintedAs is 32 or 64: the width for which the shortest decimal was printed.
	PrintedAs int    `json:"printed_as,omitzero"`
	Between   string `json:"between,omitzero"`
	// Except gives the numbers that were printed in another way, as in "17=1e-05 40=0.0".
	Except string `json:"except,omitzero"`

	// Deflated takes the place of the rest, for a list that does not fit them.
	Deflated []byte `json:"deflated,omitzero"`
}

// minNumbers is the length in bytes from which a list of numbers is packed.
const minNumbers = 1000

const space = " \t\r\n"

// splitNumbers gives each long list of numbers in text a part of its own.
func splitNumbers(text string) (parts []part) {
	done := 0
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '[')
		if i < 0 {
			return append(parts, splitEchoes(text[done:])...)
		}
		start := len(text) - len(strings.TrimLeft(text[at+i+1:], space))
		at = len(text) - len(strings.TrimLeft(text[start:], "0123456789+-.eE,"+space))
		if list := strings.TrimRight(text[start:at], space); len(list) >= minNumbers {
			parts = append(append(parts, splitEchoes(text[done:start])...), part{compact: compact{numbers: newNumbers(list)}})
			done = start + len(list)
		}
	}
}

func newNumbers(list string) *numbers {
	_, rest, _ := strings.Cut(list, ",")
	between := "," + rest[:len(rest)-len(strings.TrimLeft(rest, space))]
	for _, width := range []int{32, 64} {
		if n := asFloats(strings.Split(list, between), width); n != nil {
			n.Between = between
			return n
		}
	}
	var b bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&b)
	_, _ = w.Write([]byte(list)) // a bytes.Buffer does not fail
	_ = w.Close()
	return &numbers{Deflated: b.Bytes()}
}

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return w
}}

// asFloats returns nil if more than a few of the numbers would be exceptions.
func asFloats(printed []string, width int) *numbers {
	n := &numbers{PrintedAs: width}
	var except []string
	for i, p := range printed {
		f, _ := strconv.ParseFloat(p, 32)
		if n.Float32 = binary.LittleEndian.AppendUint32(n.Float32, math.Float32bits(float32(f))); strconv.FormatFloat(f, 'f', -1, width) == p {
			continue
		}
		if except = append(except, strconv.Itoa(i)+"="+p); len(except) > len(printed)/16 || strings.ContainsAny(p, space) {
			return nil
		}
	}
	n.Except = strings.Join(except, " ")
	return n
}

func (n *numbers) appendTo(b []byte) ([]byte, error) {
	if n.Deflated != nil {
		list, err := endpoint.ReadReply(flate.NewReader(bytes.NewReader(n.Deflated)))
		return append(b, list...), err
	}
	if len(n.Float32)%4 != 0 || n.PrintedAs != 32 && n.PrintedAs != 64 {
		return nil, errParts
	}
	except := map[int]string{}
	for pair := range strings.FieldsSeq(n.Except) {
		index, printed, _ := strings.Cut(pair, "=")
		i, err := strconv.Atoi(index)
		if err != nil {
			return nil, err
		}
		except[i] = printed
	}
	for i := range len(n.Float32) / 4 {
		if i > 0 {
			b = append(b, n.Between...)
		}
		if printed, ok := except[i]; ok {
			b = append(b, printed...)
		} else {
			b = strconv.AppendFloat(b, float64(math.Float32frombits(binary.LittleEndian.Uint32(n.Float32[4*i:]))), 'f', -1, n.PrintedAs)
		}
	}
	return b, nil
}
