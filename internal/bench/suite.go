package main

import (
	"fmt"
	"time"
)

// replay times a recorded suite through each interface, beside the first release and the peer.
func (b *bench) replay() {
	row("", "Assay", "vitest-evals", "")
	for _, n := range []int{20, 1000, 10000} {
		judge := mockJudge(0)
		assay, first, peer := b.assay(n, judge.URL), b.firstAssay(n, judge.URL), b.peer(n, judge.URL).with("WRAP_REPLAY=1")
		assay.with("ASSAY_MODE=update").run()
		first.with("ASSAY_MODE=update").run()
		if peer.args != nil {
			peer.run()
		}
		judge.Close() // so that a call would fail

		labels := []string{"test binary", "go test", "gotestsum", "assay run", "first release's binary"}
		jobs := []job{
			assay,
			assay.through("go", "test"),
			assay.through(b.program("gotestsum", "build", "gotest.tools/gotestsum"), "--junitfile=junit.xml"),
			assay.through(b.command(), "run", "cases.jsonl", "--name=TestBench"),
			first,
		}
		for _, j := range jobs {
			j.run() // warms the build cache
		}
		costs := b.medians(append(jobs, peer.with("VITEST_EVALS_REPLAY_MODE=strict"))...)
		for i, label := range labels {
			row(fmt.Sprintf("%d cases, %s", n, label), costs[i], costs[len(jobs)], costs[i].against(costs[len(jobs)]))
		}
	}
}

// live times calls to a mock judge, at a concurrency of 8.
func (b *bench) live() {
	row("", "Assay", "vitest-evals", "")
	compare := func(label string, assay, peer job) {
		costs := b.medians(assay, peer)
		row(label, costs[0], costs[1], costs[0].against(costs[1]))
	}
	instant := mockJudge(0)
	defer instant.Close()
	assay, peer := b.assay(10000, instant.URL), b.peer(10000, instant.URL)
	compare("10000 cases, instant judge", assay.with("ASSAY_MODE=live"), peer)
	compare("10000 cases, recording", assay.with("ASSAY_MODE=update").afresh("golden"), peer.with("WRAP_REPLAY=1").afresh(peerRecordings))

	slow := mockJudge(200 * time.Millisecond)
	defer slow.Close()
	assay = b.assay(200, slow.URL).with("ASSAY_MODE=live")
	compare("200 cases at 200 ms (ideal 5.0 s)", assay, b.peer(200, slow.URL))
	compare("the same, assay run --update", assay.through(b.command(), "run", "cases.jsonl", "--update").with("ASSAY_MODE=").afresh("golden"), job{})
}
