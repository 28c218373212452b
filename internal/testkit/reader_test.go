package testkit_test

import (
	"testing"

	"example.com/assay/internal/testkit"
)

func TestShows(t *testing.T) {
	const output = "\nPASS\n  rate 100% (4 of 4)\nok  shop 0.3s\n"
	for excerpt, want := range map[string]bool{
		"PASS\n  rate 100% (4 of 4)\nok ...\n": true,
		"...\n  rate 100% (4 of 4)\n...\n":     true,
		"...\nPASS\n...\n":                     true,
		"":                                     false,
		"PASS\n":                               false,
		"PASS...\n":                            false,
		"...\n  rate 100% (5 of 5)\n...\n":     false,
		"...\n  rate 100%\n...\n":              false,
		"...\nok ...\n...\nPASS\n...\n":        false,
	} {
		if got := testkit.Shows(excerpt, output); got != want {
			t.Errorf("%q: got %v", excerpt, got)
		}
	}
}
