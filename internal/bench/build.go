package main

import (
	"os"
	"path/filepath"
	"strings"
)

// plainFile represents an LLM app's tests without Assay, which already import net/http.
const plainFile = `package bench

import (
	"net/http"
	"testing"
)

func TestBench(t *testing.T) {
	if _, err := http.Get(""); err == nil {
		t.Fail()
	}
}
`

// build times what importing evaltest adds to go test, now and in the first release.
func (b *bench) build() {
	row("go test", "with net/http alone", "with evaltest", "with the first release's")
	cache := filepath.Join(b.dir, "cache")
	var warm, cold []job
	for _, dir := range []string{b.module("plain-build", plainFile), b.module("our-build", testFile), b.moduleOn(b.firstRelease(), "first-build", testFile)} {
		j := job{dir: dir, args: strings.Fields("go test -count=1 -run=^$")}
		j.run() // downloads the modules, and warms the build cache
		warm = append(warm, j)
		j.before = func() { try(os.RemoveAll(cache)) }
		cold = append(cold, j.with("GOCACHE="+cache))
	}
	costs := mediansOf(min(b.runs, maxRounds), cold...)
	row("from an empty cache", costs[0], costs[1], costs[2])
	costs = b.medians(warm...)
	row("warm, which links again", costs[0], costs[1], costs[2])
}
