// Package snapshot pins a suite's table of outcomes in a golden file, so that a
// pull request shows which cases flipped even when the gate still passes.
//
//	snapshot.Assert(t, evaltest.Run(t, suite))
//
// It is a separate package because it imports goldie, which defines the flags
// -update, -clean and -template at initialisation. A test package that defines one
// of those too, or imports gotest.tools/v3/assert, panics.
package snapshot

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"example.com/assay/evaltest"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/settings"
	"example.com/assay/policy"
)

// Assert fails t if the outcomes differ from testdata/SUITE.verdicts.golden, which
// -update writes. A filtered run compares and updates only its own cases. A run
// with anything unmeasured has already failed, and is neither compared nor
// written. A shard never writes the file, as all shards share it.
func Assert(t *testing.T, r evaltest.Result) {
	t.Helper()
	unmeasured := func(c policy.Result) bool { return c.Outcome == policy.Invalid }
	if len(r.Cases) == 0 || len(r.Problems) > 0 || slices.ContainsFunc(r.Cases, unmeasured) {
		return
	}
	mode := settings.ForRun(settings.Flags{}).Mode
	flagged := flag.Lookup("update").Value.String() == "true"
	updates := mode.Records() && !mode.Offline() // a batch's replies are held to the snapshot
	if r.Shard && (flagged || updates) {
		return
	}
	g := goldie.New(t,
		goldie.WithNameSuffix(".verdicts.golden"),
		goldie.WithEqualFn(func(got, want []byte) bool { return text.LF(string(got)) == text.LF(string(want)) }))
	name := naming.Portable(r.Suite)

	rows := map[string]string{}
	if pinned, err := os.ReadFile(g.GoldenFileName(t, name)); err == nil && (r.Filtered || r.Shard) {
		for line := range strings.Lines(string(pinned)) {
			if outcome, id, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				rows[strings.TrimSpace(id)] = outcome
			}
		}
	}
	for _, c := range r.Cases {
		rows[naming.Portable(c.ID)] = c.Outcome.String()
	}
	var table bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		fmt.Fprintf(&table, "%-10s %s\n", rows[id], id)
	}

	// goldie knows of -update, but not of ASSAY_MODE.
	if updates && !flagged {
		if err := g.Update(t, name, table.Bytes()); err != nil {
			t.Fatal(err)
		}
	}
	g.Assert(t, name, table.Bytes())
}
