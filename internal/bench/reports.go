package main

import (
	"fmt"
	"path/filepath"

	"example.com/assay/internal/report/render"
)

// reports times each format, and the merge of four shards.
func (b *bench) reports() {
	sizes := []int{100, 10000, 100000}
	row("", "100 cases", "10000 cases", "100000 cases", "ratio of the last two")
	var runs []job
	merge := []string{b.command(), "merge", "-o", "merged.json"}
	for _, n := range sizes {
		runs = append(runs, b.gated(fmt.Sprint("reports-", n), n, ""))
	}
	for i := 1; i <= 4; i++ {
		for _, run := range runs {
			run.with(fmt.Sprintf("ASSAY_SHARD=%d/4", i)).run()
		}
		merge = append(merge, filepath.Join(".assay", fmt.Sprintf("shard-%d-of-4.json", i)))
	}
	measure := func(label string, args ...string) {
		costs := b.medians(runs[0].through(args...), runs[1].through(args...), runs[2].through(args...))
		row(label, costs[0], costs[1], costs[2], costs[2].times(costs[1]))
	}
	measure("assay merge", merge...)
	for _, f := range render.Formats() {
		measure("assay report, "+f.Name, b.command(), "report", "merged.json", "-o", "report"+f.Ext)
	}
}
