package text_test

import (
	"strings"
	"testing"

	"example.com/assay/internal/base/text"
	_ "example.com/assay/internal/testkit" // for the -update flag
)

func TestIsASCII(t *testing.T) {
	for size := range 20 {
		plain := strings.Repeat("\x7f", size)
		if !text.IsASCII(plain) {
			t.Errorf("%q is ASCII", plain)
		}
		for at := range size {
			if s := plain[:at] + "\x80" + plain[at+1:]; text.IsASCII(s) {
				t.Errorf("%q is not ASCII", s)
			}
		}
	}
}
