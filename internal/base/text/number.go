package text

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/assay/internal/base/wording"
)

// ErrAmbiguous is the error for a number such as 1,200, whose comma can be read in two ways.
var ErrAmbiguous = errors.New("could be thousands or a decimal; write it with no separator for thousands, and a point for decimals")

// ParseNumber reads a finite number, whose decimal mark can be a point or a comma.
func ParseNumber(s string) (float64, error) {
	if Grouped(s, ",") {
		return 0, fmt.Errorf("%s %w", s, ErrAmbiguous)
	}
	f, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) || strings.ContainsAny(s, "xX_") {
		return 0, fmt.Errorf("%s is not a number", wording.Quote(s))
	}
	return f, nil
}

// Grouped reports whether mark could be a separator of thousands in s, as in 1,200.
func Grouped(s, mark string) bool {
	whole, rest, _ := strings.Cut(strings.TrimLeft(s, "+-"), mark)
	return len(rest) == 3 && whole != "" && len(whole) <= 3 && whole[0] != '0' && strings.Trim(whole+rest, "0123456789") == ""
}
