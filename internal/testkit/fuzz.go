package testkit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Fuzz fuzzes a parser from the given samples. Under plain go test it runs those,
// and some hundreds of damaged copies that are the same every time.
func Fuzz(f *testing.F, parse func(t *testing.T, input string), samples ...string) {
	splinters := strings.Split(`{ } [ ] " \ : , - null 1e999 -1 &a *a <<: ! # | $file é`+" \n \t \r \x00 \xff \ufeff", " ")
	r := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples {
		f.Add(sample)
	}
	for i := range 300 {
		data := []byte(samples[i%len(samples)])
		for range 1 + r.IntN(3) {
			from := r.IntN(len(data) + 1)
			data = slices.Replace(data, from, min(from+r.IntN(6), len(data)), []byte(splinters[r.IntN(len(splinters))])...)
		}
		f.Add(string(data))
	}
	f.Fuzz(parse)
}
