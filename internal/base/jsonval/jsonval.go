// Package jsonval holds JSON as Go values that are equal when the JSON means the
// same: key order does not matter, and numbers compare by their exact value.
package jsonval

import (
	jsonv1 "encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
)

// Parse returns data as nil, a bool, a string, a [Number], an []any or a map[string]any.
func Parse(data []byte) (any, error) {
	return ParseWith(data, func(n Number) any { return n })
}

// Of returns a Go value as [Parse] would return its JSON. It encodes by the rules of
// encoding/json, which users' types are written for.
func Of(v any) (any, error) {
	data, err := jsonv1.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// ParseWith is like [Parse], but converts each number with the given function.
func ParseWith(data []byte, number func(Number) any) (any, error) {
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, data)
	if err != nil {
		return nil, errors.Unwrap(err) // without the position, as there is no file
	}
	return value(&n, number), nil
}

func value(n *strict.Node, number func(Number) any) any {
	switch n.Kind {
	case strict.Text:
		return n.Value
	case strict.Bool:
		return n.Value == "true"
	case strict.Number:
		return number(NewNumber(n.Value))
	case strict.List:
		list := make([]any, len(n.Items))
		for i := range n.Items {
			list[i] = value(&n.Items[i], number)
		}
		return list
	case strict.Map:
		object := make(map[string]any, len(n.Items))
		for i := range n.Items {
			object[n.Items[i].Key] = value(&n.Items[i], number)
		}
		return object
	}
	return nil
}

// String returns v as compact JSON, with sorted keys.
func String(v any) string {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Sprint(v)
	}
	return string(data)
}

// A Number is a decimal in canonical form, so equal values are equal strings.
type Number string

// NewNumber returns the canonical form of a decimal such as 2.50 or 25e-1.
func NewNumber(decimal string) Number {
	unsigned, negative := strings.CutPrefix(strings.TrimPrefix(decimal, "+"), "-")
	mantissa, power, hasPower := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return Number(decimal) // the exponent is too large to normalise, so keep the spelling
	}
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	shift := int(exponent) - len(fraction) + len(padded) - len(digits)
	switch point := len(digits) + shift; {
	case shift > 30 || point < -30:
		digits += "e" + strconv.Itoa(shift)
	case shift >= 0:
		digits += strings.Repeat("0", shift)
	case point > 0:
		digits = digits[:point] + "." + digits[point:]
	default:
		digits = "0." + strings.Repeat("0", -point) + digits
	}
	if negative {
		digits = "-" + digits
	}
	return Number(digits)
}

// MarshalJSON returns n as a number, and not a string.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n), nil }

// Rat returns n's exact value, or nil if it is too long or too large to work with.
func (n Number) Rat() *big.Rat {
	if _, power, _ := strings.Cut(strings.ToLower(string(n)), "e"); len(n) > 1000 || len(power) > 4 {
		return nil
	}
	r, _ := new(big.Rat).SetString(string(n))
	return r
}

// Decimal returns a finite f as the decimal that it was written as: exactly 0.7,
// not the nearest binary fraction.
func Decimal(f float64) *big.Rat { return Number(strconv.FormatFloat(f, 'g', -1, 64)).Rat() }
